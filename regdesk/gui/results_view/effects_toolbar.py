"""The controls of the Effects tab: the exposure, and a menu for each thing that a paper may report."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QMenu

from regdesk.analysis.effects.subgroups import can_group
from regdesk.analysis.effects.trend import has_order
from regdesk.data.cells import parse_number
from regdesk.data.dataset import Kind
from regdesk.data.summary import is_measurement
from regdesk.gui.results_view.page.page import Page
from regdesk.gui.results_view.toolbars import TabToolbar
from regdesk.gui.state.editor import Editor, undo_label
from regdesk.gui.state.results import Results
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import Choice, captioned, menu_button, tip
from regdesk.gui.widgets.menu_items import add_check, add_command, add_remark, add_tick, literal
from regdesk.gui.widgets.values_dialog import Prompt, ValuesDialog
from regdesk.i18n import _
from regdesk.project.edits import effect_edits
from regdesk.project.specification import Per, Project
from regdesk.project.terms import KNOT_COUNTS, USUAL_KNOTS, Part, Term, columns_of
from regdesk.project.usable import why_unusable

MOST_LISTED = 200

# An edit of the project, for the model of this id and its peers.
Edit = Callable[[Project, int], Project]


class EffectsToolbar(TabToolbar):
    def __init__(self, editor: Editor, results: Results) -> None:
        super().__init__(editor, results)
        self.exposure = Choice(letters=10)
        self.exposure.setToolTip(tip(_("The variable that the study is about. Selection always keeps it.")))
        self.exposure.edited.connect(
            lambda name: self._apply(
                _("Exposure"), partial(effect_edits.set_exposure, exposure=name and Term.of(name))
            )
        )
        menus = (
            (
                _("Subgroups"),
                self._list_subgroups,
                _("The exposure's effect within each level of other variables."),
            ),
            (
                _("Trend"),
                self._list_trends,
                _("Quartiles or ordered levels against the lowest, with P for trend."),
            ),
            (
                _("Spline"),
                self._list_splines,
                _("Fit a smooth curve beside the model, and test whether it is a straight line."),
            ),
            (_("Per"), self._list_amounts, _("Give an effect per 10 units, per SD or per IQR.")),
            (
                _("Adjusted means"),
                self._list_means,
                _("Each group's mean as if the groups were otherwise alike."),
            ),
        )
        buttons = [menu_button(label, partial(self._fill, fill=fill), about) for label, fill, about in menus]
        self.lay_out([*captioned(_("Exposure"), self.exposure), *buttons], "effects")

    def follow(self) -> None:
        spec = self._editor.spec
        alone = columns_of(term for term in spec.predictors if len(term.columns) == 1)
        self.exposure.offer({None: _("(none)")} | {name: name for name in alone})
        self.exposure.display(spec.exposure and spec.exposure.columns[0])

    def _apply(self, setting: str, edit: Edit) -> None:
        label, model_id = undo_label(setting), self._editor.model.id
        if (sheet := self.parentWidget()) and (page := sheet.findChild(Page)):
            page.expect_answer()
        self._editor.apply(label, lambda project: edit(project, model_id), "effects")

    def _fill(self, menu: QMenu, fill: Callable[[QMenu], None]) -> None:
        fill(menu)
        if menu.isEmpty():
            add_remark(menu, _("No variable of the model is suited to this"))

    def _predictors(self, *, measured: bool | None = None) -> list[str]:
        """The predictors' columns, the exposure's first. A measurement is a number of over two values."""
        spec, data = self._editor.spec, self._editor.project.data
        names = columns_of((*filter(None, [spec.exposure]), *spec.predictors))[:MOST_LISTED]
        return [name for name in names if measured in (None, is_measurement(data[name]))]

    def _list_subgroups(self, menu: QMenu) -> None:
        spec, data = self._editor.spec, self._editor.project.data
        chosen = self._editor.model.queries.subgroups
        if spec.exposure is None:
            add_remark(menu, _("First choose the exposure"))
            return
        taken = {*spec.outcome_columns, spec.cluster, *spec.exposure.columns}
        free = (c for c in data.columns[:MOST_LISTED] if c.name not in taken and not c.counts)
        for column in free:
            name = column.name
            if name in chosen or (can_group(column) and not why_unusable(column, data)):
                add_tick(menu, literal(name), name in chosen, partial(self._set_subgroup, name))
        menu.addSeparator()
        add_remark(menu, _("For a measurement, first make groups with New variable"))

    def _set_subgroup(self, name: str, wanted: bool) -> None:
        self._apply(_("Subgroups"), partial(effect_edits.set_subgroup, by=name, wanted=wanted))

    def _list_trends(self, menu: QMenu) -> None:
        data = self._editor.project.data
        for name in self._predictors():
            column, measured = data[name], not can_group(data[name])
            if name in self._editor.model.queries.trend or (
                has_order(column) and (measured or len(column.factor.levels) > 2)
            ):
                label = (
                    _("Quartiles of {name}").format(name=name)
                    if measured and column.kind is Kind.NUMERIC
                    else name
                )
                self._offer(menu, label, "trend", name, _("Trend"))

    def _list_means(self, menu: QMenu) -> None:
        for name in self._predictors(measured=False):
            self._offer(menu, name, "means", name, _("Adjusted means"))

    def _offer(
        self, menu: QMenu, label: str, what: Literal["trend", "means"], name: str, setting: str
    ) -> None:
        queries = self._editor.model.queries
        asked = name in (queries.trend if what == "trend" else queries.means)

        def ask(wanted: bool) -> None:
            self._apply(setting, partial(effect_edits.ask, what=what, name=name, wanted=wanted))

        add_tick(menu, literal(label), asked, ask)

    def _list_splines(self, menu: QMenu) -> None:
        """A tick adds a spline beside the model. One that is a term of the model is adjusted there."""
        model = self._editor.model
        for name in self._predictors(measured=True):
            if knots := effect_edits.knots_in(model, name):
                change = partial(self._set_spline, effect_edits.set_knots, name)
                self._offer_knots(menu, name, knots, _("Straight line"), change)
                continue
            change = partial(self._set_spline, effect_edits.set_curve, name)
            if name in model.queries.curves:
                self._offer_knots(
                    menu, name, model.queries.curves[name] or USUAL_KNOTS, _("No spline"), change
                )
            else:
                add_check(menu, literal(name), False, partial(change, 0))

    def _offer_knots(
        self, menu: QMenu, name: str, knots: int, off: str, change: Callable[[int | None], None]
    ) -> None:
        own = menu.addMenu(literal(name))
        own.menuAction().setCheckable(True)
        own.menuAction().setChecked(True)
        add_check(own, off, False, partial(change, None))
        for count in KNOT_COUNTS:
            label = _("{count} knots").format(count=count)
            add_check(own, label, count == knots, partial(change, 0 if count == USUAL_KNOTS else count))
        own.addSeparator()
        add_command(own, _("Reference value…"), partial(self._ask_reference, name))

    def _set_spline(self, edit: Callable[..., Project], name: str, knots: int | None) -> None:
        self._apply(_("Spline"), partial(edit, name=name, knots=knots))

    def _ask_reference(self, name: str) -> None:
        def take(typed: dict[str, str]) -> None:
            value = parse_number(typed.get(name, ""))
            self._apply(
                _("Reference value"), partial(effect_edits.set_curve_reference, name=name, value=value)
            )

        current = self._editor.model.queries.curve_references.get(name)
        prompt = Prompt(name, "" if current is None else f"{current:.15g}", hint=_("the median"))
        about = _("The curve shows each value's effect against this one.")
        dialogs.show(ValuesDialog(self, _("Reference value"), about, {name: prompt}, take))

    def _list_amounts(self, menu: QMenu) -> None:
        bent = {p.column for term in self._editor.spec.predictors for p in term.parts if p != Part(p.column)}
        usual = {
            None: _("Per unit"),
            Per(10): _("Per 10 units"),
            Per(of="sd"): _("Per SD"),
            Per(of="iqr"): _("Per IQR"),
        }
        for name in self._predictors(measured=True):
            current = self._editor.model.queries.per.get(name)
            if current or name not in bent:
                own = menu.addMenu(literal(name))
                for per, label in usual.items():
                    add_check(own, label, per == current, partial(self._set_per, name, per))
                add_check(
                    own, _("Another amount…"), current not in usual, partial(self._ask_amount, name, current)
                )

    def _set_per(self, name: str, per: Per | None) -> None:
        self._apply(_("Per"), partial(effect_edits.set_per, name=name, per=per))

    def _ask_amount(self, name: str, current: Per | None) -> None:
        def take(typed: dict[str, str]) -> None:
            self._set_per(name, effect_edits.parse_per(typed[name]) if typed else None)

        prompt = Prompt(name, f"{current.amount:.15g}" if current and current.of == "unit" else "", hint="1")
        about = _("The effect is given for an increase of this much.")
        dialogs.show(ValuesDialog(self, _("Per"), about, {name: prompt}, take))
