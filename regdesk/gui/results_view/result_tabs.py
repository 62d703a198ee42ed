"""A page for each tab. Only the visible one is worked out, on a worker of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from regdesk.document.action import Action
from regdesk.document.blocks import Section
from regdesk.errors import InputError
from regdesk.gui.results_view.describe_toolbar import DescribeToolbar
from regdesk.gui.results_view.effects_toolbar import EffectsToolbar
from regdesk.gui.results_view.imputation_toolbar import ImputationToolbar
from regdesk.gui.results_view.manuscript_toolbar import ManuscriptToolbar
from regdesk.gui.results_view.page.page import Page
from regdesk.gui.results_view.prediction_toolbars import (
    CutoffToolbar,
    IntervalsToolbar,
    NomogramToolbar,
    SurvivalToolbar,
)
from regdesk.gui.results_view.toolbars import (
    ModelsToolbar,
    StabilityToolbar,
    TabToolbar,
    TestToolbar,
)
from regdesk.gui.state.editor import Editor
from regdesk.gui.state.results import Results
from regdesk.gui.tasks.jobs import Report, Worker
from regdesk.gui.widgets.layouts import column_in
from regdesk.gui.widgets.tab_bar import TabBar
from regdesk.i18n import _, ngettext
from regdesk.project.edits.data_edits import exclude_rows
from regdesk.questions import Unanswered
from regdesk.report.entries import Needs, Place, Subject
from regdesk.report.findings.statements import warning_count
from regdesk.report.registry import TABS, asking, draft, is_slow, tab


@dataclass(frozen=True)
class _Request:
    """What a tab is to show. Its project, analysis and study are equal only to themselves."""

    key: str
    subject: Subject
    problem: InputError | None
    drafted: bool = False

    def answer(self, report: Report) -> Section | InputError:
        if isinstance(self.problem, Unanswered):
            return asking(self.key, self.problem)
        if meanwhile := draft(self.key, self.subject):
            report(meanwhile)
        return self.problem or tab(self.key, self.subject)


class ResultTabs(QWidget):
    """The tabs of results. `bar` has one model's, and `study_bar`, which the window places, the study's."""

    rows_chosen = Signal(object)
    changed = Signal()  # `busy` may have changed
    switched = Signal()  # another tab is shown

    def __init__(
        self,
        editor: Editor,
        results: Results,
        choose_new_cases: Callable[[], None],
        export_manuscript: Callable[[], None],
        export_calculator: Callable[[], None],
        export_imputed: Callable[[], None],
    ) -> None:
        super().__init__()
        self.setAccessibleName(_("Results"))
        self.bar, self.study_bar = TabBar(_("Results")), TabBar(_("Study"))
        self.study_bar.setDrawBase(False)
        self.key = self._model_key = "summary"
        self._warnings = 0
        self._counter = Worker(self)
        self._sheets = QStackedWidget()
        self._editor, self._results = editor, results
        self.pages = {key: Page() for key in TABS}
        self._shown: dict[str, _Request] = {}
        self._requested: _Request | None = None
        # A tab that was left cannot always be interrupted, and must not hold up the next.
        self._workers = {key: Worker(self) for key in TABS}
        toolbars = {
            "describe": DescribeToolbar(editor, results),
            "effects": EffectsToolbar(editor, results),
            "prediction": NomogramToolbar(editor, results, export_calculator),
            "missing": ImputationToolbar(editor, results, export_imputed),
            "models": ModelsToolbar(editor, results),
            "manuscript": ManuscriptToolbar(editor, results, export_manuscript),
            "coefficients": TestToolbar(editor, results),
            "intervals": IntervalsToolbar(editor, results, choose_new_cases),
            "roc": CutoffToolbar(editor, results),
            "survival": SurvivalToolbar(editor, results),
            "selection": StabilityToolbar(editor, results),
        }
        for key, page in self.pages.items():
            self._sheets.addWidget(_sheet(toolbars.get(key), page))
            self._workers[key].changed.connect(self.changed)
            page.acted.connect(self._act)
            page.rows_chosen.connect(self.rows_chosen)
            page.exclude_requested.connect(self._exclude)
        column = column_in(self, 0)
        column.addWidget(self.bar)
        column.addWidget(self._sheets, 1)
        self.bar.chosen.connect(self.show_tab)
        self.study_bar.chosen.connect(self.show_tab)
        self._counter.changed.connect(self.changed)
        self._show_titles()
        results.switched.connect(self._show_those_that_apply)
        results.changed.connect(self._forget_outdated)
        results.changed.connect(self._follow)

    @property
    def busy(self) -> bool:
        return self._workers[self.key].busy or self._counter.busy

    @property
    def share(self) -> float | None:
        """The share done of a bootstrap that the tab in sight has had to run again."""
        return self._workers[self.key].share

    def show_tab(self, key: str) -> None:
        if key == self.key or not self._applies(key):
            return
        self.key = key
        if Place.TAB in TABS[key].place:
            self._model_key = key
        self._sheets.setCurrentIndex(list(TABS).index(key))
        self._show_titles()
        self._follow()
        self.switched.emit()

    def clear(self) -> None:
        """Another project's results are not worth showing even dimmed."""
        self.shut_down()
        self._shown.clear()
        self._show_warnings(0)
        for page in self.pages.values():
            page.show_message(_("Working…"))

    def shut_down(self) -> None:
        for worker in (*self._workers.values(), self._counter):
            worker.cancel()
        self._requested = None

    def _wanted(self, key: str) -> _Request | None:
        """None while what the tab needs is still being worked out."""
        results, needs = self._results, TABS[key].needs
        subject = Subject(results.project, results.model)
        if needs is Needs.STUDY:
            return _Request(key, replace(subject, study=study), None) if (study := results.study) else None
        if needs is Needs.DATA:
            return _Request(key, subject, None)
        return (
            _Request(key, replace(subject, analysis=results.analysis), results.problem)
            if results.active.current
            else None
        )

    def _applies(self, key: str) -> bool:
        return TABS[key].applies(self._results.project, self._results.model)

    def _show_those_that_apply(self) -> None:
        if not self._applies(self._model_key):
            self._model_key = "summary"
        if not self._applies(self.key):
            self.show_tab(self._model_key)
        self._show_titles()

    def _show_titles(self) -> None:
        """The study's bar has one tab for all the model's, after the description of the data."""
        titles = {key: _(entry.title) for key, entry in TABS.items() if self._applies(key)}
        own = {key: titles.pop(key) for key in list(titles) if Place.TAB in TABS[key].place}
        if self._warnings:
            counted = ngettext("Summary ({count} finding)", "Summary ({count} findings)", self._warnings)
            own["summary"] = counted.format(count=self._warnings)
        self.bar.display(own, self._model_key)
        self.bar.setVisible(self.key in own)
        self.study_bar.display(
            {"describe": titles["describe"], self._model_key: _("Model")} | titles, self.key
        )
        self.setFocusProxy(self.bar if self.key in own else self.pages[self.key])

    def _follow(self) -> None:
        wanted = self._wanted(self.key)
        if wanted and wanted == self._requested:
            return
        shown = self._shown.get(self.key)
        # While a search goes on, the best so far is replaced without being dimmed in between.
        current = bool(
            wanted
            and shown
            and shown.subject.project is wanted.subject.project
            and shown.subject.model is wanted.subject.model
        )
        self.pages[self.key].set_stale(not current)
        self.shut_down()
        if wanted and wanted != shown:
            self._requested = wanted
            show, meanwhile = partial(self._show, wanted), partial(self._show, replace(wanted, drafted=True))
            whole = current and shown and not shown.drafted
            self._workers[self.key].start(wanted.answer, show, show, None if whole else meanwhile)
        elif wanted:
            self._count_warnings()

    def _forget_outdated(self) -> None:
        """Hidden pages too must not pass for current, nor keep a large analysis alive."""
        for key in list(self._shown):
            wanted = self._wanted(key)
            if wanted is None or (key != self.key and wanted != self._shown[key]):
                if self._shown.pop(key).subject.analysis is None and TABS[key].needs is Needs.ANALYSIS:
                    # Advice that has been followed would mislead, even dimmed.
                    self.pages[key].show_message(_("Working…"))
                self.pages[key].set_stale(True)

    def _show(self, request: _Request, content: Section | InputError) -> None:
        page = self.pages[request.key]
        if isinstance(content, Section):
            page.show_section(content, request.subject.decimals)
        else:
            page.show_message(str(content))
        page.set_stale(False)
        self._shown[request.key] = request
        self._editor.set_tab_problem(None if isinstance(content, Section) else content)
        if not request.drafted:
            self._count_warnings()

    def _count_warnings(self) -> None:
        """Count the Summary's findings, unless a large model's would be worked out just for that."""
        summary = self._wanted("summary")
        analysis = summary and summary.subject.analysis
        if summary and analysis and (self.key == "summary" or not is_slow("summary", summary.subject)):
            self._counter.start(
                lambda _report: warning_count(analysis),
                self._show_warnings,
                lambda _error: self._show_warnings(0),
            )
        else:
            self._show_warnings(0)

    def _show_warnings(self, count: int) -> None:
        self._warnings = count
        self._show_titles()

    def _act(self, action: Action) -> None:
        if action.edit:
            self._editor.apply(action.label, action.edit)
            self.show_tab(action.tab or self.key)
        else:
            self.rows_chosen.emit(action.rows)

    def _exclude(self, rows: Sequence[int]) -> None:
        self._editor.apply(_("Exclude rows"), lambda project: exclude_rows(project, rows))


def _sheet(toolbar: TabToolbar | None, page: Page) -> QWidget:
    sheet = QWidget()
    column = column_in(sheet, 0)
    if toolbar:
        column.addWidget(toolbar)
        toolbar.asked.connect(lambda: page.verticalScrollBar().setValue(0))
    column.addWidget(page, 1)
    return sheet
