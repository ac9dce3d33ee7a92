"""Parses an email's sender, recipients, subject and body. Other headers would give the label away."""

import codecs
import csv
import email.message
import email.policy
import re
from collections.abc import Iterator
from encodings import normalize_encoding
from encodings.aliases import aliases

import webencodings

from core.base.errors import InputError
from core.data.items import Message
from core.readers.formats.encoding import decode, detect

_USUAL_HEADERS = {"from", "to", "subject", "date", "received", "message-id", "content-type"}
_BLOCKS = (
    "br, p, div, li, tr, td, th, h1, h2, h3, h4, h5, h6, hr, table, blockquote, pre, center, option, dt, dd, "
    "section, article, aside, header, footer, main, nav, address, figure, figcaption, caption, summary"
)
_CLOSING_TAG = re.compile(r"</(?:html|body|font|td|p|div|a)>", re.IGNORECASE)
_SITE = re.compile(r"https?://[^/\s>]+", re.IGNORECASE)
_BREAK = "\u2029"
_FIELD = re.compile(rb"([!-9;-~]+)[ \t]*:")
_WORD_CHARSET = re.compile(r"(?<==\?)[^?*\s]+(?=(?:\*[^?]*)?\?[BbQq]\?)")
_TRANSFER = "Content-Transfer-Encoding"
_MOZILLA_DELETED = 0x8


class Email:
    """A message as Python's `email` package parses it. Bytes that are no email raise InputError."""

    def __init__(self, raw: bytes) -> None:
        try:
            self._root = email.message_from_bytes(
                _with_valid_head(raw.removeprefix(codecs.BOM_UTF8).lstrip())
            )
        except RecursionError:
            raise InputError("It cannot be read as an email: its parts are nested too deeply.") from None

    def message(self) -> Message:
        if _USUAL_HEADERS.isdisjoint(map(str.lower, self._root)):
            raise InputError("It is not an email: it has no From, To or Subject line.")
        return Message(
            "\n".join(_texts(self._root)).strip(),
            "".join(self._header("subject")[:1]),
            "".join(self._header("from")[:1]),
            ", ".join([*self._header("to"), *self._header("cc")]),
        )

    @property
    def gmail_labels(self) -> tuple[str, ...]:
        rows = csv.reader(
            (" ".join(line.split()) for line in self._header("x-gmail-labels")), skipinitialspace=True
        )
        return tuple(label.strip() for row in rows for label in row if label.strip())

    @property
    def is_deleted(self) -> bool:
        """Whether Thunderbird has flagged the message as deleted, pending compaction of its folder."""
        status = "".join(self._header("x-mozilla-status")[:1])
        return bool(re.fullmatch("[0-9a-fA-F]{4}", status) and int(status, 16) & _MOZILLA_DELETED)

    def _header(self, name: str) -> list[str]:
        return [_header_text(value) for own, value in self._root.raw_items() if own.lower() == name]


def parse_message(raw: bytes) -> Message:
    return Email(raw).message()


def _with_valid_head(raw: bytes) -> bytes:
    """Repair malformed header lines, which the parser would take for the start of the body."""
    lines = re.split(rb"\n\r?\n|\r\r", raw, maxsplit=1)[0].splitlines(keepends=True)
    # A typed message may lack the blank line before its body, so what follows the last header is left alone.
    end = 0
    for position, line in enumerate(lines, 1):
        name = field[1].decode().lower() if (field := _FIELD.match(line)) else ""
        if name in _USUAL_HEADERS or name == "cc" or "-" in name:
            end = max(
                end, len(lines) if name.startswith("x-spam") else position + line.rstrip().endswith(b";")
            )
    mended: list[bytes] = []
    for line in lines[:end]:
        if field := _FIELD.match(line):
            mended.append(field[1] + b":" + line[field.end() :])
        elif mended and (line[:1].isspace() or mended[-1].rstrip().endswith(b";")):
            mended.append(b" " + line)
    return b"".join(mended) + raw[sum(map(len, lines[:end])) :]


def _header_text(value: str) -> str:
    text = _decoded(re.sub(r"[\r\n]+\s*", " ", value).encode("ascii", "surrogateescape"))
    if "=?" in text:
        # The standard parser takes quadratic time over a long run of encoded words.
        words = _WORD_CHARSET.sub(lambda label: _codec(label[0]) or "utf-8", text[:20_000])
        text = str(email.policy.default.header_factory("subject", words))
    return text.strip()


def html_text(html: str) -> str:
    """Extract the visible text of HTML, with each link's site after its text, in angle brackets."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(html)
    page.strip_tags(["script", "style", "title"])
    for link in page.css("a[href]"):
        target = (link.attributes["href"] or "").strip()
        if (site := _SITE.match(target)) and target != link.text().strip():
            link.insert_after(f" <{site[0]}> ")
    for block in page.css(_BLOCKS):
        block.insert_before(_BREAK)
        block.insert_after(_BREAK)
    lines = (" ".join(line.split()) for line in (page.body.text() if page.body else "").split(_BREAK))
    return "\n".join(filter(None, lines))


def _texts(part: email.message.Message) -> Iterator[str]:
    """Yield the text of each MIME part that a mail program would show, preferring plain text to HTML."""
    payload = part.get_payload()
    if part.get_content_disposition() == "attachment":
        return
    if isinstance(payload, list):
        children = [child for child in payload if isinstance(child, email.message.Message)]
        if part.get_content_subtype() == "alternative":
            children.sort(key=lambda child: child.get_content_type() != "text/plain")
            yield next(filter(str.strip, ("\n".join(_texts(child)) for child in children)), "")
        else:
            yield from (text for child in children for text in _texts(child) if text.strip())
    elif part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart":
        # The parser knows a transfer encoding only if no space, quote or comment stands beside its name.
        if transfer := re.search(r"[\w-]+", re.sub(r"\(.*?\)", "", str(part.get(_TRANSFER, "")))):
            part.replace_header(_TRANSFER, transfer[0])
        data = part.get_payload(decode=True)
        assert isinstance(data, bytes)
        text = _decoded(data, part.get_content_charset("").partition("(")[0].strip())
        if str(part.get_param("format")).lower() == "flowed":
            text = _unflowed(text, str(part.get_param("delsp")).lower() == "yes")
        # Bulk mail often sends HTML as plain text.
        yield (
            html_text(text)
            if part.get_content_subtype() == "html" or len(_CLOSING_TAG.findall(text)) >= 3
            else text
        )


def _unflowed(text: str, delete_space: bool) -> str:
    """Unwrap format=flowed text (RFC 3676), joining each line that ends in a space to the next."""
    pieces, open_quote = list[str](), None
    for line in text.split("\n"):
        quote = line[: len(line) - len(line.lstrip(">"))]
        words = line[len(quote) :].removeprefix(" ")
        joins = quote == open_quote and words != "-- "
        open_quote = quote if words.endswith(" ") and words != "-- " else None
        piece = words if joins else "\n" + (line if quote else words)
        pieces.append(piece[:-1] if delete_space and open_quote is not None else piece)
    return "".join(pieces)[1:]


def _codec(label: str) -> str | None:
    """The Python codec for a charset label, as browsers read it: “iso-8859-1” means Windows-1252."""
    known = webencodings.lookup(label)
    # Browsers refuse UTF-7 and others that only mail uses.
    if known is None or known.name in ("replacement", "x-user-defined"):
        name = normalize_encoding(label.lower())
        return name if name in aliases.values() else aliases.get(name)
    if label.lower() in ("us-ascii", "ascii"):  # the default of programs that do not know what they send
        return None
    return {"gbk": "gb18030", "utf-16le": "utf-16"}.get(known.name, str(known.codec_info.name))


def _decoded(data: bytes, label: str = "") -> str:
    """Decode bytes by their charset label, detecting the encoding if the label is absent or unknown."""
    return decode(data, _codec(label) or ("ascii" if data.isascii() else detect(data, "cp1252")), "replace")
