import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.items import Message
from core.features.text.counting import measure
from core.features.text.cues import CUES, Cues, cue_values

NAMES = [cue.name for cue in CUES]


def value(name, message):
    return cue_values(measure([message], mail=True))[0, NAMES.index(name)]


@pytest.mark.parametrize(
    ("name", "body", "found"),
    [
        ("count of FREE", "FREE, free, FREEDOM, CAREFREE and FREE!", ["FREE", "FREE"]),
        (
            "money amounts",
            "$1,000.50, 20 € or 3 million dollars; $ sign",
            ["$1,000.50", "20 €", "3 million dollars"],
        ),
        ("money amounts", "$5 dollars and 7EUR, but no euros", ["$5", "7EUR"]),
        (
            "number of links",
            "HTTPS://a.example/x (http://www.b.example) www.c.example",
            ["HTTPS://a.example/x", "http://www.b.example", "www.c.example"],
        ),
        ("suspicious links", "http://192.0.2.1/a http://3com.example", ["http://192.0.2.1/a"]),
        ("suspicious links", "http://bank.example@192.0.2.1", ["http://bank.example@192.0.2.1"]),
        (
            "suspicious links",
            "at bank.example <https://evil.example/x>",
            ["bank.example <https://evil.example/x"],
        ),
        ("suspicious links", "[bank.example](https://evil.example)", ["[bank.example](https://evil.example"]),
        ("suspicious links", "www.example.com <https://my.example.com> here <https://b.example>", []),
        ("disguised spellings", "v1agra, ca$h, M0NEY and fr33!", ["v1agra", "ca$h", "M0NEY", "fr33"]),
        ("disguised spellings", "mp3s 1st win32 Shop4Less me@example.com http://a.example/x1yz", []),
    ],
)
def test_counted_cues_and_their_places(name, body, found):
    places = CUES[NAMES.index(name)].places(Message(body))
    assert sorted(body[start:stop] for _, start, stop in places) == sorted(found)
    assert value(name, Message(body)) == len(found)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.sampled_from(["FREE", "$", "5", "usd", " ", "\n", "v1agra", "http://", "1.2", "a.org", "<", "🎉"])
    )
)
def test_a_count_is_the_number_of_its_places(pieces):
    message = Message("".join(pieces))
    for cue in (CUES[0], *CUES[2:6]):
        assert value(cue.name, message) == len(cue.places(message)), cue.name


@pytest.mark.parametrize(
    ("name", "message", "expected"),
    [
        ("share of capitals", Message("ÉTé 12!", "a"), 0.5),
        ("share of capitals", Message("123"), 0),
        ("subject in capitals", Message("", "ACT NOW 2!"), 1),
        ("subject in capitals", Message("", "Re: ACT"), 0),
        (
            "number of recipients",
            Message("", recipients='"B, A" <a@example.com>; b@example.com, A@example.com'),
            2,
        ),
        ("greeted by name", Message("Dear Professor,", recipients="Professor <p@example.com>"), 1),
        ("greeted by name", Message("Editor, thanks", recipients="editor@example.com"), 1),
        ("greeted by name", Message("Dear friend,", recipients="editor@example.com"), 0),
        ("greeted by name", Message("Dear editor@example.com,", recipients="editor@example.com"), 0),
    ],
)
def test_other_cues(name, message, expected):
    assert value(name, message) == expected


def sent_by(*senders, **options):
    return measure([Message("hi", sender=sender) for sender in senders], mail=True, **options)


def test_a_training_message_does_not_make_its_own_sender_known():
    train = sent_by(
        "once@example.com", "Twice <twice@example.com>", "TWICE@example.com", "", "", "listed@example.com"
    )
    group = Cues.fit(train, {"known-senders": ["Listed@example.com"]})
    assert group.transform_training(train).toarray()[:, -1].tolist() == [0, 1, 1, 0, 0, 1]
    assert group.transform(sent_by("once@example.com", "new@example.com", "")).toarray()[:, -1].tolist() == [
        1,
        0,
        0,
    ]
    assert group.transform(sent_by("new@example.com", sender_known=True)).toarray()[0, -1] == 1
    assert b"example" not in msgspec.json.encode(group)


def test_plain_texts_have_no_header_cues():
    names = Cues.fit(measure([Message("hi")]), {}).schema().names
    assert "money amounts" in names
    assert "sender known" not in names
