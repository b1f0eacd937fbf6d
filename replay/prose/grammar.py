"""The closed classes of words from which a clause's mood is read, and the one notion of negation."""

from replay.parsers.patterns import regex
from replay.parsers.shell.argv import names

NEGATORS = names("not never no cannot nobody none nothing neither nor without avoid refrain")
MODALS = names("can could may might must shall should will would cannot")
AUXILIARIES = names("am is are was were be been do does did have has had")
SUBJECTS = names("i you we")
QUESTION_WORDS = names("what why how who which where whether")
DETERMINERS = names("the a an this that these those my our your their his her its all any every each some both")
PRONOUNS = names("it them this that these those everything anything")
# A clause that opens with one of these states a condition or a reason.
SUBORDINATORS = names("if when whenever unless until after before once while because since as")
# Words that can stand between the start of a clause and its verb without being either.
LEAD_INS = names(
    """please pls plz kindly ok okay yes yeah yep yup sure alright great good nice cool perfect thanks actually so and
    but now first next then also just finally maybe perhaps again simply still really quickly definitely ever yet oh
    ah hey hmm well btw instead already successfully carefully safely only always lastly either
    to us me let want wants need needs like rather prefer think guess going gonna supposed allowed permitted able
    free try remember decided better"""
)

_CONTRACTIONS = {
    "can't": "can not",
    "cant": "can not",
    "won't": "will not",
    "wont": "will not",
    "shan't": "shall not",
    "let's": "let us",
    "lets": "let us",
    "u": "you",
    **{f"{verb}nt": f"{verb} not" for verb in "do does did should would could must is are was have has".split()},
}
_ENDINGS = {"n't": "not", "'ll": "will", "'d": "would", "'re": "are", "'ve": "have", "'m": "am"}
_NEGATOR = regex(
    r"(?i)(?<![\w/.-])(?:not|never|no|cannot|nobody|none|nothing|neither|nor|without"
    r"|(?:do|does|did|should|would|could|must|is|are|was|ca|wo)nt)(?![\w/-])|n['’]t\b"
)
_WORD = regex(r"(?<![\w/.-])\w++(?![/-])")
_FOREIGN_NEGATORS = names(
    """nein nicht kein keine keinem keinen keiner keines keinesfalls nie niemals ohne ne non pas jamais sans nunca jamás
    ningún nao não niet nee nooit geen inte ikke aldrig älä jangan không đừng değil sakın не ні нет нельзя никогда без
    μην לא אל لا मत"""
)
# In scripts that put no spaces between words, or marks inside them.
_NEGATING_SIGNS = regex(
    r"नहीं|不|别|別|勿|没|沒|ない|ません|だめ|ダメ|禁止|않|말고|말 ?것|지 ?마|지 ?말|안 ?돼|금지|ห้าม|อย่า"
)


def spelled_out(word: str) -> list[str]:
    """Returns the word in lower case, with a contraction as two words."""
    word = word.lower().replace("’", "'")
    if word in _CONTRACTIONS:
        return _CONTRACTIONS[word].split()
    if "'" in word:
        for ending, meaning in _ENDINGS.items():
            if word.endswith(ending):
                return [word.removesuffix(ending), meaning]
    return [word]


def has_negator(text: str) -> bool:
    return _NEGATOR.search(text) is not None or has_foreign_negator(text)


def has_foreign_negator(text: str) -> bool:
    """Whether it holds another language's "not", whose reach there is no telling."""
    if not _FOREIGN_NEGATORS.isdisjoint(_WORD.findall(text.lower())):
        return True
    return not text.isascii() and _NEGATING_SIGNS.search(text) is not None
