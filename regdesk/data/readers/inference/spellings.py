"""Which spellings in a column of words are one level, and which words mean a gap."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from regdesk.data.answers import answers
from regdesk.data.cells import DASHES, is_gap
from regdesk.data.dataset import Column
from regdesk.data.source import Note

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


def levels_joined(column: Column, texts: Collection[str]) -> dict[str, str]:
    """The level that each text new to the column joins, as yes joins Y. Levels kept apart take in none."""
    if (
        not texts
        or max(len(texts), len(column.texts)) > MOST_LEVELS
        or len(column.factor.levels) > MOST_LEVELS
    ):
        return {}
    known = {text: column.labels.get(text, text) for text in column.texts if text not in column.missing_codes}
    known |= {level: level for level in column.factor.levels}
    usual, _notes = merge_spellings(column.name, dict.fromkeys(texts, 0) | dict.fromkeys(known, 1))
    levels: defaultdict[str, set[str]] = defaultdict(set)
    for text, level in known.items():
        levels[usual.get(text, text)].add(level)
    keys = {text: usual.get(text, text) for text in texts if text not in known}
    found = {text: levels.get(key, {key}) for text, key in keys.items()}
    return {text: min(names) for text, names in found.items() if len(names) == 1 and text not in names}


def _is_sign(text: str) -> bool:
    return len(text) == 1 and text.isascii()


def _is_mixed_case(text: str) -> bool:
    return not (text.islower() or text.isupper())
