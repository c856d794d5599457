"""Bytes to text, in the encodings that spreadsheets and Windows editors save."""

from __future__ import annotations

import codecs
import re
import unicodedata

from ...core.errors import WodmagicError

_MARKS = (codecs.BOM_UTF32_LE, "utf-32"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16")
_WORKBOOKS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def decoded(name: str, data: bytes) -> str:
    if data.startswith(_WORKBOOKS):
        raise WodmagicError(f'"{name}" is a workbook, not text. Save the sheet as CSV and load that.')
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = "\0"
    text = text.rstrip("\x1a")
    if "\0" in text:
        raise WodmagicError(f'"{name}" is not text in UTF-8, UTF-16, Windows-1251 or -1252. Save it as CSV UTF-8.')
    return unicodedata.normalize("NFC", text.replace("\ufeff", ""))


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if b"\0" in data[:200]:
        return "utf-16-le" if data[1:200:2].count(0) > data[:200:2].count(0) else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        # A Cyrillic word is all high bytes; an accented letter stands among plain ones.
        words = re.findall(rb"[A-Za-z\xc0-\xff\xa8\xb8]{2,}", data)
        cyrillic = sum(min(word) > 127 for word in words)
        return "cp1251" if cyrillic > sum(min(word) < 128 < max(word) for word in words) else "cp1252"
    return "utf-8"
