"""Rebuild the proofreading counts from the folders that are named. See docs/model-card.md."""

import sys
from itertools import chain, compress, pairwise

from msgspec import structs
from opencc import OpenCC

from classifier.engine.proofreading import lexicon_file
from classifier.engine.proofreading.character_model import CharacterModel
from classifier.engine.proofreading.lexicon import Lexicon
from classifier.engine.scoring.model import Model
from classifier.engine.training.presets import WENYAN
from classifier.engine.training.trainers import train
from classifier.workflows import built_in
from classifier.workflows.marking.built_in_proofreader import PATH
from scripts.lexicon.counting import aligned, count_lexicon
from scripts.lexicon.fitting import count_characters, fit_detector
from scripts.training_data import DEFAULT_LABELS, files_in, relabelled

# Both sets are held out of the counts and the model that the detector is fitted with.
# The thresholds' books are essays and tales, which are what pupils imitate.
_FOR_WEIGHTS = {
    "汉书",
    "辽史",
    "韩非子",
    "吕氏春秋",
    "千金方",
    "武经总要",
    "日知录",
    "万历野获编",
    "剪灯新话",
    "闲情偶寄",
}
_FOR_THRESHOLDS = {"阅微草堂笔记", "陶庵梦忆", "读通鉴论", "容斋随笔", "岭外代答", "清代名人轶事"}
_THEIR_OWN_TRADITIONAL_FORMS = "余云咸干丑征采里台岩"  # as 文言 words. OpenCC would take 余, "I", for 餘.


def traditional_forms(lexicon: Lexicon) -> dict[str, str]:
    """Return the traditional form of each of the lexicon's characters that has one."""
    converter = OpenCC("s2t")
    characters = set("".join([*lexicon.entries, *lexicon.renderings])) - set(_THEIR_OWN_TRADITIONAL_FORMS)
    forms = {character: converter.convert(character) for character in sorted(characters)}
    changed = {character: form for character, form in forms.items() if form != character}
    return changed | {"为": "為", "众": "眾"}


def sound(texts: list[str], judge: Model, most: float) -> list[str]:
    """Leave out the texts whose probability of 白话 is `most` or more. 文言 books quote speech."""
    return list(compress(texts, judge.predict(texts).probabilities[:, 1] < most))


def main() -> None:
    rows = list(chain.from_iterable(files_in(sys.argv[1:])))
    pairs = [
        (first, second)
        for first, second in pairwise(rows)
        if (first.label, second.label) == ("文言", "白话") and first.source == second.source
    ]
    books = [original.source for original, _ in pairs]
    translations = aligned([(original.text, translation.text) for original, translation in pairs])
    translated_books = set(books)
    classical = [row for row in rows if row.label == "文言"]
    modern = [
        row.text for row in rows if row.label in ("白话", "现代白话") and row.source not in translated_books
    ]

    def counted(judge: Model, *, without: set[str]) -> tuple[Lexicon, CharacterModel]:
        texts = sound([row.text for row in classical if row.source not in without], judge, 0.5)
        kept = [
            translation for translation, book in zip(translations, books, strict=True) if book not in without
        ]
        return count_lexicon(kept, texts, modern), count_characters(texts)

    held_out = _FOR_WEIGHTS | _FOR_THRESHOLDS
    judge = train(
        relabelled(((row.label, row.text) for row in rows if row.source not in held_out), DEFAULT_LABELS),
        WENYAN,
    )
    for_weights = sound([row.text for row in classical if row.source in _FOR_WEIGHTS], judge, 0.9)
    for_thresholds = [row.text for row in classical if row.source in _FOR_THRESHOLDS]
    detector = fit_detector(for_weights, for_thresholds, *counted(judge, without=held_out), judge)
    lexicon, characters = counted(built_in.load(built_in.DEFAULT), without=set())
    lexicon = structs.replace(lexicon, traditional=traditional_forms(lexicon))
    PATH.write_bytes(lexicon_file.dumps(lexicon, characters, detector))
    print(
        f"{len(pairs):,} pairs, {len(lexicon.entries):,} 白话 words, {len(lexicon.renderings):,} 文言 words"
    )
    print(f"Thresholds: {detector.thresholds}")


if __name__ == "__main__":
    main()
