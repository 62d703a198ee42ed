"""Terms at the top, the method below them, and further options folded away."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QFormLayout, QFrame, QScrollArea, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from regdesk.errors import InputError
from regdesk.gui.model_panel.aim import AimForm
from regdesk.gui.model_panel.cases_bar import CasesBar
from regdesk.gui.model_panel.chooser import TermChooser
from regdesk.gui.model_panel.gaps import GapsForm
from regdesk.gui.model_panel.method_form import MethodForm
from regdesk.gui.model_panel.model_bar import ModelBar
from regdesk.gui.model_panel.options_form import OptionsForm, options_in_force
from regdesk.gui.state.editor import Editor
from regdesk.gui.state.results import Results
from regdesk.gui.widgets.problem_note import ProblemNote
from regdesk.i18n import _, listed


class ModelPanel(QScrollArea):
    """It scrolls only on a very small screen, or with every option open."""

    def __init__(self, editor: Editor, results: Results, choose_validation_file: Callable[[], None]) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._editor = editor
        self._revealed: InputError | None = None
        self.models = ModelBar(editor, results)
        self.terms = TermChooser(editor, results)
        self.gaps = GapsForm(editor, results)
        aim, method = AimForm(editor, choose_validation_file), MethodForm(editor)
        _align_captions(aim.rows, method.rows)
        self._options = OptionsForm(editor)
        self._more = QToolButton(autoRaise=True, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._more.setIconSize(QSize(10, 10))
        self._more.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._more.clicked.connect(self._toggle_options)

        self._sheet = QWidget()
        column = QVBoxLayout(self._sheet)
        column.setContentsMargins(10, 8, 6, 4)
        column.addWidget(self.models)
        column.addWidget(self.terms, 1)
        column.addWidget(CasesBar(editor))
        column.addWidget(self.gaps)
        column.addWidget(QFrame(frameShape=QFrame.Shape.HLine, frameShadow=QFrame.Shadow.Sunken))
        for widget in (aim, method, self._more, self._options):
            column.addWidget(widget)
        self.setWidget(self._sheet)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._open_options(False)
        editor.changed.connect(self._name_options)
        editor.problems_changed.connect(self._reveal_problem)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._sheet.minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width(), 100)

    def _toggle_options(self) -> None:
        self._open_options(self._options.isHidden())
        self._scroll_to(self._options)

    def _open_options(self, opened: bool) -> None:
        self._options.setVisible(opened)
        self._more.setArrowType(Qt.ArrowType.DownArrow if opened else Qt.ArrowType.RightArrow)

    def _name_options(self) -> None:
        in_force = listed(options_in_force(self._editor.spec, self._editor.project.conventions.level))
        self._more.setText(
            _("More &options ({list})").format(list=in_force) if in_force else _("More &options")
        )

    def _reveal_problem(self) -> None:
        note = next((note for note in self.findChildren(ProblemNote) if note.problem), None)
        if note and note.problem is not self._revealed:
            self._revealed = note.problem
            if self._options.isAncestorOf(note):
                self._open_options(True)
            self._scroll_to(note)

    def _scroll_to(self, widget: QWidget) -> None:
        """Once the layout has made room for it."""
        QTimer.singleShot(30, self, lambda: self.ensureWidgetVisible(widget, 0, 4))


def _align_captions(*forms: QFormLayout) -> None:
    """Give all captions one width. Hidden rows count too, so that nothing moves when one appears."""
    items = (
        form.itemAt(row, QFormLayout.ItemRole.LabelRole) for form in forms for row in range(form.rowCount())
    )
    captions = [widget for item in items if item and (widget := item.widget())]
    width = max(each.sizeHint().width() for each in captions)
    for each in captions:
        each.setMinimumWidth(width)
