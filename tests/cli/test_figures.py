"""Figures as files, and their settings in reports and saved projects."""

import math
import shlex
from dataclasses import replace

import lxml.etree
import pypdf
import pytest
from PySide6.QtGui import QImage

from regdesk.__main__ import main
from regdesk.project.edits import references
from regdesk.project.edits.figure_edits import set_figure
from regdesk.project.storage import file
from regdesk.records.figures import AxisSettings, FigureKey, FigureSettings, LegendPlace, Look
from tests.projects import example, example_path

LUNG = [
    str(example_path("veteran")),
    *shlex.split("-y time --status status -x trt karno --sections manuscript"),
]
BIRTHS = [str(example_path("birthwt")), *shlex.split("-y low -x lwt race smoke")]
CURVES = FigureKey("survival", ("time", "status", "trt"))
POINTS_PER_MM = 72 / 25.4


@pytest.fixture
def figures(tmp_path):
    def figures(*arguments, status=0):
        assert main([*map(str, arguments), "--figures", str(tmp_path / "out")]) == status
        return sorted((tmp_path / "out").glob("*"))

    return figures


@pytest.fixture
def saved(tmp_path):
    def saved(arguments, settings, look_of_all=None):
        path = tmp_path / "p.regdesk"
        assert main(["fit", *arguments, "--save", str(path)]) == 0
        file.save(set_figure(file.load(path), settings, look_of_all), path)
        return path

    return saved


def words(path):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())


def type_sizes(path):
    """In points, through the scale at which the drawing is placed on its page."""
    page = pypdf.PdfReader(path).pages[0]
    (form,) = page["/Resources"]["/XObject"].values()
    scale = math.prod(each[0] for each, name in page.get_contents().operations if name == b"cm")
    sizes = set()

    def note(text, placed, own, _font, size):
        sizes.update([size * math.hypot(*placed[:2]) * math.hypot(*own[:2]) * scale] if text.strip() else [])

    page.extract_xform_text(form.get_object(), visitor_text=note)
    return sorted(sizes)


@pytest.mark.parametrize("width", [85, 120.5, 175])
def test_text_keeps_its_point_size_at_any_width(figures, width):
    (path,) = figures("fit", *LUNG, "--figure-width", width)
    assert path.name == "Figure 1 Kaplan–Meier curves by trt.pdf"
    assert float(pypdf.PdfReader(path).pages[0].mediabox.width) == pytest.approx(
        width * POINTS_PER_MM, abs=0.01
    )
    assert type_sizes(path) == pytest.approx([8] * len(type_sizes(path)), abs=0.01) and type_sizes(path)


@pytest.mark.parametrize(("kind", "start"), [("png", b"\x89PNG"), ("tiff", b"II*\0")])
def test_an_image_has_its_width_and_resolution(figures, kind, start):
    (path,) = figures("fit", *LUNG, "--figure-format", kind, "--figure-width", 85, "--dpi", 300)
    image = QImage(path)
    assert path.read_bytes().startswith(start) and not image.allGray() and not image.hasAlphaChannel()
    assert (image.width(), round(image.dotsPerMeterX() * 0.0254)) == (round(85 / 25.4 * 300), 300)


def test_an_svg_has_text_and_no_bitmap(figures):
    (path,) = figures(
        "fit", *LUNG, "--figure-format", "svg", "--figure-width", 85, "--label", "time=age<65 R&D"
    )
    root = lxml.etree.parse(path).getroot()
    assert root.get("width") == "85mm" and not root.findall(".//{*}image")
    assert "age<65 R&D" in [each.text for each in root.iterfind(".//{*}text")]
    assert not any(
        each.get("vector-effect") == "non-scaling-stroke" for each in root.iterfind(".//{*}polyline")
    )


def test_an_svg_s_lettering_is_not_clipped_to_its_plots(figures):
    (path,) = figures("fit", *LUNG, "--figure-format", "svg")
    root = lxml.etree.parse(path).getroot()
    clips = {f"url(#{each.get('id')})": each[0].get("d") for each in root.iterfind(".//{*}clipPath")}
    around = [[g.get("clip-path") for g in text.iterancestors()] for text in root.iterfind(".//{*}text")]
    assert around and all(clips[name].startswith("M0,0") for names in around for name in filter(None, names))


def test_a_roc_curve_fills_its_figure(figures):
    paths = figures("fit", *BIRTHS, "--figure-format", "png", "--dpi", 72)
    image = QImage(next(each for each in paths if "ROC" in each.name))
    inked = [x for x in range(image.width()) if image.pixelColor(x, image.height() // 2).lightness() < 200]
    diagonal = max(
        x for x in range(image.width()) for y in range(60) if image.pixelColor(x, y).lightness() < 200
    )
    assert min(inked) < 0.1 * image.width() and diagonal > 0.9 * image.width()


def test_a_figure_too_narrow_for_its_numbers_is_widened_and_cuts_none(figures, capsys):
    paths = figures("fit", *BIRTHS, "--exposure", "smoke", "--subgroups", "race", "--figure-width", 50)
    forest = next(each for each in paths if "ubgroup" in each.name)
    assert forest.name in capsys.readouterr().err and "…" not in words(forest)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--figure-width 10", "width must be from 40 to 400 mm"),
        ("--dpi 5000", "resolution must be from 72 to 1200 dpi"),
        ("--figure-width 400 --dpi 1200 --figure-format png", "would have over 100,000,000 pixels"),
    ],
)
def test_sizes_past_the_limits_are_refused(figures, capsys, options, cause):
    assert figures("fit", *LUNG, *options.split(), status=2) == []
    assert cause in capsys.readouterr().err


def test_a_file_is_not_taken_for_the_folder(tmp_path, capsys):
    (tmp_path / "notes").write_text("kept")
    assert main(["fit", *LUNG, "--figures", str(tmp_path / "notes")]) == 2
    assert "is a file" in capsys.readouterr().err and (tmp_path / "notes").read_text() == "kept"
    assert main(["fit", *LUNG, "--dpi", "300"]) == 2


SET = FigureSettings(
    CURVES,
    "Overall <b>survival",
    {"x0": AxisSettings("Days & nights", None, 400, (0, 45, 365))},
    LegendPlace.NONE,
    Look("Liberation Serif", 10, greyscale=True),
    bands=False,
    censoring=False,
)


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_saved_settings_reach_the_report_in_either_language(saved, figures, tmp_path, language):
    (path,) = figures("run", saved(LUNG, SET), "--report", report := tmp_path / "r.pdf", "--lang", language)
    table = example("veteran")
    at_risk = " ".join(str(sum(table.time[table.trt == 1] >= time)) for time in (0, 45, 365))
    assert "0 45 365 Days & nights" in words(path) and at_risk in words(path)
    assert words(path).count("trt = 1") == 1 and max(type_sizes(path)) == pytest.approx(10, abs=0.01)
    assert b"LiberationSerif" in path.read_bytes()
    assert "Overall <b>survival" in words(report) and "Days & nights" in words(report)
    assert "Bands" not in words(report) and "Crosses" not in words(report)


def test_greyscale_for_all_leaves_no_colour(saved, figures):
    project = saved(BIRTHS, FigureSettings(CURVES), Look(greyscale=True))
    paths = figures("run", project, "--figure-format", "tiff", "--dpi", 72)
    assert len(paths) > 4 and {QImage(each).format() for each in paths} == {QImage.Format.Format_Grayscale8}


def test_a_range_that_hides_an_estimate_says_so(saved, capsys):
    settings = FigureSettings(
        FigureKey("logistic forest", ("low",)), axes={"x0": AxisSettings(low=2, high=8)}
    )
    project = saved(BIRTHS, settings)
    report = project.with_suffix(".html")
    assert main(["run", str(project), "--report", str(report)]) == 0
    assert report.read_text().count("Some points lie outside the range that is shown.") == 1


def test_settings_follow_a_renamed_column_and_go_with_a_deleted_one(saved):
    project = file.load(saved(LUNG, SET))
    renamed = references.renamed(project, lambda name: "arm" if name == "trt" else name)
    assert renamed.report.figures == (replace(SET, key=FigureKey("survival", ("time", "status", "arm"))),)
    assert references.renamed(project, lambda name: None if name == "trt" else name).report.figures == ()


def test_a_question_about_the_groups_of_curves_ends_the_command(capsys):
    options = '--compute "relapse_time = if(karno > 50, time / 2, time)" --along relapse_time'
    assert main(["fit", *LUNG, *shlex.split(options)]) == 2
    assert "--baseline relapse_time" in capsys.readouterr().err
