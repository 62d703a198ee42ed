"""The controls of the Missing data tab."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from regdesk.analysis.imputation.plan import MOST_IMPUTATIONS
from regdesk.gui.results_view.toolbars import TabToolbar
from regdesk.gui.state.editor import Editor
from regdesk.gui.state.results import Results
from regdesk.gui.widgets.controls import NumberField, button, captioned, menu_button, tip, whole_numbers
from regdesk.gui.widgets.menu_items import add_remark, add_tick, literal
from regdesk.gui.widgets.setting_form import Lens, bind
from regdesk.i18n import _
from regdesk.project.edits.imputation_edits import set_imputation
from regdesk.project.edits.model_edits import toggled
from regdesk.project.specification import Imputation
from regdesk.project.usable import usable_predictors

MOST_LISTED = 200
_SETTINGS = Lens[Imputation](lambda editor: editor.spec.imputation or Imputation(), set_imputation)


class ImputationToolbar(TabToolbar):
    def __init__(self, editor: Editor, results: Results, export: Callable[[], None]) -> None:
        super().__init__(editor, results)
        self._m = NumberField(whole_numbers(2, MOST_IMPUTATIONS), _("automatic"))
        self._m.setToolTip(tip(_("By default the percentage of incomplete rows, and at least 20.")))
        self._seed = NumberField(whole_numbers(0, 999_999_999))
        self._seed.setToolTip(tip(_("The same seed always draws the same values.")))
        bind(editor, _SETTINGS, "m", _("Imputations"), self._m)
        bind(editor, _SETTINGS, "seed", _("Seed"), self._seed)
        about = _("Columns outside the model that help to predict the missing values.")
        settings = (
            *captioned(_("Imputations"), self._m),
            *captioned(_("Seed"), self._seed),
            menu_button(_("Auxiliary variables"), self._list_columns, about),
        )
        self._export = button(_("Export the imputed sets…"), export)
        self.lay_out([*settings, self._export], "m", "seed")

    def follow(self) -> None:
        settings, analysis = self._editor.spec.imputation, self._results.analysis
        self.setVisible(settings is not None and not self._editor.project.imputed)
        self._m.display(settings.m if settings else None)
        self._seed.display(settings.seed if settings else None)
        self._export.setEnabled(bool(analysis and analysis.fit.is_pooled and self._results.active.current))

    def _list_columns(self, menu: QMenu) -> None:
        spec, chosen = self._editor.spec, _SETTINGS.read(self._editor).auxiliary
        usable = map(str, usable_predictors(self._editor.project.data, spec))
        free = [name for name in usable if name not in spec.columns][:MOST_LISTED]
        for name in dict.fromkeys((*chosen, *free)):
            add_tick(menu, literal(name), name in chosen, partial(self._set_auxiliary, name))
        if menu.isEmpty():
            add_remark(menu, _("The model has every usable column"))

    def _set_auxiliary(self, name: str, wanted: bool) -> None:
        old = _SETTINGS.read(self._editor)
        new = replace(old, auxiliary=tuple(toggled(old.auxiliary, name, wanted)))
        edit = partial(set_imputation, model_id=self._editor.model.id, imputation=new)
        self._editor.apply(_("Auxiliary variables"), edit, "imputation")
