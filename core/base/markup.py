"""The few marks that a note may use. All else stays text, so a note can neither link nor load anything."""

import re

from core.base.bidi import escaped, inert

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


def as_html(note: str) -> str:
    """Gives one heading, paragraph or list item for each line that is not blank."""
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
    """Gives the line that names a note in a list, without its marks."""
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
