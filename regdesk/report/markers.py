"""Markers' ROC curves, cut-offs and comparisons, and what the manuscript says of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from regdesk.analysis.markers import Marker, Markers, Share, markers_of
from regdesk.data.units import label_of, unit_of
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.figure import Figure
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.specification import Project
from regdesk.report import names, stats
from regdesk.report.dataset import preparation
from regdesk.report.lists import nouns
from regdesk.report.model import rows
from regdesk.report.model.phrases import citing
from regdesk.report.roc import NPV, PPV, SENSITIVITY, SPECIFICITY, YOUDEN, Curve, Marked, roc_plot
from regdesk.report.styling import figure_key
from regdesk.report.terminology import event_sentence, subject
from regdesk.report.words import as_given, percent, sentences, share, statistic, with_limits

# More curves than this could not be told apart.
MOST_DRAWN = 6


def blocks(project: Project) -> Iterator[Block]:
    """Whose they are, the figure, the tables of areas and of accuracy, and any comparisons."""
    found = markers_of(project)
    design, level, decimals = found.each[0].design, project.conventions.level, project.report.decimals
    yield Paragraph(
        sentences(
            rows.rows_used(project, design.spec, found.use),
            *preparation.variables(project.data, found.use.inclusion, design.spec.columns),
            event_sentence(design),
            _("Each marker uses the cases that have it.")
            if any(each.design.n < len(found.use.rows) for each in found.each)
            else "",
            _("Too few cases have all the markers to compare them.")
            if found.each[1:] and not found.comparisons
            else "",
        )
    )
    yield _figure(found.each, level, decimals)
    yield _areas(found.each, level, decimals)
    yield _accuracy(found.each, level)
    if found.comparisons:
        yield _comparisons(found, level, decimals)


def procedure(project: Project) -> Text:
    assert project.markers
    spec = project.markers.spec
    return sentences(
        _(
            "Single markers were assessed by their ROC curves, each with the cut-off of the best Youden"
            " index."
        ),
        _("Their areas (AUC) were compared by DeLong's test.") if spec.predictors[1:] else "",
        _("Their intervals and tests allowed for the clusters.") if spec.cluster else "",
    )


def results(project: Project, citations: Sequence[Text]) -> Iterator[Text]:
    """`citations` are those of its blocks."""
    _whose, figure, table, accuracy, *comparisons = citations
    found, decimals = markers_of(project), project.report.decimals
    best = max(found.each, key=lambda marker: marker.auc.estimate)
    message = (
        _("Of the single markers ({figure}, {table}), {name} had the largest AUC, {auc}.")
        if found.each[1:]
        else _("As a single marker ({figure}, {table}), {name} had an AUC of {auc}.")
    )
    auc = _("{value} ({level} CI {low} to {high})")
    value, low, high = (
        statistic(each, decimals) for each in (best.auc.estimate, best.auc.low, best.auc.high)
    )
    auc_text = rich(auc, value=value, level=percent(project.conventions.level), low=low, high=high)
    yield rich(message, figure=figure, table=table, name=names.noun(best.column), auc=auc_text)
    said = rich(
        _("At its best cut-off in these data ({cutoff}), sensitivity was {hits} and specificity {passes}"),
        cutoff=_cutoff(best, best.best),
        hits=share(best.sensitivity[0]),
        passes=share(best.specificity[0]),
    )
    yield citing(said, accuracy)
    if comparisons:
        alpha = 1 - project.conventions.level
        others = {b if a is best else a: test for a, b, test in found.comparisons if best in (a, b)}
        worse = [other.column.name for other, test in others.items() if test.p < alpha]
        message = (
            _("Its AUC differed significantly from that of {names}")
            if worse
            else _("Its AUC did not differ significantly from that of any other marker")
        )
        yield citing(rich(message, names=nouns(project.data, worse)), comparisons[0])


def _cutoff(marker: Marker, place: int) -> str:
    """The values that are called positive, such as ≥ 127.5 mg/dl."""
    cutoff, sign = marker.cutoff(place), "≥" if marker.higher else "≤"
    if isinstance(cutoff, float):
        return f"{sign}\u00a0{names.with_unit(as_given(cutoff), unit_of(marker.column))}"
    return f"{sign}\u00a0{cutoff}" if place else cutoff


def _figure(markers: Sequence[Marker], level: float, decimals: int) -> Figure:
    best = sorted(markers, key=lambda marker: -marker.auc.estimate)[:MOST_DRAWN]
    curves = [
        Curve(
            label_of(m.column), m.roc, m.auc, partial(_cutoff, m), Marked(m.sensitivity[0], m.specificity[0])
        )
        for m in markers
        if m in best
    ]
    note = sentences(
        _("The point on each curve is its cut-off."),
        _("The {count} largest areas are drawn.").format(count=MOST_DRAWN)
        if len(best) < len(markers)
        else "",
    )
    design = markers[0].design
    title = _("ROC curves of single markers for {response}").format(response=subject(design))
    return Figure(title, (roc_plot(curves, level, decimals),), note=note, key=figure_key(design, "markers"))


def _areas(markers: Sequence[Marker], level: float, decimals: int) -> Table:
    areas = [
        with_limits(*(statistic(v, decimals) for v in (m.auc.estimate, m.auc.low, m.auc.high)))
        for m in markers
    ]
    columns = (
        _names(markers),
        stats.N(m.design.n for m in markers),
        replace(stats.AUC(areas), header=stats.with_interval(stats.AUC.name, level)),
        TableColumn(_("Positive if"), [_cutoff(m, m.best) for m in markers], Format.QUANTITY),
        YOUDEN(m.sensitivity[0] + m.specificity[0] - 1 for m in markers),
    )
    note = sentences(
        _("The interval is cluster-robust.")
        if markers[0].design.spec.cluster
        else _("The interval is DeLong's."),
        _("Each curve runs in the direction that gives an AUC of at least 0.5."),
        _("Each cut-off has the best Youden index in these data, so it will do less well on new cases."),
    )
    return Table(_("Discrimination and cut-offs of single markers"), columns, (note,))


def _accuracy(markers: Sequence[Marker], level: float) -> Table:
    def percentages(measure: stats.Statistic, shares: Iterable[Share]) -> TableColumn:
        return measure(with_limits(*(f"{100 * each:.1f}" for each in own)) for own in shares)

    columns = (
        _names(markers),
        percentages(SENSITIVITY, (m.sensitivity for m in markers)),
        percentages(SPECIFICITY, (m.specificity for m in markers)),
        percentages(PPV, (m.ppv for m in markers)),
        percentages(NPV, (m.npv for m in markers)),
    )
    note = sentences(
        _("Values are percentages, with {level} Wilson intervals.").format(level=percent(level)),
        _("They allow for the clusters.") if markers[0].design.spec.cluster else "",
        _("Predictive values hold only where the event is as common as here."),
    )
    return Table(_("Accuracy of the markers at their cut-offs"), columns, (note,))


def _names(markers: Sequence[Marker]) -> TableColumn:
    return TableColumn(_("Marker"), [label_of(marker.column) for marker in markers])


def _comparisons(found: Markers, level: float, decimals: int) -> Table:
    pairs = [f"{label_of(a.column)} − {label_of(b.column)}" for a, b, _test in found.comparisons]
    tests = [test for _a, _b, test in found.comparisons]
    columns = (
        TableColumn(_("Markers"), pairs),
        TableColumn(_("Difference in AUC"), [test.value for test in tests], Format.STATISTIC),
        *stats.limits(
            [t.low for t in tests],
            [t.high for t in tests],
            stats.confidence_interval(level),
            Format.STATISTIC,
        ),
        stats.P(test.p for test in tests),
    )
    note = sentences(
        _("DeLong's paired test, on the {count} cases that have all the markers.").format(count=found.shared),
        _("The tests allow for the clusters.") if found.each[0].design.spec.cluster else "",
        rich(_("The <i>P</i> values are not adjusted for the number of comparisons.")) if tests[1:] else "",
    )
    return Table(_("Comparison of the markers' areas"), columns, (note,))
