"""Removes the tag that an earlier spam filter put into a subject, so that no model learns to copy it."""

import re

import numpy as np

from core.base.frozen import replace
from core.data.items import Message, Texts
from core.features.text.counting import measure

_WORDS = (
    r"(?:(?:suspected|possible|possibly|probable|probably|likely|potential|marked as)[ _-])?"
    r"(?:spam|junk|bulk|phish|phishing|uce)(?:[ _-](?:e?mail|message|suspected|detected|warning))?"
)
_SCORE = r"[\s:?!=]*(?:score[\s:=]*)?\(?[\d./%]*\)?"
_TAG = re.compile(rf"(?i:[\[{{<*+=#(]+\s*{_WORDS}{_SCORE}\s*[\]}}>*+=#)]+)\s*|^SPAM[:?]\s*")
"""Matches a spam filter's tag, such as ***SPAM***, [Suspected Spam], {Spam?} or [SPAM 7.5]."""


def without_filter_tags(texts: Texts) -> tuple[Texts, int]:
    """Strip tags such as [SPAM] from subjects and the starts of bodies. Also return how many had one."""
    cleaned = {
        row: clean
        for row, message in enumerate(texts.messages)
        if message and (clean := _without_tag(message)) is not message
    }
    if not cleaned:
        return texts, 0
    rows = np.fromiter(cleaned, np.intp)
    fresh = measure(list(cleaned.values()), texts.mail).with_table(texts.table.take(rows))
    return texts.overwritten(rows, fresh), len(rows)


def _without_tag(message: Message) -> Message:
    if _TAG.search(message.subject):
        return replace(message, subject=_TAG.sub("", message.subject).strip())
    if tag := _TAG.match(message.body):
        return replace(message, body=message.body[tag.end() :])
    return message
