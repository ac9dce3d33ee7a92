"""Renders subscripts and superscripts in formulas, and the small subset of Markdown in lessons' notes.

`_` and `^` lower and raise the next character or {group}. All other markup in a note stays text, so that it
can neither link nor load anything.
"""

import html
import re

from core.base.bidi import escaped, inert

_SCRIPT = re.compile(r"([_^])(?:\{([^}]+)\}|(&\w+;|.))")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("-−0123456789T", "⁻⁻⁰¹²³⁴⁵⁶⁷⁸⁹ᵀ")
_HEADING = re.compile(r"(#{1,3}) +(?=\S)")
_BULLET = re.compile(r"[-*] +(?=\S)")
# The marks are narrow on purpose, so that y*, 2*3*4 and file_name stay as they were typed.
_MARK = re.compile(
    r"\\(?P<literal>[\\*_^#-])"
    r"|(?<![\w*])\*\*(?P<b>[^\s*](?:.{0,500}?[^\s\\])??)\*\*(?![\w*])"
    r"|(?<![\w*])\*(?P<i>[^\s*](?:[^*]{0,500}?[^\s*\\])??)\*(?![\w*])"
    r"|_\{(?P<sub>[^{}]{1,80})\}"
    r"|(?<=\b[^\W\d_])_(?P<short_sub>\d+|[^\W_])\b"
    r"|\^\{(?P<sup>[^{}]{1,80})\}"
    r"|(?<=[\w)\]|])\^(?P<short_sup>[-−]?\d+|[^\W_]\b)"
)
HELP = "# Heading, *italic*, **bold**, x_1 or x_{ij}, e^2 or e^{−z}, and - for a list."


def plain_text(formula: str) -> str:
    """Write a formula in Unicode. A subscript that is not a number goes in brackets.

    >>> plain_text("h_{12} = W^1 w_{y*} H^{−1}")
    'h₁₂ = W¹ w[y*] H⁻¹'
    """

    def script(match: re.Match[str]) -> str:
        text = match[2] or match[3]
        if match[1] == "^":
            return match[0] if text.strip("-−0123456789T") else text.translate(_SUPERSCRIPTS)
        return text.translate(_SUBSCRIPTS) if text.isdecimal() else f"[{text}]"

    return _SCRIPT.sub(script, formula)


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def formula_html(formula: str) -> str:
    def script(match: re.Match[str]) -> str:
        tag = "sub" if match[1] == "_" else "sup"
        return f"<{tag}>{match[2] or match[3]}</{tag}>"

    return _SCRIPT.sub(script, html.escape(formula, quote=False))


def as_html(note: str) -> str:
    """Convert a note's markup to HTML, with one heading, paragraph or list item per non-blank line."""
    blocks = []
    for line in filter(None, map(str.strip, note.splitlines())):
        if found := _HEADING.match(line):
            tag = f"h{len(found[1]) + 1}"
            blocks.append(f"<{tag}>{_inline(line[found.end() :])}</{tag}>")
        elif found := _BULLET.match(line):
            blocks.append(f"<ul><li>{_inline(line[found.end() :])}</li></ul>")
        else:
            blocks.append(f"<p>{_inline(line)}</p>")
    return "".join(blocks).replace("</ul><ul>", "")


def first_line(note: str) -> str:
    """A note's first non-blank line without its markup, for use as its title."""
    line = next(filter(None, map(str.strip, note.splitlines())), "")
    line = line[found.end() :] if (found := _HEADING.match(line)) else line
    return inert(_MARK.sub(lambda mark: mark[mark.lastgroup or 0], line[:500]))


def _inline(text: str) -> str:
    parts, done = [], 0
    for mark in _MARK.finditer(text):
        kind = mark.lastgroup or ""
        tag = kind.removeprefix("short_")
        inner = mark[kind] if kind == "literal" else f"<{tag}>{_inline(mark[kind])}</{tag}>"
        parts += [escaped(text[done : mark.start()]), inner]
        done = mark.end()
    return "".join([*parts, escaped(text[done:])])
