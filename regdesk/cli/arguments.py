"""The commands and their options."""

import argparse
import math
from pathlib import Path
from typing import Any

from regdesk import __version__
from regdesk.cli.parsing import Parser
from regdesk.i18n import LANGUAGES, N_, _, pgettext
from regdesk.project.outcomes import MODELS

COMMANDS = {
    "describe": N_("columns, kinds, gaps, summaries, and how the file was read"),
    "table": N_("Table 1, or the response across each variable"),
    "correlate": N_("correlations, with their tests and intervals"),
    "survival": N_("survival curves by group, with no model"),
    "roc": N_("markers' ROC curves and cut-offs, with no model"),
    "fit": N_("fit one model"),
    "select": N_("choose among the predictors"),
    "compare": N_("the four selection methods side by side"),
    "run": N_("repeat a saved analysis, optionally on new data"),
}
# An option that takes one value each time it is given; several, in one list; or a list each time.
_REPEATED: dict[str, Any] = {"action": "append", "default": []}
_MANY: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
_LISTS: dict[str, Any] = {"nargs": "+", "action": "append", "default": []}


def parser() -> argparse.ArgumentParser:
    top = Parser(
        prog="regdesk",
        usage=_("regdesk [FILE] [--lang LANG]\n       regdesk COMMAND ..."),
        description=_("Regression and variable selection. With no command, the window opens."),
    )
    top.add_argument(
        "--version", action="version", version=f"RegDesk {__version__}", help=_("show the version and exit")
    )
    _language(top)
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True, prog="regdesk")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=_(purpose), description=_(purpose), allow_abbrev=False)
        command.register("type", None, _text)
        _reading(command, name)
        _variables_and_cases(command, name)
        if name == "correlate":
            _correlation(command)
        _output(command)
        if name == "table":
            _table(command)
        if name == "survival":
            _curves(command)
        if name == "roc":
            _markers(command)
        if name in ("fit", "select", "compare"):
            _model(command)
            _follow_up(command)
            _queries(command)
            _effects(command)
            _prediction(command)
            _imputation(command)
        if name in ("select", "compare"):
            _selection(command, name)
        if name in ("fit", "select", "compare", "run"):
            _resampling(command)
            _manuscript(command)
        if name == "run":
            _equation(command.add_argument_group(pgettext("options", "prediction models")))
    return top


def window_parser() -> argparse.ArgumentParser:
    window = Parser(prog="regdesk", add_help=False)
    window.add_argument("file", nargs="?", type=Path)
    _language(window)
    return window


def _language(options: argparse._ActionsContainer) -> None:
    options.add_argument("--lang", choices=LANGUAGES, help=_("the language"))


def _level(options: argparse._ActionsContainer) -> None:
    options.add_argument("--level", type=_number, default=0.95, help=_("confidence level (0.95)"))


def _reading(command: argparse.ArgumentParser, name: str) -> None:
    if name == "run":
        command.add_argument("project", type=Path, metavar="PROJECT", help=_("a saved .regdesk file"))
        command.add_argument(
            "--data", type=Path, metavar="NEW", help=_("use this file in place of the saved data")
        )
        give_up = _("with --data, give up typed cells and added or deleted rows")
        command.add_argument("--no-corrections", action="store_true", help=give_up)
    else:
        command.add_argument("data", type=Path, metavar="DATA", help=_("the data file"))
    group = command.add_argument_group(pgettext("options", "reading"))
    group.add_argument("--sheet", metavar="NAME", help=_("a workbook's sheet"))
    group.add_argument("--encoding", metavar="NAME", help=_("such as utf-8 or gbk"))
    group.add_argument("--header-row", type=int, metavar="N", help=_("0 if there is no header"))
    group.add_argument("--separator", metavar="CHAR", help=_("what separates a text file's columns"))
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help=_("the decimal mark, . or ,"))
    group.add_argument("--exclude-rows", type=int, metavar="N", help=_("data rows, from 1"), **_MANY)
    group.add_argument("--factor", metavar="COL", help=_("treat these columns as categorical"), **_MANY)
    group.add_argument("--numeric", metavar="COL", help=_("treat these columns as numbers"), **_MANY)
    group.add_argument("--date", metavar="COL=ymd|dmy|mdy|serial", help=_("how dates are written"), **_MANY)
    group.add_argument("--blank", metavar="COL=no|missing", help=_("what a column's blanks mean"), **_MANY)
    group.add_argument("--skip-hidden", action="store_true", help=_("leave out a sheet's hidden rows"))
    group.add_argument("--missing", metavar="COL=VALUE", help=_("codes for missing values"), **_MANY)
    group.add_argument(
        "--real", metavar="COL=VALUE", help=_("real values that look like such codes"), **_MANY
    )
    group.add_argument("--order", metavar="COL=A,B,C", help=_("the order of a factor's levels"), **_MANY)
    group.add_argument("--label", metavar="COL=TEXT", help=_("what tables call a column"), **_MANY)
    group.add_argument("--unit", metavar="COL=UNIT", help=_("such as weight=kg"), **_MANY)
    group.add_argument("--level-names", metavar="COL=CODE:NAME,...", help=_("such as sex=1:M,2:F"), **_MANY)
    group.add_argument("--below-limit", metavar="COL=half|limit|none", help=_("for cells like <0.5"), **_MANY)


def _variables_and_cases(command: argparse.ArgumentParser, name: str) -> None:
    group = command.add_argument_group(pgettext("options", "new variables and cases"))
    group.add_argument(
        "--compute", metavar='"NAME = FORMULA"', help=_("add a column; repeatable"), **_REPEATED
    )
    group.add_argument(
        "--where", metavar="CONDITION", help=_("keep the rows known to meet it; repeatable"), **_REPEATED
    )
    counts = group.add_mutually_exclusive_group()
    counts.add_argument("--counts", metavar="COL", help=_("how many cases each row stands for"))
    counts.add_argument(
        "--no-counts",
        action="store_true",
        help=_("each row is one case, even under an SPSS file's WEIGHT BY"),
    )
    if name != "run":
        stack = group.add_mutually_exclusive_group()
        stack.add_argument("--imputed", metavar="COL", help=_("numbers the imputations of a stacked file"))
        stack.add_argument(
            "--no-imputed", action="store_true", help=_("the rows are not stacked imputations")
        )


def _correlation(command: argparse.ArgumentParser) -> None:
    command.add_argument("-x", metavar="COL", help=_("default: every usable numeric column"), **_MANY)
    _level(command)
    command.add_argument("--method", choices=["pearson", "spearman"], default="pearson")


def _table(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(pgettext("options", "table"))
    group.add_argument("-x", metavar="COL", help=_("default: every usable column"), **_MANY)
    kind = group.add_mutually_exclusive_group()
    kind.add_argument("--by", metavar="GROUP", help=_("compare the groups of this column"))
    kind.add_argument("-y", dest="across", metavar="Y", help=_("describe this number across each variable"))
    group.add_argument("--mean", metavar="COL", help=_("show as mean ± SD"), **_MANY)
    group.add_argument("--median", metavar="COL", help=_("show as median (Q1, Q3)"), **_MANY)
    group.add_argument("--equal-variance", action="store_true", help=_("Student's t and the classical ANOVA"))
    group.add_argument("--smd", action="store_true", help=_("show standardized differences"))
    group.add_argument("--no-tests", action="store_true", help=_("show no statistics and P values"))


def _output(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(pgettext("options", "output"))
    group.add_argument("--json", action="store_true", help=_("one JSON object at full precision"))
    group.add_argument(
        "--report",
        type=Path,
        metavar="FILE",
        help=_(".pdf, .docx, .xlsx or .html"),
        **_REPEATED,
    )
    group.add_argument("--save", type=Path, metavar="PROJECT", help=_("save the data and the analysis"))
    _language(group)
    group.add_argument("--title", help=_("the report's title"))
    group.add_argument("--author", help=_("the report's author"))
    group.add_argument("--paper", choices=["a4", "letter"])
    group.add_argument("--decimals", type=int, choices=range(1, 9), metavar="N")
    group.add_argument(
        "--sections",
        choices=["manuscript", "all", "exercise"],
        help=_("the manuscript alone, with its appendix, or a student's exercise"),
    )
    group.add_argument(
        "--compact", action="store_true", default=None, help=_("each estimate with its interval in one cell")
    )
    group.add_argument(
        "--collinearity",
        action="store_true",
        default=None,
        help=_("tolerance, VIF and Durbin-Watson in the model's table"),
    )
    group.add_argument("--cases", action="store_true", help=_("each row's residuals and influence"))
    group.add_argument("--figures", type=Path, metavar="FOLDER", help=_("the report's figures, a file each"))
    group.add_argument("--figure-format", choices=["pdf", "svg", "png", "tiff"], help=_("pdf by default"))
    group.add_argument(
        "--figure-width", type=_number, metavar="MM", help=_("85 for one column; 175 by default")
    )
    group.add_argument("--dpi", type=int, metavar="N", help=_("of a PNG or TIFF; 600 by default"))


def _model(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(pgettext("options", "model"))
    group.add_argument("-y", required=True, metavar="Y", help=_("a column, log(column) or sqrt(column)"))
    group.add_argument(
        "-x",
        metavar="TERM",
        help=_("a, log(a), sqrt(a), a^2, spline(a) or a:b (default: all usable)"),
        **_MANY,
    )
    several = group.add_mutually_exclusive_group()
    several.add_argument(
        "--block", metavar="TERM", help=_("add these terms, to make the next model; repeatable"), **_LISTS
    )
    several.add_argument("--pin", metavar="TERM", help=_("a model to compare this one with"), **_MANY)
    group.add_argument("--model", choices=list(MODELS), help=_("default: as the outcome is"))
    group.add_argument("--matched", metavar="COL", help=_("numbers the matched sets"))
    group.add_argument("--person-time", metavar="COL", help=_("the time in which a count's events fell"))
    group.add_argument("--ties", choices=["efron", "breslow"], help=_("for a Cox model (efron)"))
    group.add_argument("--reference", metavar="COL=LEVEL", help=_("a factor's reference level"), **_MANY)
    group.add_argument("--weights", metavar="COL", help=_("precision weights"))
    group.add_argument("--no-intercept", action="store_true", help=_("fit through the origin"))
    group.add_argument("--robust", action="store_true", help=_("HC3 standard errors"))
    _level(group)
    group.add_argument("--aic", choices=["spss", "textbook", "likelihood"], default="spss")


def _follow_up(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(pgettext("options", "events and follow-up"))
    group.add_argument("--status", metavar="COL", help=_("tells events from censored times, for a Cox model"))
    group.add_argument(
        "--event", metavar="LEVEL", help=_("the levels of the response or status that are the event"), **_MANY
    )
    group.add_argument(
        "--censored", metavar="LEVEL", help=_("besides 0, alive and the like; the rest compete"), **_MANY
    )
    entry = group.add_mutually_exclusive_group()
    entry.add_argument("--entry", metavar="COL", help=_("the time from which a row is at risk"))
    entry.add_argument("--no-entry", action="store_true", help=_("every row is at risk from time 0"))
    group.add_argument("--subject", metavar="COL", help=_("tells whose intervals the rows are"))
    group.add_argument("--strata", metavar="COL", help=_("each stratum has its own baseline hazard"), **_MANY)
    group.add_argument(
        "--starts", metavar="COL=TIME", help=_("a yes/no predictor that starts at that time"), **_MANY
    )
    group.add_argument("--baseline", metavar="COL", help=_("predictors that were known at baseline"), **_MANY)
    group.add_argument("--times", type=_number, metavar="T", help=_("when survival is stated"), **_MANY)


def _curves(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(pgettext("options", "curves"))
    group.add_argument("-y", required=True, metavar="TIME", help=_("the follow-up time"))
    group.add_argument("--by", metavar="GROUP", help=_("compare the groups of this column"))
    _level(group)
    _dependence(group)
    _follow_up(command)


def _markers(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(pgettext("options", "curves"))
    group.add_argument("-y", required=True, metavar="Y", help=_("the yes/no outcome"))
    group.add_argument("-x", required=True, metavar="MARKER", help=_("numbers, or ordered levels"), **_MANY)
    group.add_argument("--event", metavar="LEVEL", help=_("the levels that are the event"), **_MANY)
    _level(group)
    _dependence(group)


def _dependence(group: argparse._ArgumentGroup) -> None:
    subjects = group.add_mutually_exclusive_group()
    subjects.add_argument("--cluster", metavar="COL", help=_("rows with one value here are one subject's"))
    subjects.add_argument(
        "--independent",
        action="store_true",
        help=_("rows are independent, though they look matched or an ID repeats"),
    )


def _queries(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(pgettext("options", "tests and predictions"))
    group.add_argument("--test", metavar="TERM=VALUE", help=_("test a coefficient against a value"), **_MANY)
    group.add_argument("--at", metavar="COL=VALUE", help=_("predict one case; repeatable"), **_LISTS)
    group.add_argument("--predict", type=Path, metavar="FILE", help=_("predict a file of new cases"))
    group.add_argument(
        "--cutoff", type=_number, metavar="RISK", help=_("from which a case is called positive")
    )
    group.add_argument(
        "--expect", metavar="TERM=+|-|LOW..HIGH", help=_("the sign or range expected"), **_MANY
    )
    group.add_argument(
        "--important", metavar="TERM", help=_("explain it if selection leaves it out"), **_MANY
    )
    group.add_argument(
        "--along", metavar="COL", help=_("the column of the fitted line, or of survival curves")
    )
    group.add_argument(
        "--hold", metavar="COL=VALUE", help=_("where that line holds the other columns"), **_MANY
    )


def _effects(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(pgettext("options", "effects"))
    group.add_argument("--exposure", metavar="TERM", help=_("the predictor that the study is about"))
    group.add_argument(
        "--subgroups", metavar="COL", help=_("estimate the exposure within their levels"), **_MANY
    )
    group.add_argument("--trend", metavar="COL", help=_("test ordered factors for a trend"), **_MANY)
    group.add_argument(
        "--per", metavar="COL=NUMBER|sd|iqr", help=_("the amount that an effect is given for"), **_MANY
    )
    group.add_argument("--means", metavar="COL", help=_("adjusted means of factors' levels"), **_MANY)
    group.add_argument(
        "--curve", metavar="COL[=KNOTS]", help=_("fit a spline beside the model, and test it"), **_MANY
    )
    group.add_argument("--curve-reference", metavar="COL=VALUE", help=_("for a spline (the median)"), **_MANY)
    _dependence(group)


def _prediction(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(pgettext("options", "prediction models"))
    group.add_argument(
        "--aim", choices=["explain", "predict"], help=_("predict adds a nomogram and validation")
    )
    rows = group.add_mutually_exclusive_group()
    rows.add_argument("--test-set", metavar="CONDITION", help=_("validate on the rows that meet it"))
    rows.add_argument("--validate-on", type=Path, metavar="FILE", help=_("validate on this file's rows"))
    rows.add_argument(
        "--split", type=_number, metavar="SHARE", help=_("validate on a random share, such as 0.3")
    )
    group.add_argument(
        "--thresholds", type=_number, metavar="P", help=_("risks at which net benefit is stated"), **_MANY
    )
    group.add_argument("--risk-groups", type=int, metavar="N", help=_("how many risk groups (3)"))
    _equation(group)


def _equation(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--calculator", type=Path, metavar="FILE", help=_("write a calculator, as one .html file")
    )
    group.add_argument(
        "--save-prediction", metavar="NAME[=TIME|=lp]", help=_("add it to the saved project's data"), **_MANY
    )


def _imputation(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(pgettext("options", "missing data"))
    group.add_argument(
        "--impute", type=int, nargs="?", const=True, metavar="M", help=_("multiple imputation, M times")
    )
    group.add_argument("--auxiliary", metavar="COL", help=_("further columns to impute from"), **_MANY)
    group.add_argument(
        "--export-imputed", type=Path, metavar="FILE", help=_("write the imputed sets, as .csv or .xlsx")
    )


def _selection(command: argparse.ArgumentParser, name: str) -> None:
    group = command.add_argument_group(pgettext("options", "selection"))
    if name == "select":
        methods = ["enter", "forward", "backward", "stepwise", "subsets", "lasso"]
        group.add_argument("--method", required=True, choices=methods)
    group.add_argument(
        "--screen",
        type=_number,
        metavar="P",
        help=_("first keep the candidates with a univariable P under this"),
    )
    group.add_argument(
        "--criterion",
        choices=["p", "adj_r2", "cp", "aic", "bic"],
        help=_("stepping: p (default), aic or bic; subsets: adj_r2 (default if linear), cp, aic or bic"),
    )
    group.add_argument("--force", metavar="TERM", help=_("terms that are always in"), **_MANY)
    group.add_argument("--enter", type=_number, default=0.05, help=_("P to enter (0.05)"))
    group.add_argument("--remove", type=_number, default=0.10, help=_("P to remove (0.10)"))
    group.add_argument(
        "--no-overall-test", action="store_true", help=_("eliminate even if the full model fails")
    )
    group.add_argument("--best", type=int, metavar="N", help=_("subsets listed for each size"))
    group.add_argument("--max-size", type=int, metavar="P", help=_("the size of the largest subset"))
    group.add_argument("--winner-only", action="store_true", help=_("prove only the criterion's winner"))
    group.add_argument("--time-limit", type=_number, metavar="SECONDS", help=_("then keep the best so far"))
    group.add_argument("--threads", type=int, metavar="N", help=_("how many the search may use"))
    group.add_argument("--lambda", dest="penalty", metavar="1se|min|NUMBER", help=_("the lasso's λ (1se)"))
    group.add_argument("--folds", metavar="N|COL", help=_("the lasso's folds, or their column (10)"))
    group.add_argument(
        "--shrunk", action="store_true", help=_("predict by the lasso's shrunken coefficients")
    )
    group.add_argument(
        "--refit", action="store_true", help=_("refit the winner on all the rows that it can use")
    )


def _manuscript(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(pgettext("options", "the manuscript"))
    group.add_argument("--event-name", metavar="TEXT", help=_("what the text calls the event"))
    group.add_argument("--main-model", type=int, metavar="N", help=_("the model that the paper is about"))
    move = _("move tables or figures there, such as forest or roc.figure1")
    group.add_argument("--to-manuscript", metavar="NAME", help=move, **_MANY)
    group.add_argument("--to-appendix", metavar="NAME", help=move, **_MANY)


def _resampling(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(pgettext("options", "resampling"))
    group.add_argument("--resamples", type=int, metavar="N", help=_("for stability and validation"))
    group.add_argument("--seed", type=int, metavar="N", help=_("for all that is random"))


def _text(argument: str) -> str:
    """An argument read as UTF-8, since an ASCII locale leaves the bytes of other letters undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise argparse.ArgumentTypeError(_("“{text}” is not a number").format(text=text))
    return number
