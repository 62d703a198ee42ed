"""Bytes become text."""

import locale
import os

import chardet

from regdesk.errors import InputError
from regdesk.i18n import _, current_language

_NAMES = {
    "ascii": "ASCII",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "gb18030": "GBK (GB18030)",
    "cp950": "Big5",
    "cp1252": "Windows-1252",
}


def detect_encoding(raw: bytes) -> str | None:
    """None if the bytes are not text."""
    pages = _code_pages()
    found = chardet.detect(
        raw,
        include_encodings=["ascii", "utf-8", "utf-8-sig", "utf-16", *pages],
        no_match_encoding=pages[0],
        max_bytes=len(raw) + 1,
        compat_names=False,
    )["encoding"]
    # ASCII is UTF-8 too, which still reads the file once it has gained other letters.
    return "utf-8" if found == "ascii" else found


def _code_pages() -> list[str]:
    """A word or two cannot tell code pages apart, so a Chinese user gets only the one their Excel writes."""
    system = (os.environ.get("LC_ALL") or os.environ.get("LANG", ""))[:5]
    if system in ("zh_TW", "zh_HK", "zh_MO") or locale.getencoding() == "cp950":
        return ["cp950"]
    if system.startswith("zh") or locale.getencoding() == "cp936" or current_language() == "zh_CN":
        return ["gb18030"]
    return ["cp1252", "gb18030"]


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except LookupError as error:
        message = _("There is no text encoding called {encoding}. Try utf-8, gbk, big5 or cp1252.")
        raise InputError(message.format(encoding=encoding), field="encoding") from error


def undecodable(encoding: str) -> InputError:
    message = _("It is not {encoding} text. Choose another encoding.")
    return InputError(message.format(encoding=encoding_name(encoding)), field="encoding")


def encoding_name(encoding: str) -> str:
    """The name by which users know it."""
    return _NAMES.get(encoding.lower(), encoding)
