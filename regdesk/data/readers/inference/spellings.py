"""Which spellings in a column of words are one level, and which words mean a gap."""

import re
from collections import defaultdict
from collections.abc import Mapping

from regdesk.data.answers import answers
from regdesk.data.cells import DASHES, is_gap
from regdesk.data.dataset import Note

# With more distinct texts than this, a column holds names or remarks, not levels.
MOST_LEVELS = 2_000
_RARE = 0.2

_GENOTYPE = re.compile(r"(([a-z])[/|]?\2 ?)+|c{1,2}d{1,2}e{1,2}", re.IGNORECASE)
_TEST_RESULT = re.compile(r"[+＋±]|pos|neg|trace|[阳陽阴陰]", re.IGNORECASE)


def gaps_among(counts: Mapping[str, int]) -> frozenset[str]:
    """The texts that mean a gap. A dash is an answer, unless it is rare and the rest are no test results."""
    gaps = {text for text in counts if is_gap(text)}
    dashes = DASHES.intersection(counts)
    if dashes:
        words = counts.keys() - gaps - dashes
        rare = sum(counts[dash] for dash in dashes) < _RARE * sum(counts.values())
        if rare and len(words) > 1 and not any(map(_TEST_RESULT.search, words)):
            gaps |= dashes
    return frozenset(gaps)


def merge_spellings(name: str, counts: Mapping[str, int]) -> tuple[dict[str, str], list[Note]]:
    """Labels that give an answer's rarer spellings the commonest one's name, unless case matters."""
    groups: defaultdict[str, list[str]] = defaultdict(list)
    meanings = answers(counts)
    for text in sorted(counts, key=lambda text: (_is_sign(text) and text.isalnum(), -counts[text], text)):
        groups[meanings[text]].append(text)
    genotypes = [text for text in counts if _GENOTYPE.fullmatch(text)]
    genetic = len(genotypes) == len(counts) or any(_is_mixed_case(text) for text in genotypes)
    labels: dict[str, str] = {}
    notes = []
    for key, spellings in groups.items():
        if len(spellings) == 1:
            continue
        values = {"column": name, "spellings": "\n".join(spellings)}
        alleles = len(groups) == 1 and all(map(_is_sign, spellings))
        if alleles or (genetic and _GENOTYPE.fullmatch(key)):
            notes.append(Note("levels_apart", values))
        else:
            labels |= dict.fromkeys(spellings[1:], spellings[0])
            notes.append(Note("levels_merged", values))
    return labels, notes


def _is_sign(text: str) -> bool:
    return len(text) == 1 and text.isascii()


def _is_mixed_case(text: str) -> bool:
    return not (text.islower() or text.isupper())
