import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.frozen import replace
from core.data.items import Message
from core.data.tokenisers import FIRST, LATEST, letter_pairs, places, tokens, words
from core.features.text.counting import measure

FAMILY = "👨\u200d👩\u200d👧"
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
AWKWARD = "aI1#$! \n’İıßΣéﬁ½ｗ！Ⓜ™好吃ｶﾞน้ำא🎉👍🏽🇫🇷\u0301\u00ad\u200b\u200d\ufe0f\u20e3\ud800"
seeded = settings(derandomize=True, max_examples=300, deadline=None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Win $5, NOW!!", "win $ 5 now ! !"),
        ("a_b it's x-1", "a b it s x 1"),
        ("it’s “so”—€5", "it s so 5"),
        ("caf\u00e9 cafe\u0301 CAFÉ", "café café café"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
        ("שלום, עולם", "שלום עולם"),
        ("안녕 세상", "안녕 세상"),
        ("a\u00a0b\u2028c\x00d\ud800é", "a b c d é"),
    ],
)
def test_what_both_tokenisers_agree_on(text, expected):
    assert tokens(text, FIRST) == tokens(text, LATEST) == expected.split()


@pytest.mark.parametrize(
    ("text", "first", "latest"),
    [
        ("ｆｒｅｅ ﬁne 𝐟𝐫𝐞𝐞 ⓕⓡⓔⓔ", "ｆｒｅｅ ﬁne 𝐟𝐫𝐞𝐞", "free fine free free"),
        ("won\u00adder fr\u200bee \ufeffa\u200e", "won der fr ee a", "wonder free a"),
        ("Straße STRASSE λόγος", "straße strasse λόγος", "strasse strasse λόγοσ"),
        ("İyi ILIK ılık", "i\u0307yi ilik ılık", "iyi ilik ilik"),
        ("＄５！", "５", "$ 5 !"),
        ("hi🎉🎉there ❤️ ❤", "hi there", "hi 🎉 🎉 there ❤ ❤"),
        (f"{FAMILY}👍🏽🇫🇷🇩🇪{SCOTLAND}", "", f"{FAMILY} 👍🏽 🇫🇷 🇩🇪 {SCOTLAND}"),
        ("no1️⃣2️⃣ #️⃣ # Ⓜ️ Ⓜe", "no1 2 e", "no 1\u20e3 2\u20e3 #\u20e3 Ⓜ me"),
        ("很好吃，好", "很好吃 好", "很 好 吃 好 很好 好吃"),
        ("新iPhone15だよ", "新iphone15だよ", "新 iphone15 だ よ だよ"),
        ("ｶﾞｰ ガー", "ｶﾞｰ ガー", "ガ ー ガ ー ガー ガー"),
        ("ดีมาก", "ดีมาก", "ดี ม า ก ดีม มา าก"),
    ],
)
def test_where_the_tokenisers_differ(text, first, latest):
    assert (tokens(text, FIRST), tokens(text, LATEST)) == (first.split(), latest.split())


@seeded
@given(st.text(st.characters(max_codepoint=127)))
def test_ascii_is_cut_alike_even_beside_other_scripts(text):
    expected = re.findall(r"[a-z0-9]+|[$!]", text.lower())
    assert tokens(text, FIRST) == tokens(text, LATEST) == expected
    assert tokens(f"{text} é", LATEST) == [*expected, "é"]


def test_every_latin_greek_and_cyrillic_letter_meets_its_other_forms():
    for letter in filter(
        str.isalpha, map(chr, [*range(0x2B0), *range(0x386, 0x530), *range(0x1E00, 0x1FBD)])
    ):
        forms = (letter.upper(), letter.lower(), unicodedata.normalize("NFD", letter))
        if all(form[0].isalpha() for form in forms):
            assert [words(form, LATEST) for form in forms] == [words(letter, LATEST)] * 3, letter


@seeded
@given(st.text() | st.text(AWKWARD), st.sampled_from([FIRST, LATEST]))
def test_each_place_holds_its_token_as_typed(text, tokeniser):
    starts, stops = places(text, tokeniser)
    found = words(text, tokeniser)
    assert [words(text[a:b], tokeniser) for a, b in zip(starts, stops, strict=True)] == [[w] for w in found]
    assert all(word and " " not in word for word in found)
    assert all(stop <= start for stop, start in zip(stops, starts[1:], strict=False))
    for pair, start, stop in letter_pairs(text, tokeniser):
        i = starts.index(start)
        assert (pair, stops[i], stop) == (found[i] + found[i + 1], starts[i + 1], stops[i + 1])


MIXED = [Message("plain text"), Message("好吃 ﬁne", "Straße 🎉"), Message(""), Message("fine 👍")]


def bags(texts):
    return [texts.bag(row) for row in range(len(texts))]


@pytest.mark.parametrize(("one", "other"), [(FIRST, LATEST), (LATEST, FIRST)])
def test_recounting_and_joining_equal_counting_afresh(one, other):
    own, foreign = measure(MIXED, tokeniser=one), measure(MIXED, tokeniser=other)
    assert bags(own) != bags(foreign)
    assert (bags(foreign.recounted(one)), foreign.recounted(one).tokeniser) == (bags(own), one)
    assert (bags(own.joined(foreign)), own.joined(foreign).tokeniser) == (bags(own) * 2, one)
    assert bags(foreign.take(np.array([0])).recounted(one)) == bags(own)[:1]


def test_a_message_without_its_text_is_recounted_from_its_words():
    counted = replace(
        measure([Message("ﬁne ﬁne fine 好吃"), Message("a")], tokeniser=FIRST), messages=(None, None)
    )
    assert bags(counted.recounted(LATEST)) == [{"fine": 3, "好": 1, "吃": 1, "好吃": 1}, {"a": 1}]
    assert counted.recounted(LATEST).messages == (None, None)


def test_a_word_with_vowel_marks_is_the_word_without_them_except_to_an_earlier_model():
    marked, bare = "مُدَرِّس שָׁלוֹם", "مدرس שלום"
    assert tokens(marked, LATEST) == bare.split()
    assert set(tokens(marked, 2)).isdisjoint(bare.split())
