"""Rebuild proofreading's lexicon from the folders that are named. See docs/model-card.md."""

import sys
from itertools import chain

from msgspec import structs
from opencc import OpenCC

from classifier.engine.proofreading.lexicon import Lexicon
from classifier.workflows.marking.built_in_proofreader import LEXICON_PATH
from scripts.lexicon.counting import aligned, count_lexicon
from scripts.training_data import files_in, translated_pairs, without_vernacular

_THEIR_OWN_TRADITIONAL_FORMS = "余云咸干丑征采里台岩"  # as 文言 words. OpenCC would take 余, "I", for 餘.


def traditional_forms(lexicon: Lexicon) -> dict[str, str]:
    """Return the traditional form of each of the lexicon's characters that has one."""
    converter = OpenCC("s2t")
    characters = set("".join([*lexicon.entries, *lexicon.renderings])) - set(_THEIR_OWN_TRADITIONAL_FORMS)
    forms = {character: converter.convert(character) for character in sorted(characters)}
    changed = {character: form for character, form in forms.items() if form != character}
    return changed | {"为": "為", "众": "眾"}


def main() -> None:
    rows = list(chain.from_iterable(files_in(sys.argv[1:])))
    pairs = translated_pairs(rows)
    translations = aligned([(original.text, translation.text) for original, translation in pairs])
    translated_books = {original.source for original, _ in pairs}
    classical = [row.text for row in without_vernacular([row for row in rows if row.label == "文言"])]
    modern = [
        row.text for row in rows if row.label in ("白话", "现代白话") and row.source not in translated_books
    ]
    lexicon = count_lexicon(translations, classical, modern)
    lexicon = structs.replace(lexicon, traditional=traditional_forms(lexicon))
    LEXICON_PATH.write_bytes(lexicon.dumps())
    print(
        f"{len(pairs):,} pairs, {len(lexicon.entries):,} 白话 words, {len(lexicon.renderings):,} 文言 words"
    )


if __name__ == "__main__":
    main()
