"""The menus that build new terms from the selected ones, and that set a predictor's options."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import combinations
from typing import TypeVar

from PySide6.QtWidgets import QApplication, QInputDialog, QMenu

from regdesk.data.cells import parse_number
from regdesk.data.dataset import Kind
from regdesk.data.summary import is_measurement
from regdesk.errors import InputError
from regdesk.gui.model_panel.entries import plain_column
from regdesk.gui.state.editor import Editor, undo_label
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.menu_items import add_check, add_command, add_remark, literal
from regdesk.gui.widgets.values_dialog import Prompt, ValuesDialog
from regdesk.i18n import _, listed
from regdesk.project.edits import effect_edits, model_edits
from regdesk.project.edits.data_edits import set_kind, set_reference
from regdesk.project.specification import Expectation, Model
from regdesk.project.terms import MAX_POWER, Term, Transform, columns_of

V = TypeVar("V")

# Past these a menu is too long to use, and an interaction too wide to fit.
MAX_LISTED = 40
MAX_CROSSED = 4


def fill_build_menu(menu: QMenu, editor: Editor, terms: Sequence[Term], *, in_model: bool) -> None:
    """A new term brings its parents along. A logarithm or root takes the place of a selected predictor."""
    if not terms:
        add_remark(menu, _("First select a variable, or several for an interaction"))
        return
    data = editor.project.data
    numeric = [t for t in terms if t.is_simple and data[t.columns[0]].kind is Kind.NUMERIC]
    plain = [term for term in numeric if not term.parts[0].transform]

    for power, label in ((2, _("Add the square: {terms}")), (3, _("Add the cube: {terms}"))):
        _offer(menu, label, [_power(t, power) for t in numeric], partial(_add_powers, editor, numeric, power))
    if numeric:
        add_command(menu, _("Add higher powers…"), partial(_ask_degree, editor, numeric))
    measured = [term for term in numeric if is_measurement(data[term.columns[0]])]
    _offer(
        menu,
        _("Use a spline instead: {terms}") if in_model else _("Add a spline: {terms}"),
        [Term((replace(term.parts[0], spline=0),)) for term in measured],
        partial(_use_splines, editor, columns_of(measured)),
    )
    menu.addSeparator()
    labels: dict[Transform, str] = {
        "log": _("Use the logarithm instead: {terms}") if in_model else _("Add the logarithm: {terms}"),
        "sqrt": _("Use the square root instead: {terms}") if in_model else _("Add the square root: {terms}"),
    }
    for transform, label in labels.items():
        made = [Term.of(term.columns[0], transform) for term in plain]
        _offer(
            menu,
            label,
            made,
            partial(_swap, editor, plain, made) if in_model else partial(_add, editor, made),
        )
    menu.addSeparator()
    _offer_interactions(menu, editor, terms)


def fill_options_menu(menu: QMenu, editor: Editor, terms: Sequence[Term]) -> None:
    if not terms:
        add_remark(menu, _("First select a predictor"))
        return
    spec = editor.spec
    if len(columns_of(terms)) == 1:
        label, chosen = _("Exposure: what the study is about"), spec.exposure in terms
        mark = partial(
            effect_edits.set_exposure, model_id=editor.model.id, exposure=None if chosen else terms[0]
        )
        add_check(menu, label, chosen, partial(editor.apply, undo_label(_("Exposure")), mark))
    for label, marked, edit in (
        (_("Force into every model"), spec.selection.forced, model_edits.set_forced),
        (
            _("Important: explain if it is not selected"),
            editor.model.queries.important,
            model_edits.set_important,
        ),
    ):
        all_marked = set(terms) <= set(marked)
        add_check(menu, label, all_marked, partial(_edit_each, editor, label, edit, terms, not all_marked))
    _offer_expectations(menu.addMenu(_("Expected coefficient")), editor, terms)
    _offer_references(menu.addMenu(_("Reference level")), editor, terms)
    if (column := plain_column(editor.project.data, terms[0])) is not None and len(terms) == 1:
        label, coded = _("Treat as categorical"), column.kind is Kind.FACTOR
        change = partial(set_kind, name=column.name, kind=Kind.NUMERIC if coded else Kind.FACTOR)
        if column.text_codes is None:
            add_check(menu, label, coded, partial(editor.apply, undo_label(label), change))


def _offer(menu: QMenu, label: str, made: Sequence[Term], act: Callable[[], None]) -> None:
    if made:
        add_command(menu, label.format(terms=literal(listed(made, most=3))), act)


def _power(term: Term, power: int) -> Term:
    return Term((replace(term.parts[0], power=power),))


def _products(terms: Sequence[Term], size: int) -> list[Term]:
    products = (
        Term(tuple(part for term in some for part in term.parts)) for some in combinations(terms, size)
    )
    return [term for term in products if len(term.columns) == len(term.parts)]


def _add(editor: Editor, terms: Sequence[Term]) -> None:
    label = _("Add {terms}").format(terms=listed(terms, most=3))
    editor.edit(label, partial(model_edits.add_predictors, terms=terms))


def _add_powers(editor: Editor, terms: Sequence[Term], degree: int) -> None:
    _add(editor, [_power(term, power) for term in terms for power in range(1, degree + 1)])


def _use_splines(editor: Editor, names: Sequence[str]) -> None:
    editor.edit(_("Use a spline"), lambda model: reduce(effect_edits.use_spline, names, model))


def _ask_degree(editor: Editor, terms: Sequence[Term]) -> None:
    dialog = QInputDialog(QApplication.activeWindow())
    dialog.setWindowTitle(_("Add higher powers"))
    dialog.setLabelText(_("Add every power up to:"))
    dialog.setIntRange(2, MAX_POWER)
    dialog.setIntValue(4)
    dialog.intValueSelected.connect(partial(_add_powers, editor, terms))
    dialogs.show(dialog)


def _swap(editor: Editor, old: Sequence[Term], new: Sequence[Term]) -> None:
    label, swaps = _("Use {terms}").format(terms=listed(new, most=3)), dict(zip(old, new, strict=True))
    editor.edit(label, partial(model_edits.replace_predictors, swaps=swaps))


def _offer_interactions(menu: QMenu, editor: Editor, terms: Sequence[Term]) -> None:
    if len(terms) == 1:
        others = menu.addMenu(_("Add an interaction with"))
        for other in editor.spec.predictors[:MAX_LISTED]:
            if product := _products([terms[0], other], 2):
                add_command(others, literal(str(other)), partial(_add, editor, [*terms, *product]))
        others.setEnabled(not others.isEmpty())
    if 1 < len(terms) <= MAX_CROSSED:
        family = [product for size in range(1, len(terms) + 1) for product in _products(terms, size)]
        _offer(
            menu,
            _("Add the interaction: {terms}"),
            _products(terms, len(terms)),
            partial(_add, editor, family),
        )
    if 2 < len(terms) <= MAX_LISTED:
        add_command(
            menu, _("Add every two-way interaction"), partial(_add, editor, [*terms, *_products(terms, 2)])
        )


def _edit_each(
    editor: Editor, label: str, edit: Callable[[Model, Term, V], Model], terms: Sequence[Term], value: V
) -> None:
    editor.edit(undo_label(label), lambda model: reduce(lambda m, term: edit(m, term, value), terms, model))


def _offer_expectations(menu: QMenu, editor: Editor, terms: Sequence[Term]) -> None:
    current = editor.model.queries.expectations.get(terms[0])
    expect = partial(_edit_each, editor, menu.title(), model_edits.set_expectation, terms)
    for label, expectation in (
        (_("No expectation"), None),
        (_("Positive"), Expectation(low=0)),
        (_("Negative"), Expectation(high=0)),
    ):
        add_check(menu, label, current == expectation, partial(expect, expectation))
    ranged = current is not None and not current.is_sign
    add_check(menu, _("Within a range…"), ranged, partial(_ask_range, current or Expectation(), expect))


def _ask_range(current: Expectation, expect: Callable[[Expectation | None], None]) -> None:
    def take(typed: dict[str, str]) -> None:
        low, high = parse_number(typed.get("low", "")), parse_number(typed.get("high", ""))
        wanted = Expectation(-math.inf if low is None else low, math.inf if high is None else high)
        if wanted.low > wanted.high:
            raise InputError(_("The lower end must not be above the upper end."))
        expect(wanted if typed else None)

    prompts = {
        key: Prompt(label, f"{end:.15g}" if math.isfinite(end) else "", hint=_("no limit"))
        for key, label, end in (("low", _("At least"), current.low), ("high", _("At most"), current.high))
    }
    about = _("The coefficient that you would find plausible, per unit of the predictor.")
    dialogs.show(ValuesDialog(QApplication.activeWindow(), _("Expected coefficient"), about, prompts, take))


def _offer_references(menu: QMenu, editor: Editor, terms: Sequence[Term]) -> None:
    column = plain_column(editor.project.data, terms[0]) if len(terms) == 1 else None
    if column is not None and column.kind is Kind.FACTOR:
        levels, reference = column.factor.levels, editor.reference_of(column)
        label = undo_label(menu.title())
        for level in levels[: 5 * MAX_LISTED]:
            edit = partial(set_reference, name=column.name, level=level)
            add_check(menu, literal(level), level == reference, partial(editor.apply, label, edit))
        menu.addSeparator()
        add_command(menu, _("Reorder the levels…"), partial(editor.column_requested.emit, column.name))
    menu.setEnabled(not menu.isEmpty())
