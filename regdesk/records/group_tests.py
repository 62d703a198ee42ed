"""The result of comparing groups, or of relating two numbers."""

import math
from dataclasses import dataclass
from enum import StrEnum


class GroupTestName(StrEnum):
    WELCH_T = "welch_t"
    WELCH_ANOVA = "welch_anova"
    STUDENT_T = "student_t"
    ANOVA = "anova"
    MANN_WHITNEY = "mann_whitney"
    KRUSKAL_WALLIS = "kruskal_wallis"
    CHI2 = "chi2"
    FISHER = "fisher"
    LOG_RANK = "log_rank"
    PEARSON = "pearson"
    SPEARMAN = "spearman"


@dataclass(frozen=True)
class GroupTest:
    """What is undefined is NaN. `draws` counts the random tables behind a simulated P."""

    name: GroupTestName
    statistic: float = math.nan
    df: tuple[float, ...] = ()
    p: float = math.nan
    r: float = math.nan
    draws: int = 0
