"""The JSON of the small records that many answers hold: a coefficient's name, a measure and a test."""

from regdesk.analysis.design.coding import Regressor
from regdesk.cli.data_json import Json
from regdesk.project.families import Family
from regdesk.records.inference import Check, JointTest
from regdesk.records.performance import Measured


def term_and_level(regressor: Regressor) -> Json:
    return {"term": str(regressor.term), "level": regressor.level}


def measured(found: Measured) -> Json:
    return {"estimate": found.estimate, "se": found.se, "ci_low": found.low, "ci_high": found.high}


def statistic_key(family: Family) -> str:
    """The key of a joint test's statistic."""
    return "f" if family.least_squares else "chi2"


def joint_test(test: JointTest, family: Family) -> Json:
    squares = {"ss": test.deviance} if family.least_squares else {}
    return {"df": test.df, **squares, statistic_key(family): test.statistic, "p": test.p}


def chi2_test(test: JointTest | Check) -> Json:
    return {"chi2": test.statistic, "df": test.df, "p": test.p}
