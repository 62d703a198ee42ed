"""The columns of a descriptive table's tests, and the footnote that names them."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from regdesk.document.table import Format, TableColumn
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import N_, _, pgettext
from regdesk.records.group_tests import GroupTest
from regdesk.records.group_tests import GroupTestName as Name
from regdesk.report import stats

_TESTS = {
    Name.WELCH_T: ("<i>t</i>", N_("Welch's <i>t</i> test")),
    Name.STUDENT_T: ("<i>t</i>", N_("Student's <i>t</i> test")),
    Name.WELCH_ANOVA: ("<i>F</i>", N_("Welch's analysis of variance")),
    Name.ANOVA: ("<i>F</i>", N_("one-way analysis of variance")),
    Name.MANN_WHITNEY: ("<i>Z</i>", N_("the Mann–Whitney test")),
    Name.KRUSKAL_WALLIS: ("<i>H</i>", N_("the Kruskal–Wallis test")),
    Name.CHI2: ("<i>χ</i><sup>2</sup>", N_("Pearson's <i>χ</i><sup>2</sup> test")),
    Name.FISHER: ("", N_("Fisher's exact test")),
    Name.LOG_RANK: ("<i>χ</i><sup>2</sup>", N_("the log-rank test")),
    Name.PEARSON: ("<i>r</i>", N_("Pearson's correlation")),
    Name.SPEARMAN: ("<i>r</i><sub>s</sub>", N_("Spearman's rank correlation")),
}


class Footnotes:
    """For each row's test, if it has one. The commonest goes unmarked, and the others get letters."""

    def __init__(self, tests: Sequence[GroupTest | None]) -> None:
        self._tests = tests
        self._made = [test for test in tests if test and not math.isnan(test.p)]
        names = Counter(map(test_name, self._made))
        self._usual = max(names, key=names.__getitem__, default=None)
        self._letters = dict(zip((n for n in names if n != self._usual), ascii_lowercase, strict=False))

    def marked(self, titles: Sequence[Text]) -> Iterator[Text]:
        for title, test in zip(titles, self._tests, strict=True):
            letter = self._letters.get(test_name(test)) if test and not math.isnan(test.p) else None
            yield rich("{title}\u00a0<sup>{letter}</sup>", title=title, letter=letter) if letter else title

    def columns(self) -> Iterator[TableColumn]:
        if not any(self._tests):
            return
        shown = (test for test in self._tests if test and not math.isnan(_statistic(test)))
        if symbols := dict.fromkeys(_TESTS[test.name][0] for test in shown):
            values = [_statistic(test) if test else None for test in self._tests]
            about = _("The statistic of the test that the footnote names.")
            yield TableColumn(rich("/".join(symbols)), values, Format.STATISTIC, help=about)
        yield stats.P(test.p if test else None for test in self._tests)

    def sentences(self) -> Iterator[Text]:
        if self._usual and self._letters:
            others = (
                rich("<sup>{letter}</sup>\u00a0{test}", letter=letter, test=name)
                for name, letter in self._letters.items()
            )
            marked = joined(others, pgettext("between clauses", "; "))
            yield rich(
                _("<i>P</i> is from {test}, unless marked: {others}."), test=self._usual, others=marked
            )
        elif self._usual:
            yield rich(_("<i>P</i> is from {test}."), test=self._usual)
        if len(self._made) < sum(map(bool, self._tests)):
            yield rich(_("A dash for <i>P</i>: too few cases, or too little variation, for a test."))


def _statistic(test: GroupTest) -> float:
    return test.statistic if math.isnan(test.r) else test.r


def test_name(test: GroupTest) -> Text:
    if test.draws:
        message = _("Fisher's exact test, simulated from {count} random tables with a fixed seed")
        return message.format(count=f"{test.draws:,}")
    return rich(_(_TESTS[test.name][1]))
