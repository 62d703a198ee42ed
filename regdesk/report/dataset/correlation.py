"""Correlations: the matrix, its scatter plots, and each pair's test."""

from collections.abc import Iterator

import numpy as np

from regdesk.analysis.correlations import Correlations
from regdesk.arrays import Floats
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.figure import Axis, Figure, Plot
from regdesk.document.table import Format, Table, TableColumn, Value
from regdesk.document.text import rich
from regdesk.i18n import N_, _
from regdesk.project.specification import Project
from regdesk.project.terms import parse_term
from regdesk.records.figures import FigureKey
from regdesk.report import stats
from regdesk.report.dataset.questions import answers
from regdesk.report.names import term_name
from regdesk.report.stats import Statistic
from regdesk.report.thinning import FEW_POINTS, MANY_POINTS, scatter, thinning_note
from regdesk.report.words import as_given, sentences

MOST_PLOTTED = 6
PRINTED_PAIRS = 45

R = Statistic(
    N_("<i>r</i>"),
    Format.STATISTIC,
    N_("Pearson's correlation: how nearly the points lie on a line, from −1 to 1."),
)
RHO = Statistic(
    N_("<i>r</i><sub>s</sub>"),
    Format.STATISTIC,
    N_("Spearman's correlation: how steadily one rises or falls with the other, from −1 to 1."),
)


def blocks(project: Project, found: Correlations) -> Iterator[Block]:
    if len(found.values) > 2:
        yield matrix(project, found)
    if len(plotted := _worth_plotting(found)) > 1:
        yield _scatter_matrix(project, found, plotted)
    yield pair_tests(project, found)
    if declared := list(answers(project.data, found.columns)):
        yield Paragraph(sentences(*declared))


def matrix(project: Project, found: Correlations) -> Table:
    names, alpha = list(found.values), 1 - project.conventions.level
    columns, significant = [stats.VARIABLE(_label(project, name) for name in names)], set()
    for j, a in enumerate(names):
        pairs = {i: found.pairs[a, names[i]] for i in range(j + 1, len(names))}
        below: list[Value] = [pair.r for pair in pairs.values()]
        columns.append(TableColumn(_label(project, a), [*[None] * j, 1.0, *below], Format.STATISTIC))
        significant |= {(i, j + 1) for i, pair in pairs.items() if pair.p < alpha}
    note = rich(_("Bold: <i>P</i> < {alpha}, two-sided."), alpha=as_given(alpha))
    title = _("Spearman correlations") if found.spearman else _("Pearson correlations")
    return Table(title, tuple(columns), (note,), frozenset(significant))


def _label(project: Project, typed: str) -> str:
    return term_name(project.data, parse_term(typed, project.data.by_name))


def _worth_plotting(found: Correlations) -> list[str]:
    """Two values against two make four dots, so such a variable is drawn only for want of another."""
    names = list(found.values)
    varied = [name for name in names if _has_three_values(found.values[name])]
    if len(varied) != 1:
        return varied
    partner = next(name for name in names if name not in varied)
    return [name for name in names if name in (partner, *varied)]


def _has_three_values(values: Floats) -> bool:
    least, most = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    return bool(np.any((values > least) & (values < most)))


def _scatter_matrix(project: Project, found: Correlations, plotted: list[str]) -> Figure:
    """The first variable, the response where there is one, is on the vertical axis of the bottom row."""
    first, *rest = plotted[:MOST_PLOTTED]
    names, most = [*rest, first], MANY_POINTS if len(rest) == 1 else FEW_POINTS
    plots = tuple(
        Plot(
            Axis(_label(project, x)),
            Axis(_label(project, y)),
            (scatter(found.values[x], found.values[y], found.rows, most),),
        )
        if j <= i
        else None
        for i, y in enumerate(names[1:])
        for j, x in enumerate(names[:-1])
    )
    cut = _("The first {most} of {count} variables are shown.").format(most=len(names), count=len(plotted))
    note = sentences(
        cut if len(names) < len(plotted) else "",
        _("Variables of two values are not plotted.") if len(plotted) < len(found.values) else "",
        thinning_note(len(found.rows), most),
    )
    return Figure(_("Scatter plots"), plots, len(rest), note, FigureKey("scatter", tuple(found.columns)))


def pair_tests(project: Project, found: Correlations) -> Table:
    pairs, level = found.pairs.values(), stats.confidence_interval(project.conventions.level)
    own, other = (RHO, R) if found.spearman else (R, RHO)
    covariance = TableColumn(
        _("Covariance"),
        [pair.covariance for pair in pairs],
        Format.QUANTITY,
        help=_("How the two vary together, in the product of their units."),
    )
    columns = [
        stats.VARIABLE(_label(project, a) for a, _b in found.pairs),
        TableColumn(_("With"), [_label(project, b) for _a, b in found.pairs]),
        stats.N(pair.n for pair in pairs),
        *([] if found.spearman else [covariance]),
        own(pair.r for pair in pairs),
        *stats.limits((pair.low for pair in pairs), (pair.high for pair in pairs), level, Format.STATISTIC),
        stats.T(pair.t for pair in pairs),
        stats.P(pair.p for pair in pairs),
    ]
    note = _(
        "Each pair uses its own complete rows, unweighted. <i>t</i> has <i>n</i> − 2 degrees of freedom, and"
        " the interval is by Fisher's <i>z</i>."
    )
    if beside := found.by_other_method():
        name = "Pearson" if found.spearman else "Spearman"
        columns += [other((pair.r for pair in beside), name), stats.P((pair.p for pair in beside), name)]
        key = rich(_("<i>r</i> is Pearson's coefficient, and <i>r</i><sub>s</sub> Spearman's."))
    else:
        key = rich(_("With so many rows, Spearman's coefficients are worked out only on request."))
    notes = (sentences(key, rich(note)),)
    return Table(_("Tests of correlation"), tuple(columns), notes, sortable=True, printed_rows=PRINTED_PAIRS)
