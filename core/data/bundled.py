"""The datasets that come with the application.

The bundled mail goes on projectors, so each of its explicit words is renamed, as in “masked12”.
A mask is itself a word, and each word has its own, so every count stays as it was.
"""

import codecs
import zipfile
from importlib.resources import files

from core.base import archive
from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.items import Texts

TITLES = {
    "iris": "Iris flowers",
    "penguins": "Palmer penguins",
    "votes": "Congressional votes",
    "mnist": "MNIST digits",
    "handwriting": "Handwriting",
    "spam": "SpamAssassin",
}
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
        return _masked(_stored(name))
    if name != "handwriting":
        return _stored(name)
    scanned, redrawn = _stored("mnist"), _stored("pen-digits")
    return replace(scanned.joined(redrawn), name=TITLES[name], credit=f"{scanned.credit}\n\n{redrawn.credit}")


def _masked(mail: Dataset) -> Dataset:
    assert isinstance(mail.items, Texts)
    vocabulary = tuple(map(MASKS.get, mail.items.vocabulary, mail.items.vocabulary))
    credit = f"{mail.credit} Explicit words are renamed, as in “masked12”."
    return replace(mail, items=replace(mail.items, vocabulary=vocabulary), credit=credit)


def _stored(name: str) -> Dataset:
    with (
        (files("resources") / "datasets" / f"{name}.zip").open("rb") as file,
        zipfile.ZipFile(file) as bundle,
    ):
        return archive.unpack(bundle, archive.contents(bundle), Dataset)
