"""Sanitises users' text for output, so that it cannot reorder the text around it or control a terminal."""

import html
import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_OVERRIDES = re.compile("[\r\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# These are the blocks of Hebrew, Arabic and the other scripts that are written from right to left.
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefe\U00010800-\U00010fff\U0001e800-\U0001efff]"
# A phrase may hold digits, punctuation and single spaces, but no sign that our own formulas use.
_PHRASE = re.compile(f"{_LETTER}(?:(?:[-\\d.,!?'_\u200c\u200d]| (?! )){{0,24}}{_LETTER})*")


def inert(text: str) -> str:
    """Remove direction overrides and carriage returns, and replace other control characters with “�”."""
    return text if text.isprintable() else _CONTROLS.sub("�", _OVERRIDES.sub("", text))


def isolated(text: str) -> str:
    """Make text `inert`, and wrap right-to-left phrases in Unicode isolates so that numbers keep order."""
    text = inert(text)
    return text if text.isascii() else _PHRASE.sub("\u2068\\g<0>\u2069", text)


def escaped(text: str) -> str:
    """Sanitise and escape text for HTML, SVG or Qt's rich text."""
    return html.escape(isolated(text))
