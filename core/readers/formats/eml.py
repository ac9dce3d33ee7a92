"""One email's sender, recipients, subject and body. Other headers would give the label away."""

import codecs
import csv
import re
from typing import TYPE_CHECKING

from core.base.errors import InputError
from core.data.items import Message

if TYPE_CHECKING:
    from fast_mail_parser import PyLazyMail

_USUAL_HEADERS = {"from", "to", "subject", "date", "received", "message-id", "content-type"}
_BLOCKS = "br, p, div, li, tr, td, th, h1, h2, h3, h4, h5, h6, hr, table, blockquote, pre, center, option"
_CLOSING_TAG = re.compile(r"</(?:html|body|font|td|p|div|a)>", re.IGNORECASE)
_SITE = re.compile(r"https?://[^/\s>]+", re.IGNORECASE)
_BREAK = "\u2029"


def parse_message(raw: bytes) -> Message:
    """Raises InputError if the bytes are not an email."""
    mail = _parsed(raw)
    headers = {name.lower(): values for name, values in mail.headers.items()}
    if _USUAL_HEADERS.isdisjoint(headers):
        raise InputError("It is not an email: it has no From, To or Subject line.")
    body = "\n".join(mail.text_plain).strip() or "\n".join(map(html_text, mail.text_html))
    if mail.text_plain and len(_CLOSING_TAG.findall(body)) >= 3:  # bulk mail often sends HTML as plain text
        body = html_text(body)
    return Message(
        body.replace("\r\n", "\n").strip(),
        mail.subject.strip(),
        ", ".join(headers.get("from", ())[:1]),
        ", ".join([*headers.get("to", ()), *headers.get("cc", ())]),
    )


def gmail_labels(raw: bytes) -> tuple[str, ...]:
    """The labels that Google Takeout writes into a message's head."""
    head = re.split(rb"\n\r?\n", raw, maxsplit=1)[0]
    if b"x-gmail-labels" not in head.lower():
        return ()
    lists = [
        v
        for name, values in _parsed(head).headers.items()
        if name.lower() == "x-gmail-labels"
        for v in values
    ]
    rows = csv.reader((" ".join(labels.split()) for labels in lists), skipinitialspace=True)
    return tuple(label.strip() for row in rows for label in row if label.strip())


def html_text(html: str) -> str:
    """The words that a reader would see, with each link's site after its text, in angle brackets."""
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


def _parsed(raw: bytes) -> "PyLazyMail":
    from fast_mail_parser import ParseError, parse_email

    raw = raw.removeprefix(codecs.BOM_UTF8).lstrip()
    if b"\n" not in raw:  # the line ends of old Macs
        raw = raw.replace(b"\r", b"\n")
    if raw.startswith(b"From "):  # the line that divides an mbox
        raw = raw.partition(b"\n")[2]
    try:
        return parse_email(raw, mode="lazy")
    except ParseError as error:
        raise InputError(f"It cannot be read as an email: {error}.") from None
