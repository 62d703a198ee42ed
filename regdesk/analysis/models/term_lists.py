"""What every family's diagnostics ask of a model's terms: which overlap, and which would add a curve."""

from regdesk.analysis.models.interface import FittedModel
from regdesk.engine.linear import overlap
from regdesk.engine.linear.qr import Factored
from regdesk.project.terms import MAX_POWER, Part, Term


def overlapping_terms(fit: FittedModel, factored: Factored, terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """The other terms that account for most of the VIF of these."""
    others = [term for term in fit.terms if term not in terms]
    found = overlap.overlapping(factored, fit.positions_of(terms), [fit.terms[term] for term in others])
    return tuple(others[i] for i in found)


def next_powers(fit: FittedModel) -> dict[Term, Term]:
    """For each numeric predictor, the lowest power of it that the model lacks."""
    powers = {}
    for term in fit.terms:
        part = term.parts[0]
        if term.is_simple and not fit.design.coding.factors_in(term):
            higher = (Term((Part(part.column, part.transform, k),)) for k in range(2, MAX_POWER + 1))
            if power := next((t for t in higher if t not in fit.design.coding.columns), None):
                powers[term] = power
    return powers


def logarithms(fit: FittedModel) -> list[Term]:
    """The logs that the model lacks, of its plain predictors that are above zero."""
    names = [term.columns[0] for term in next_powers(fit) if term.is_plain]
    logs = (Term.of(name, "log") for name in names if fit.design.values[name].min() > 0)
    return [log for log in logs if log not in fit.design.coding.columns]
