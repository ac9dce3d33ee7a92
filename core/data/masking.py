"""The bundled mail goes on projectors, so each of its explicit words is renamed, as in “masked12”.

A mask is itself a word, and each word has its own, so every count stays as it was.
"""

import codecs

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
