"""A tokenizer for sumy that needs none of the NLTK data that sumy would download.

It is quicker than NLTK's Punkt and Treebank tokenizers, so timings lean in sumy's favour. Like
sumy's own, it keeps only words made of letters.
"""

import re
from typing import NamedTuple

import sentencex

_HAN_AND_KANA = "\u3040-\u30ff\u3400-\u9fff"
# `\w` leaves out the vowel signs of Arabic and the Indic scripts.
_LETTER = rf"(?:[^\W\d_{_HAN_AND_KANA}]|[\u064b-\u065f\u0900-\u0963\u0971-\u0dff])"
_WORD = re.compile(rf"{_LETTER}+(?:['-]{_LETTER}+)*|[{_HAN_AND_KANA}]")
_ASCII_WORD = re.compile(r"[A-Za-z]+(?:['-][A-Za-z]+)*")


class Tokenizer(NamedTuple):
    code: str
    language: str

    def to_sentences(self, paragraph):
        pieces = sentencex.segment(self.code, paragraph)
        return tuple(sentence for piece in pieces if (sentence := piece.strip()))

    def to_words(self, sentence):
        return tuple((_ASCII_WORD if sentence.isascii() else _WORD).findall(sentence))
