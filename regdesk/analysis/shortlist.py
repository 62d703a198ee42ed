"""The candidates that a method chooses among: all of them, or those that passed the screening."""

from dataclasses import dataclass, replace

from regdesk.analysis.models.selector import Selector
from regdesk.caching import cached_property
from regdesk.engine.lasso.fitting import Lasso
from regdesk.engine.lasso.reselection import NarrowedReselection
from regdesk.engine.selection.stability import Reselector
from regdesk.records.rules import SearchRules, StepRules
from regdesk.records.selection import Move, Screening, Search, Step, StepwiseResult, Subset


@dataclass(frozen=True, eq=False)
class Shortlist:
    """The candidates that are left after any screening.

    Its `selector` numbers the `terms` anew, and its methods give the results the old numbers.
    """

    unscreened: Selector
    screening: Screening | None = None

    @cached_property
    def terms(self) -> tuple[int, ...]:
        return (
            self.screening.kept if self.screening else tuple(range(len(self.unscreened.candidates.columns)))
        )

    @cached_property
    def selector(self) -> Selector:
        return self.unscreened.among(self.terms) if self.screening else self.unscreened

    def reselector(
        self, rules: StepRules | SearchRules | None, lasso: Lasso | None = None, shrunk: bool = False
    ) -> Reselector:
        """What repeats the selection: it screens again, and then goes by the rules or by the lasso."""
        unscreened = self.unscreened
        if not (self.screening or lasso):
            return unscreened.reselector(rules)
        return NarrowedReselection(
            unscreened.sample,
            unscreened.reselector(rules),
            lambda terms, own: unscreened.among(terms).reselector(own),
            rules,
            (unscreened.screener(), self.screening.limit) if self.screening else None,
            lasso,
            shrunk,
        )

    def subset(self, model: Subset) -> Subset:
        return replace(model, terms=tuple(self.terms[term] for term in model.terms))

    def search(self, found: Search) -> Search:
        return found.with_each(self.subset) if self.screening else found

    def steps(self, path: StepwiseResult) -> StepwiseResult:
        if not self.screening:
            return path

        def move(old: Move) -> Move:
            return replace(old, term=self.terms[old.term])

        return replace(
            path,
            start=self.subset(path.start),
            steps=tuple(
                Step(move(s.move), tuple(map(move, s.weighed)), self.subset(s.model)) for s in path.steps
            ),
            selected=self.subset(path.selected),
            excluded=tuple(map(move, path.excluded)),
        )
