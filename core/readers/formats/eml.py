"""One email's sender, recipients, subject and body. Other headers would give the label away."""

import codecs
import csv
import email.message
import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress

from core.base.errors import InputError
from core.data.items import Message
from core.readers.formats.encoding import decode

_USUAL_HEADERS = {"from", "to", "subject", "date", "received", "message-id", "content-type"}
_BLOCKS = (
    "br, p, div, li, tr, td, th, h1, h2, h3, h4, h5, h6, hr, table, blockquote, pre, center, option, dt, dd, "
    "section, article, aside, header, footer, main, nav, address, figure, figcaption, caption, summary"
)
_CLOSING_TAG = re.compile(r"</(?:html|body|font|td|p|div|a)>", re.IGNORECASE)
_SITE = re.compile(r"https?://[^/\s>]+", re.IGNORECASE)
_BREAK = "\u2029"
# Mail programs name a small character set and write its Windows superset.
_SUPERSETS = {"iso-8859-1": "cp1252", "iso-8859-9": "cp1254", "gb2312": "gb18030", "gbk": "gb18030"}
_SUPERSETS |= {"shift_jis": "cp932", "euc-kr": "cp949", "ks_c_5601-1987": "cp949", "us-ascii": ""}
_MOZILLA_DELETED = 0x8


class Email:
    """A message as Python's `email` package parses it. Bytes that are no email raise InputError."""

    def __init__(self, raw: bytes) -> None:
        try:
            self._root = email.message_from_bytes(raw.removeprefix(codecs.BOM_UTF8).lstrip())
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
        """Google Takeout writes a message's labels into its head."""
        rows = csv.reader(
            (" ".join(line.split()) for line in self._header("x-gmail-labels")), skipinitialspace=True
        )
        return tuple(label.strip() for row in rows for label in row if label.strip())

    @property
    def is_deleted(self) -> bool:
        """Thunderbird only marks a message that is deleted or moved, until the folder is compacted."""
        status = "".join(self._header("x-mozilla-status")[:1])
        return bool(re.fullmatch("[0-9a-fA-F]{4}", status) and int(status, 16) & _MOZILLA_DELETED)

    def _header(self, name: str) -> list[str]:
        values = (value for own, value in self._root.raw_items() if own.lower() == name)
        unfolded = (re.sub(r"[\r\n]+\s*", " ", value).encode("ascii", "surrogateescape") for value in values)
        texts = (_decoded(value, "") for value in unfolded)
        # The standard parser takes quadratic time over a long run of encoded words.
        return [
            str(email.policy.default.header_factory("subject", t[:20_000]) if "=?" in t else t).strip()
            for t in texts
        ]


def parse_message(raw: bytes) -> Message:
    return Email(raw).message()


def html_text(html: str) -> str:
    """Returns the words that a reader would see, with each link's site after its text, in angle brackets."""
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
    """Yields the text that a mail program would show. Of alternatives, plain text is preferred."""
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
        data = part.get_payload(decode=True)
        assert isinstance(data, bytes)
        text = _decoded(data, part.get_content_charset("").partition("(")[0].strip())
        if str(part.get_param("format")).lower() == "flowed":  # a space at a line's end says that it goes on
            text = re.sub(
                r"(?<!^--) \n", "" if str(part.get_param("delsp")).lower() == "yes" else " ", text, flags=re.M
            )
        # Bulk mail often sends HTML as plain text.
        yield (
            html_text(text)
            if part.get_content_subtype() == "html" or len(_CLOSING_TAG.findall(text)) >= 3
            else text
        )


def _decoded(data: bytes, charset: str) -> str:
    """A character set that is undeclared or unknown is detected."""
    for encoding in (_SUPERSETS.get(charset, charset) or ("ascii" if data.isascii() else None), None):
        with suppress(ValueError):
            return decode(data, encoding, "replace")
    return decode(data, "cp1252", "replace")
