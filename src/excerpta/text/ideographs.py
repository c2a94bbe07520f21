"""In Chinese and Japanese each character counts as a word, so its length says nothing about it."""

import numpy as np
from numpy.typing import NDArray

from excerpta.text.tokens import Ints, Vocabulary, among, stem_keys

_SPOKEN = "这那个我你他她它们就吧吗呢啊呀嘛哦嗯呃么什说這個們嗎麼說"
_HIRAGANA = "".join(map(chr, range(0x3041, 0x3097)))
_GRAMMATICAL = "的了是在和有不也都很还又一对到去来把被会要可以還對來會" + _SPOKEN + _HIRAGANA


def _any_of(keys: Ints, characters: str) -> NDArray[np.bool_]:
    return among(keys, stem_keys(Vocabulary().encode(list(characters), "zh")))


def grammatical(keys: Ints) -> NDArray[np.bool_]:
    """Which of these stems are the counterparts of "the" and "of"."""
    return _any_of(keys, _GRAMMATICAL)


def spoken(keys: Ints) -> NDArray[np.bool_]:
    """Which are pronouns and particles that fill speech, and that a written summary drops."""
    return _any_of(keys, _SPOKEN)
