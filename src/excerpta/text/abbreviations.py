"""What a word before a full stop says about the end of the sentence."""

import enum
import re
from functools import lru_cache

import sentencex


class Stop(enum.Enum):
    PLAIN = enum.auto()  # an ordinary word
    TITLE = enum.auto()  # never ends a sentence: "Dr.", "e.g."
    SHORTENED = enum.auto()  # may end one: "Inc.", "U.S.", an initial
    NUMBERED = enum.auto()  # shortened only before a number: "No. 5"
    ORDINAL = enum.auto()  # "3. Mai"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TITLES = _words(
    "mr mrs ms dr prof rev sen rep gov gen col lt sgt capt maj adm cmdr cpl pvt brig messrs mme "
    "mlle e.g i.e cf vs viz z.b d.h bzw vgl sog ca approx ggf inkl evtl"
)
# sentencex lists these, but they are far more often words.
_ALSO_WORDS = _words("me ok may no nos art ill id miss arc mar min hon det pa la mass ore ed so")
_NUMBERED = _words("eq eqs eqn fig figs sec secs sect ch chap vol pp tab thm def ref refs ex para")
_SHORTENED = {
    "en": _words("resp jr sr ft ave blvd calif fla ariz colo conn mich minn okla ph.d esp incl"),
    "de": _words("jh jhd chr hl st lat griech engl franz frz ital geb gest bzgl einschl mio mrd"),
    "fr": _words("mm av apr env st ste"),
}
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}")
_DOTTED_ORDINALS = _words("de da no nb fi cs sk sl pl hu hr sr et lv tr is")

# Words that are capitalized only because they open a sentence.
OPENING_WORDS = _words(
    "the a an he she it they we i you this that these those there but and however in on at for "
    "if when while after before as his her its their our my so then yet what who why how some "
    "many most one no now since although though with by to not all both nobody meanwhile "
    "der die das ein eine er sie es im am auch nach bei mit dies diese dieser aber doch wir ich "
    "le la les un une il elle ils nous ce cette mais el los las en"
)


@lru_cache(maxsize=50_000)
def classify_stop(word: str, language: str) -> Stop:
    """`word` is what stands between the last space and the full stop."""
    word = re.split(r"[(\[\"“‘«„/—–-]", word)[-1].lstrip("'`")
    lower = word.lower()
    if lower in _TITLES:
        return Stop.TITLE
    if word.isdigit() or re.fullmatch("[IVX]{2,5}", word):
        return Stop.ORDINAL if language in _DOTTED_ORDINALS and len(word) <= 3 else Stop.PLAIN
    if lower in _NUMBERED or lower in _ALSO_WORDS:
        return Stop.NUMBERED
    if (len(word) == 1 and word.isalpha()) or _DOTTED.fullmatch(word):
        return Stop.SHORTENED
    if lower == "al" or lower in _SHORTENED.get(language, ()):
        return Stop.SHORTENED
    if word.isalpha() and len(word) <= 8 and _listed(word, language):
        return Stop.SHORTENED
    return Stop.PLAIN


def _listed(word: str, language: str) -> bool:
    # sentencex keeps its lists to itself, so ask whether it would split here.
    return len(sentencex.segment(language, f"aaa {word}. Bbb ccc.")) == 1
