"""The error model of a noisy-channel speller, P(typed | word), from the likeliest edits.

Only edits have a probability: a letter that is typed rightly counts as 1.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from math import inf, log2
from typing import NamedTuple

from classifier.common.messages import gettext_noop


class EditType(NamedTuple):
    """A kind of edit, and its probability wherever a word allows it."""

    name: str
    probability: float


class LetterEdit(NamedTuple):
    meant: str
    typed: str
    edit_type: EditType


class _Path(NamedTuple):
    """The likeliest edits from a prefix of the word to a prefix of what was typed."""

    bits: float
    edits: tuple[LetterEdit, ...]


UNDOUBLED = EditType(gettext_noop("double letter written once"), 1.5e-2)
DOUBLED = EditType(gettext_noop("letter doubled"), 2e-3)
BY_SOUND = EditType(gettext_noop("spelt by sound"), 1e-3)
WEAK_VOWEL = EditType(gettext_noop("one vowel for another"), 6e-4)
OTHER_VOWEL = EditType(WEAK_VOWEL.name, 2e-4)
LIKE_CONSONANT = EditType(gettext_noop("a similar consonant"), 3e-5)
NEXT_KEY = EditType(gettext_noop("the next key"), 3e-6)
OTHER_LETTER = EditType(gettext_noop("another letter"), 1e-7)
SWAPPED = EditType(gettext_noop("two letters swapped"), 4e-4)
SILENT_DROPPED = EditType(gettext_noop("a quiet letter left out"), 1e-3)
DROPPED = EditType(gettext_noop("a letter left out"), 2e-4)
SILENT_ADDED = EditType(gettext_noop("a quiet letter added"), 2e-4)
VOWEL_ADDED = EditType(gettext_noop("a letter added"), 2e-5)
ADDED = EditType(VOWEL_ADDED.name, 3e-6)
# People nearly always know how a word begins, unless its sound misleads them.
_AT_THE_START = 0.05
_UNREACHED = _Path(-inf, ())
HOPELESS_BITS = -55

_VOWELS = frozenset("aeiouy")
_ONE_SOUND = (
    "c k ck q cc qu|c ch|k ch|c que|k que|s c ss sc ce se|s z ss|f ph gh ff|j g dg ge dge|ch tch|tu ch chu|"
    "sh ti ci si ssi ch sci|x ks cs cks cc xc xs|w wh|r wr rh|n kn gn|m mb mn|le el al il ol|"
    "er or ar ur ir re our ure|ee ea ie ei e|y ey ie ee|ai ay a ei eigh|oa ow o oe ough|oo u ew ue ou ui|"
    "igh i y|ight ite|au aw or augh ough|ou ow|oi oy"
)
_ALIKE = "m n|b p|d t|t ed|f v th|b d|g k c|s t c|v w"
_KEYBOARD = "qwertyuiop", "asdfghjkl", "zxcvbnm", "qaz", "wsx", "edc", "rfv", "tgb", "yhn", "ujm", "ik", "ol"


def _replacements() -> dict[str, dict[str, EditType]]:
    """Return the kind of each replacement, by what was meant and then by what was typed."""
    # The spellings in a group may replace each other. A later, likelier reason overrides an earlier one.
    groups: list[tuple[Sequence[str], EditType]] = [
        *((pair, NEXT_KEY) for line in _KEYBOARD for pair in pairwise(line)),
        *((group.split(), LIKE_CONSONANT) for group in _ALIKE.split("|")),
        *((group.split(), BY_SOUND) for group in _ONE_SOUND.split("|")),
        ("aeiou", OTHER_VOWEL),
        ("ey", OTHER_VOWEL),
        ("aei", WEAK_VOWEL),
    ]
    replacements: defaultdict[str, dict[str, EditType]] = defaultdict(dict)
    for spellings, edit_type in groups:
        for meant, typed in permutations(spellings, 2):
            replacements[meant][typed] = edit_type
    return dict(replacements)


_REPLACEMENTS = _replacements()
_MAX_SPELLING_LENGTH = max(map(len, _REPLACEMENTS))


def likeliest_edits(word: str, typed: str) -> tuple[float, list[LetterEdit]]:
    """Return log₂ P(typed | word), and the edits whose probabilities multiply to it.

    It is a weighted edit distance: `best[i, j]` is the likeliest way from `word[:i]` to `typed[:j]`.
    """
    best = {(0, 0): _Path(0, ())}
    for i in range(len(word) + 1):
        for j in range(len(typed) + 1):
            path = best[i, j]
            bits, edits = path
            if word[i : i + 1] == typed[j : j + 1] and bits > best.get((i + 1, j + 1), _UNREACHED).bits:
                best[i + 1, j + 1] = path
            if bits < HOPELESS_BITS:
                best.setdefault((i, j + 1), _UNREACHED)
                best.setdefault((i + 1, j), _UNREACHED)
                continue
            is_at_start = i == 0 or j == 0
            for meant, written, edit_type in _edits_at(word, i, typed, j):
                if is_at_start and edit_type is not BY_SOUND:
                    edit_type = EditType(edit_type.name, edit_type.probability * _AT_THE_START)
                total = bits + log2(edit_type.probability)
                end = i + len(meant), j + len(written)
                if total > best.get(end, _UNREACHED).bits:
                    best[end] = _Path(total, (*edits, LetterEdit(meant, written, edit_type)))
    whole = best[len(word), len(typed)]
    return whole.bits, list(whole.edits)


def _edits_at(word: str, i: int, typed: str, j: int) -> Iterator[tuple[str, str, EditType]]:
    """Yield each edit that can start at `word[i]` and `typed[j]`: what was meant, what was typed, its
    kind.
    """
    meant, written = word[i : i + 1], typed[j : j + 1]
    if meant:
        yield meant, "", _omission(word, i)
    if written:
        yield "", written, _addition(typed, j)
    if not (meant and written):
        return
    if meant != written:
        yield meant, written, OTHER_LETTER
        if word[i + 1 : i + 2] == written and typed[j + 1 : j + 2] == meant:
            yield meant + written, written + meant, SWAPPED
    for end in range(i + 1, min(i + _MAX_SPELLING_LENGTH, len(word)) + 1):
        for spelling, edit_type in _REPLACEMENTS.get(word[i:end], {}).items():
            if typed.startswith(spelling, j):
                yield word[i:end], spelling, edit_type


def _omission(word: str, i: int) -> EditType:
    if i > 0 and word[i - 1] == word[i]:
        return UNDOUBLED
    return SILENT_DROPPED if _is_quiet(word, i) else DROPPED


def _addition(typed: str, j: int) -> EditType:
    if j > 0 and typed[j - 1] == typed[j]:
        return SILENT_ADDED if typed[j] in _VOWELS else DOUBLED
    if typed[j] in "e'":
        return SILENT_ADDED
    return VOWEL_ADDED if typed[j] in _VOWELS else ADDED


def _is_quiet(word: str, i: int) -> bool:
    """Say whether this letter is an e, an h, an apostrophe, or a vowel beside another."""
    neighbours = word[i - 1 : i] + word[i + 1 : i + 2]
    return word[i] in "eh'" or (word[i] in _VOWELS and not _VOWELS.isdisjoint(neighbours))
