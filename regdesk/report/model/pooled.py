"""What the tables and figures of a pooled model say of its imputations."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from regdesk.analysis.design.rows import most_first
from regdesk.analysis.imputation.gaps import gaps_of
from regdesk.analysis.models.interface import FittedModel
from regdesk.document.blocks import Block
from regdesk.document.figure import Figure
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _, listed
from regdesk.records.inference import JointTest
from regdesk.report import stats
from regdesk.report.stats import Statistic
from regdesk.report.words import sentences

DENOMINATOR_DF = Statistic(
    N_("Denominator <i>df</i>"), Format.COUNT, N_("They fall as the imputations disagree more.")
)


def pooling_notes(fit: FittedModel) -> Iterator[Text]:
    if fit.is_pooled:
        message = _(
            "Results are pooled over {m} imputations by Rubin's rules. Any counts or points of imputed"
            " variables are those of the first."
        )
        yield message.format(m=len(fit.fits))


def imputed_sentence(fit: FittedModel) -> str:
    if not (fit.is_pooled and (gaps := gaps_of(fit))):
        return ""
    message = _("Missing values were imputed in {count} of those used (by variable: {gaps}).")
    counts = listed(f"{name} {count}" for name, count in most_first(gaps.counts))
    return message.format(count=gaps.incomplete, gaps=counts)


def first_imputation_note(fit: FittedModel) -> str:
    message = _("The cases were checked in the first of the {m} imputations.")
    return message.format(m=len(fit.fits)) if fit.is_pooled else ""


def first_only_note(fit: FittedModel) -> str:
    message = _("This is of the first of the {m} imputations.")
    return message.format(m=len(fit.fits)) if fit.is_pooled else ""


def with_note(blocks: Iterable[Block], note: Text) -> Iterator[Block]:
    """Under each table and figure, unless it is empty."""
    for block in blocks:
        if note and isinstance(block, Table):
            yield replace(block, notes=(*block.notes, note))
        elif note and isinstance(block, Figure):
            yield replace(block, note=sentences(block.note, note))
        else:
            yield block


def test_columns(fit: FittedModel, tests: Iterable[JointTest]) -> tuple[TableColumn, ...]:
    """Of D1 tests, in any family."""
    found, linear = list(tests), fit.family.least_squares
    return (
        stats.F(test.statistic if linear else test.statistic / (test.df or 1) for test in found),
        stats.DF(test.df for test in found),
        DENOMINATOR_DF(test.residual_df or None for test in found),
        stats.P(test.p for test in found),
    )


def d1_note() -> Text:
    return rich(
        _(
            "Several coefficients have the pooled Wald test D1, with Reiter's <i>df</i> as in R's mice. One"
            " has Barnard and Rubin's <i>df</i>."
        )
    )
