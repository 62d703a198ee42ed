"""Tables and figures moved between the manuscript and the appendix."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from regdesk.document.blocks import Division
from regdesk.document.captions import captions_of
from regdesk.document.text import plain
from regdesk.i18n import language
from regdesk.project.edits.report_edits import move_exhibits, set_main_model
from regdesk.report import assembly, registry
from tests.projects import study
from tests.report.test_manuscript import made, results, text


def titles(document, division):
    own = (each for each in document.sections if each.division is division)
    return [plain(block.title) for block in captions_of(own)]


def moved(whole, in_manuscript):
    return assembly.document(whole.with_report(move_exhibits(whole.project, in_manuscript).report))


@pytest.mark.parametrize(("name", "lang"), [("cox", "en"), ("exposure", "zh_CN"), ("selected", "en")])
def test_each_moves_alone_is_cited_by_its_new_number_and_none_is_lost(name, lang):
    whole = study(made(name, lang, appendix=True))
    usual = assembly.document(whole)
    every = Counter(titles(usual, Division.EXHIBIT) + titles(usual, Division.APPENDIX))
    with language(lang):
        exhibits = registry.exhibits(whole)
        assert Counter(plain(each.block.title) for each in exhibits) == every
        for each in exhibits:
            document, title = moved(whole, {each.name: not each.in_manuscript}), plain(each.block.title)
            inside, outside = titles(document, Division.EXHIBIT), titles(document, Division.APPENDIX)
            assert Counter(inside + outside) == every
            assert title in (outside if each.in_manuscript else inside)
            captions = captions_of(document.sections).values()
            label = next(caption.label for caption in captions if plain(caption.title) == title)
            assert re.search(rf"(?<!附){label}(?!\d)", text(document)), title


def test_the_forest_plot_is_cited_with_the_model():
    document = moved(study(made("cox")), {"forest": True})
    assert "The regression estimates are in Table 2 and Figure 2." in results(document)
    assert titles(document, Division.EXHIBIT)[-1] == "Forest plot of the hazard ratios"


def test_a_manuscript_alone_keeps_as_its_appendix_only_what_it_cites():
    document = moved(study(made("cox")), {"describe": False})
    assert titles(document, Division.APPENDIX) == ["Characteristics of the sample"]
    assert "Table A1 gives the characteristics" in results(document)


def test_a_section_moves_whole_whatever_was_said_of_its_parts():
    found = move_exhibits(made("cox"), {"residuals.figure1": False, "forest": True})
    assert move_exhibits(found, {"residuals": True}).report.in_manuscript == {
        "forest": True,
        "residuals": True,
    }


def test_stability_is_told_once_it_is_moved_to_the_manuscript():
    found = made("selected")
    whole = study(replace(found, models=(replace(found.models[0], resamples=20),)), stability=True)
    assert "half-size" not in text(assembly.document(whole))
    assert text(moved(whole, {"stability.figure1": True})).count("half-size") == 2


def test_the_paper_is_about_the_model_chosen():
    found = made("exposure")
    said = text(assembly.document(study(set_main_model(found, found.models[1].id))))
    assert "adjusting for age." in said and "in Model 3" in said and "in Model 2" not in said
