"""The datasets that come with the application.

The bundled mail goes on projectors, so each of its explicit words is renamed, as in “masked12”.
A mask is itself a word, and each word has its own, so every count stays as it was.
"""

import codecs
import csv
import zipfile
from importlib.resources import files

import numpy as np

from core.base import archive
from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.items import Message, Texts
from core.data.items.texts import tally
from core.data.tokenisers import tokens

TITLES = {
    "iris": "Iris flowers",
    "penguins": "Palmer penguins",
    "votes": "Congressional votes",
    "mnist": "MNIST digits",
    "handwriting": "Handwriting",
    "spam": "SpamAssassin",
    "mail": "Mail, old and new",
}
_TODAY_CREDIT = "The messages of today are model-written and model-labelled, and their senders are invented."
# The words are in ROT13, and a new one goes at the end, since saved files hold their numbers.
_EXPLICIT = """
    frk frkhny frkl frkhnyyl frkrf frknubyvpf cbea cbeab serrcbeafrpergf kkk kkkzngpu shpx shpxvat fuvg
    fuvgr fuvggl ohyyfuvg ubefrfuvg penc penccl penccre nff nffubyrf nefr fznegnff nfforarsvgf cravf
    cravyr rerpgvba rerpgvbaf rerpg rerpgvyr phz rwnphyngvba betnfz betnfzf pyvznk pyvznkrf sbercynl
    vagrepbhefr nebhfrq yvovqb oernfg oernfgf oernfgrq obbo obbof gvgf chffl pbpx pbpxf qvpx qvpxurnq
    qvpxurnqf ubeal fyhgf nzrevpnagrrafyhgf juber gbzjuber cebfgvghgr cebfgvghgvba rebgvp uneqpber anxrq
    ahqr xvaxl nany vaprfg encr encrq fzhg cvff cvffrq cvffvat ovgpu onfgneq onfgneqf jnaxre ergneqrq
    ivnten vzcbgrapr vzcbgrapl ncuebqvfvn ncuebqvfvnp cynlobl
"""
MASKS = {word: f"masked{n}" for n, word in enumerate(codecs.decode(_EXPLICIT, "rot13").split(), 1)}


def load_bundled(name: str) -> Dataset:
    if name == "spam":
        return _masked(load_unmasked(name))
    if name == "mail":
        return _masked(_with_mail_of_today(load_unmasked("spam")))
    if name != "handwriting":
        return load_unmasked(name)
    scanned, redrawn = load_unmasked("mnist"), load_unmasked("pen-digits")
    return replace(scanned.joined(redrawn), name=TITLES[name], credit=f"{scanned.credit}\n\n{redrawn.credit}")


def mail_of_today() -> dict[Message, str]:
    """The model-written messages that `mail` adds to `spam`, each with its class."""
    with (files("resources") / "datasets" / "mail-of-today.csv").open(encoding="utf-8") as file:
        return {
            Message(row["body"], row["subject"], row["sender"]): row["class"] for row in csv.DictReader(file)
        }


def _with_mail_of_today(spam: Dataset) -> Dataset:
    old, today = spam.items, mail_of_today()
    assert isinstance(old, Texts)
    vocabulary, counts = tally((tokens(message.text, old.tokeniser) for message in today), len(today))
    cues = np.full((len(today), old.cues.shape[1]), np.nan, np.float32)  # to be looked for in the text
    cues[:, -1] = False  # nobody vouches for the senders
    senders = tuple(message.sender for message in today)
    new = Texts(vocabulary, counts, cues, senders, tuple(today), old.mail, old.tokeniser)
    both = spam.joined(Dataset.of("", new, list(today.values())))
    return replace(both, name=TITLES["mail"], credit=f"{_TODAY_CREDIT}\n\n{spam.credit}")


def _masked(mail: Dataset) -> Dataset:
    assert isinstance(mail.items, Texts)
    vocabulary = tuple(map(MASKS.get, mail.items.vocabulary, mail.items.vocabulary))
    credit = f"{mail.credit} Explicit words are renamed, as in “masked12”."
    return replace(mail, items=replace(mail.items, vocabulary=vocabulary), credit=credit)


def load_unmasked(name: str) -> Dataset:
    with (
        (files("resources") / "datasets" / f"{name}.zip").open("rb") as file,
        zipfile.ZipFile(file) as bundle,
    ):
        return archive.unpack(bundle, archive.contents(bundle), Dataset)
