"""The Help menu's pages."""

from html import escape

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QTextBrowser, QVBoxLayout, QWidget

from regdesk import __version__
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.icons import icon
from regdesk.i18n import N_, _

_GUIDE = {
    N_("Open your data"): N_(
        "Use one row for each case and one column for each variable. Correct cells, declare missing codes "
        "and exclude rows in the table below the results. Your data file itself is never changed."
    ),
    N_("Prepare and describe"): N_(
        "The Data menu has labels and units for all the variables, new variables such as BMI, and inclusion "
        "criteria. The Describe tab has Table 1."
    ),
    N_("Build the model"): N_(
        "Choose the response, then double-click or drag the predictors. Categorical variables need no dummy "
        "coding. “New term” makes powers, logarithms and interactions; “Options” forces a predictor in, "
        "states the sign that you expect, or sets the reference level."
    ),
    N_("Events and survival"): N_(
        "A response with two values gets logistic regression. For Cox regression, make the follow-up time"
        " the response, choose “Survival time (Cox)” as the kind of outcome, and then the status column. The"
        " same box offers counts, risk ratios, matched sets, ordered levels and competing risks."
    ),
    N_("Select variables"): N_(
        "Choose a method, or “Compare the methods”. The Selection tab shows every step, lets you adopt any "
        "listed model, and checks how often the selection would repeat."
    ),
    N_("Compare models"): N_(
        "“Add a model” copies the current one. Change its predictors, and “Compare models” sets them "
        "side by side on the same rows."
    ),
    N_("Read the results"): N_(
        "There is no Run button: results follow each change. Start with the findings on the Summary tab. "
        "Rest the pointer on a heading to see what it means, and click a point to find its row."
    ),
    N_("Figures"): N_(
        "Click a plot to enlarge it, zoom and select points. Double-click it to set its titles, ranges and "
        "colours. “Export…” saves it for a journal."
    ),
    N_("Predict"): N_("On the Intervals tab, type a case or open a file of new cases."),
    N_("Write the paper"): N_(
        "The Effects tab adds subgroups, trends and splines. The Manuscript tab has the methods and results, "
        "with their tables and figures."
    ),
    N_("Report and save"): N_(
        "“Export PDF” writes all the results. “Report” offers Word, Excel and a choice of sections. "
        "“Save” keeps the data and the model together in one project. Every change can be undone."
    ),
    N_("With the keyboard"): N_(
        "F6 moves between the model, the results and the data. In the list of variables, Enter adds a "
        "predictor; in the list of predictors, Delete removes one. The menus show the other shortcuts."
    ),
}


def show_guide(parent: QWidget) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(_("Quick guide"))
    text = QTextBrowser()
    text.setAccessibleName(_("Quick guide"))
    text.document().setDocumentMargin(16)
    text.setHtml(
        "".join(f"<p><b>{escape(_(step))}</b><br>{escape(_(how))}</p>" for step, how in _GUIDE.items())
    )
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    column = QVBoxLayout(dialog)
    column.addWidget(text)
    column.addWidget(buttons)
    dialog.resize(QSize(660, 560).boundedTo(parent.size()))
    dialogs.show(dialog)


def show_about(parent: QWidget) -> None:
    box = QMessageBox(parent)
    box.setWindowTitle(_("About RegDesk"))
    box.setIconPixmap(icon("regdesk").pixmap(QSize(64, 64), box.devicePixelRatio()))
    box.setText(f"<h3>RegDesk {__version__}</h3>")
    box.setInformativeText(_("Regression and variable selection. Your data never leave this computer."))
    dialogs.show(box)
