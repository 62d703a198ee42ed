"""The plain words for one answer, such as Y, yes and 是."""

import re
import unicodedata
from collections.abc import Collection

from regdesk.data.cells import DASHES

# Each pair's two answers. After the semicolon stand signs that could mean other things, as N can mean north.
_PAIRS = (
    ("yes|true|是|有;y|t|√|✓|1", "no|false|否|无|無|没有|沒有;n|f|×|0"),
    ("dead|died|death|deceased|expired|死亡|已死亡;死", "alive|living|survived|surviving|存活|生存|健在;活"),
    ("positive|pos|阳性|陽性;+|阳|陽", "negative|neg|阴性|陰性;-|阴|陰"),
    ("male|男|男性;m|man", "female|女|女性;f|woman"),
)
_WORDS = [
    {word: re.split("[|;]", each)[0] for each in pair for word in re.split("[|;]", each)} for pair in _PAIRS
]
_PLAIN = {
    word: each.split("|")[0] for pair in _PAIRS for each in pair for word in each.split(";")[0].split("|")
}
_UNKNOWN = re.compile(r"unknown|unk|u|\?|-|not known|other|不[详詳]|未知|不清楚|其[他它]")
_OTHER_WORD = re.compile(r".*([a-z].|.[a-z]|[\u4e00-\u9fff]).*")
_MOST_OTHER_WORDS = 3
_FULL_STOP = re.compile(r"(?<=[^\W\d])[.。]$")


def spelling(text: str) -> str:
    """The same for texts that differ in case, in width or by a full stop after a word."""
    return _FULL_STOP.sub("", "-" if text in DASHES else unicodedata.normalize("NFKC", text).casefold())


def answers(texts: Collection[str]) -> dict[str, str]:
    """What each text says, in one word for each answer."""
    spelled = {text: spelling(text) for text in texts}
    words = _meanings({word for word in spelled.values() if not _UNKNOWN.fullmatch(word)})
    return {text: words.get(word, word) for text, word in spelled.items()}


def _meanings(known: set[str]) -> dict[str, str]:
    """A sign counts where all are answers. Beside a few other words, it joins only an answer spelled out."""
    if whole := next((words for words in _WORDS if known <= words.keys()), None):
        return whole
    spelled_out = {_PLAIN[word] for word in known & _PLAIN.keys()}
    for words in _WORDS:
        others = known - words.keys()
        few = len(others) <= _MOST_OTHER_WORDS and all(map(_OTHER_WORD.fullmatch, others))
        if few and spelled_out and spelled_out <= words.keys():
            return {word: answer for word, answer in words.items() if answer in spelled_out}
    return _PLAIN


def are_synonyms(first: str, second: str) -> bool:
    return len(set(answers([first, second]).values())) == 1
