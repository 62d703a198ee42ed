"""The rows of controls above the tabs that need input."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from regdesk.gui.state.editor import Editor
from regdesk.gui.state.results import Results
from regdesk.gui.widgets.controls import (
    Choice,
    NumberField,
    NumberRule,
    button,
    captioned,
    menu_button,
    tip,
    whole_numbers,
)
from regdesk.gui.widgets.flow_layout import FlowLayout
from regdesk.gui.widgets.menu_items import add_check, literal
from regdesk.gui.widgets.problem_note import ProblemNote
from regdesk.gui.widgets.setting_form import MODEL, bind
from regdesk.i18n import _
from regdesk.project.edits.model_edits import of_queries, set_test, toggled
from regdesk.project.edits.study_edits import show_terms
from regdesk.project.specification import MAX_RESAMPLES
from regdesk.project.terms import CONSTANT, Term


class TabToolbar(QWidget):
    """A row of controls, with the problems of their `fields` under it."""

    asked = Signal()  # a question was put, whose answer will head the page

    def __init__(self, editor: Editor, results: Results) -> None:
        super().__init__()
        self._editor, self._results = editor, results
        results.changed.connect(self.follow)

    def lay_out(self, controls: Sequence[QWidget], *fields: str, below: QWidget | None = None) -> None:
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 5, 10, 5)
        column.addLayout(row := FlowLayout())
        for control in controls:
            row.addWidget(control)
        if below:
            column.addWidget(below)
        column.addWidget(ProblemNote(self._editor, *fields))

    def follow(self) -> None:
        raise NotImplementedError

    @property
    def model_terms(self) -> tuple[Term, ...]:
        return self._results.analysis.terms if self._results.analysis else ()


class ModelsToolbar(TabToolbar):
    def __init__(self, editor: Editor, results: Results) -> None:
        super().__init__(editor, results)
        about = _("List only some of the terms, such as the exposure. The others stay in their models.")
        self.lay_out([menu_button(_("Terms shown"), self._list_terms, about)])

    def follow(self) -> None:
        self.setVisible(len(self._editor.project.peers(self._editor.model)) > 1)

    def _list_terms(self, menu: QMenu) -> None:
        project = self._editor.project
        terms = dict.fromkeys(t for model in project.peers(self._editor.model) for t in model.spec.predictors)
        shown = project.report.shown_terms

        def offer(label: str, ticked: bool, chosen: Sequence[Term]) -> None:
            edit = partial(show_terms, terms=chosen)
            add_check(menu, label, ticked, partial(self._editor.apply, _("Choose the terms shown"), edit))

        others, exposure = [term for term in shown if term not in terms], self._editor.spec.exposure
        unchosen = len(others) == len(shown)
        if exposure:
            offer(_("The exposure"), unchosen, others)
            offer(_("All the terms"), set(terms) <= set(shown), [*others, *terms])
        else:
            offer(_("All the terms"), unchosen, others)
        menu.addSeparator()
        for term in terms:
            offer(literal(str(term)), term in shown, toggled(shown, term, term not in shown))


class TestToolbar(TabToolbar):
    def __init__(self, editor: Editor, results: Results) -> None:
        super().__init__(editor, results)
        self._term = Choice()
        self._term.edited.connect(self.follow)
        self._value = NumberField(NumberRule(lambda _number: True, _("Type a number.")), "0")
        self._value.setToolTip(tip(_("Type a value and press Enter, to test the coefficient against it.")))
        self._value.edited.connect(self._set_value)
        self._value.refused.connect(lambda message: editor.refuse(message, "tests"))
        self._clear = button(
            _("Clear the tests"),
            lambda: editor.edit(_("Clear the tests"), of_queries(lambda old: replace(old, tests={}))),
        )
        term = captioned(_("&Test the coefficient of"), self._term)
        self.lay_out([*term, *captioned(_("against the value"), self._value), self._clear], "tests")

    def follow(self) -> None:
        tests, shown = self._editor.model.queries.tests, self._term.value
        terms = {term: str(term) for term in (*self.model_terms, *tests)}
        analysis = self._results.analysis
        if terms and ((analysis and analysis.fit.has_constant) or CONSTANT in tests):
            terms[CONSTANT] = _("Constant")
        self.setVisible(bool(terms))
        self._term.offer(terms)
        self._term.display(shown if shown in terms else next(iter(terms), None))
        self._value.setPlaceholderText(_("log of a ratio") if self._editor.outcome.family.is_ratio else "0")
        self._value.display(tests.get(self._term.value))
        self._clear.setVisible(bool(tests))

    def _set_value(self, value: float | None) -> None:
        self._editor.edit(_("Test a coefficient"), partial(set_test, term=self._term.value, value=value))
        self.asked.emit()


class StabilityToolbar(TabToolbar):
    def __init__(self, editor: Editor, results: Results) -> None:
        super().__init__(editor, results)
        self._resamples = NumberField(whole_numbers(1, MAX_RESAMPLES))
        self._resamples.setToolTip(tip(_("How many times the whole selection is repeated.")))
        self._seed = NumberField(whole_numbers(0, 999_999_999))
        self._seed.setToolTip(tip(_("The same seed always draws the same resamples.")))
        bind(editor, MODEL, "resamples", _("Resamples"), self._resamples)
        bind(editor, MODEL, "seed", _("Seed"), self._seed)
        about = _("Repeat the selection on resamples of the rows, to see how often it gives the same model.")
        self._start = button(_("Check stability"), lambda: results.active.resampling.start(), about)
        self._stop = button(_("Stop"), results.stop)
        self._again = button(_("Search again"), results.search_again, _("Start the stopped search afresh."))
        fields = *captioned(_("Resamples"), self._resamples), *captioned(_("Seed"), self._seed)
        self.lay_out([self._again, self._stop, *fields, self._start], "resamples", "seed")

    def follow(self) -> None:
        model, active = self._editor.model, self._results.active
        selecting, resampling = active.selecting, active.resampling
        self.setVisible(selecting.key is not None)
        self._resamples.display(model.resamples)
        self._seed.display(model.seed)
        self._start.setEnabled(resampling.can_start)
        self._stop.setVisible(
            (selecting.busy and selecting.selection is not None)
            or (resampling.busy and not resampling.by_itself)
        )
        self._again.setVisible(selecting.stopped)
