"""Finds English words in text that should be Chinese."""

import re
from dataclasses import fields, is_dataclass

from regdesk.document.text import Rich

SYMBOLS = (
    "adj AIC BIC CI Cp df DFBETAS HC ln log sqrt MS PRESS RESET RSS SE SS SSE SST VIF bx sb xx xy yy lxx lxy"
    " lyy vs spline SMD rs IQR SD AUC HR csHR sHR NR OR ROC logit logistic rank zph cox LP exp max sj tj tk"
)
NAMES = """
    Bonferroni Breusch Cook Durbin Fisher Koenker Pagan Pearson Shapiro Wald Watson Wilk
    Breslow Brier Cox DeLong Efron Firth Grambsch Greenwood Harrell Kaplan Meier Nagelkerke Pregibon
    Kruskal Poisson Zou Mann Spearman Welch Wallis Whitney Schoenfeld Therneau Wilson Kalbfleisch Prentice
    Aalen Brant Fine Fleming Gray Harrington Johansen Makuch Simon Wolbers clm cmprsk
    Ezekiel Hosmer Lemeshow Mosteller Starke Steinour Tukey Woods
    LASSO min se Barnard Bartlett FMI Nelson Reiter Rubin mice include TRUE flong
    Excel JASP jamovi Qt RegDesk SAS SPSS Stata Word SDRESID SRESID rstandard rstudent
    Big CSV csv docx GBK html PDF UTF xlsx Delete
"""
# Fields of a document that no reader sees.
UNSEEN = {"tab", "key", "language", "paper"}


def english_in(texts, data=None, allowed=""):
    """Each stray word with a text that holds it. The data's own names and levels are not ours."""
    own = [text for column in data.columns for text in (column.name, *column.texts)] if data else []
    known = set(words(" ".join([SYMBOLS, NAMES, allowed, *own])))
    return {word: text[:80] for text in texts for word in words(text) if word not in known}


def words(text):
    return re.findall("[A-Za-z]{2,}", text)


def texts_in(value):
    """All the text of a document, with its figures, tool tips and buttons."""
    if type(value) in (str, Rich):
        yield str(value)
    elif isinstance(value, tuple | list):
        for item in value:
            yield from texts_in(item)
    elif is_dataclass(value):
        for field in fields(value):
            if field.name not in UNSEEN:
                yield from texts_in(getattr(value, field.name))
