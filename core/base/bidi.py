"""Keeps users' text from reordering, or steering, the text around it. Every output passes through here."""

import html
import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_OVERRIDES = re.compile("[\r\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# These are the blocks of Hebrew, Arabic and the other scripts that are written from right to left.
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefe\U00010800-\U00010fff\U0001e800-\U0001efff]"
# A phrase may hold digits, punctuation and single spaces, but no sign that our own formulas use.
_PHRASE = re.compile(f"{_LETTER}(?:(?:[-\\d.,!?'_\u200c\u200d]| (?! )){{0,24}}{_LETTER})*")


def inert(text: str) -> str:
    """Without direction overrides or carriage returns, and with a mark in place of each control character."""
    return text if text.isprintable() else _CONTROLS.sub("�", _OVERRIDES.sub("", text))


def isolated(text: str) -> str:
    """Inert, and with each right-to-left phrase fenced in, so that the numbers beside it keep their order."""
    text = inert(text)
    return text if text.isascii() else _PHRASE.sub("\u2068\\g<0>\u2069", text)


def escaped(text: str) -> str:
    """For HTML, SVG or Qt's rich text."""
    return html.escape(isolated(text))
