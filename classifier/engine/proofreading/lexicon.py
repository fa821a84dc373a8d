"""What translations tell about words. Every word is folded, as by `normalise`."""

import gzip

import msgspec

from classifier.engine.frozen import Frozen

MAX_WORD_LENGTH = 4
MAX_SUGGESTIONS = 3


class ClassicalWord(Frozen, frozen=True, array_like=True, gc=False):
    """A 文言 word, how often translators rendered it by the 白话 one, and the phrases that it stood in."""

    word: str
    count: int
    phrases: tuple[str, ...] = ()


class Entry(Frozen, frozen=True, array_like=True, gc=False):
    """A word that is commoner in 白话 than in 文言."""

    modern: int  # uses in texts that were written in 白话
    translated: int  # uses in translations
    classical: int  # places in 文言 where these characters stand together, as a word or by chance
    suggestions: tuple[ClassicalWord, ...] = ()


class Gloss(Frozen, frozen=True, array_like=True, gc=False):
    """How translators rendered a 文言 word."""

    total: int
    commonest: tuple[tuple[str, int], ...]


class Lexicon(Frozen, frozen=True):
    entries: dict[str, Entry]
    renderings: dict[str, Gloss]
    traditional: dict[str, str] = {}  # by character

    def dumps(self) -> bytes:
        return gzip.compress(msgspec.json.encode(self), mtime=0)

    @classmethod
    def loads(cls, data: bytes) -> "Lexicon":
        return msgspec.json.decode(gzip.decompress(data), type=cls)
