import random

import numpy as np
import pytest

from classifier.engine.proofreading import lexicon_file
from classifier.engine.proofreading.proofreader import Proofreader
from classifier.engine.text import ngrams
from classifier.workflows import built_in
from scripts.lexicon.counting import aligned, count_lexicon
from scripts.lexicon.fitting import count_characters, fit_detector, swaps

PARTS = [
    {"吾": "我们", "父": "父亲", "兄": "哥哥", "民": "百姓"},
    {"须臾": "一会儿", "皆": "全都", "已": "已经", "遂": "于是"},
    {"惧": "害怕", "喜": "高兴", "归": "回家", "食": "吃饭", "寝": "睡觉"},
]


def sentences(count, seed):
    chance = random.Random(seed)
    chosen = ([chance.choice(list(part.items())) for part in PARTS] for _ in range(count))
    return [tuple("".join(side) + "。" for side in zip(*words, strict=True)) for words in chosen]


@pytest.fixture(scope="module")
def counted():
    pairs = sentences(600, 0)
    originals = [original for original, _ in pairs]
    lexicon = count_lexicon(aligned(pairs), originals, ["电脑和手机都很贵"] * 5)
    return pairs, lexicon, count_characters(originals)


def test_alignment_finds_each_word_s_original_and_nothing_else(counted):
    pairs, lexicon, _ = counted
    for original, word in (each for part in PARTS for each in part.items()):
        (suggestion,) = lexicon.entries[word].suggestions
        assert (suggestion.word, suggestion.count) == (original, sum(word in each for _, each in pairs))
        assert lexicon.renderings[original].commonest == ((word, suggestion.count),)
        assert all(original in phrase and len(phrase) <= len(original) + 2 for phrase in suggestion.phrases)
    assert lexicon.entries["电脑"].suggestions == ()


@pytest.mark.parametrize("history", ["", "吾", "父须", "须臾", "电脑"])
def test_the_character_model_s_probabilities_add_up_to_one(history):
    model = count_characters([original for original, _ in sentences(20_000, 0)])
    known = ngrams.first_symbols(model.keys[ngrams.orders(model.keys) == 1])
    every = np.concatenate([known, 0x20000 + np.arange(20_000 - len(known))])
    before = [np.full(len(every), ord(each)) for each in history]
    assert model.probability(*before, every).sum() == pytest.approx(1)


def test_a_fitted_detector_finds_new_swaps_and_survives_its_file(counted):
    _, lexicon, characters = counted
    first, second, third = ([original for original, _ in sentences(400, seed)] for seed in (1, 2, 3))
    parts = lexicon_file.loads(
        lexicon_file.dumps(
            lexicon, characters, fit_detector(first, second, lexicon, characters, built_in.load("default"))
        )
    )
    proofreader, made = Proofreader(*parts, built_in.load("default")), list(swaps(third, lexicon))
    results = proofreader.proofread([each.text for each in made])
    found = [
        (s.start, s.end) in [(f.start, f.end) for f in r.flags] for s, r in zip(made, results, strict=True)
    ]
    assert np.mean(found) > 0.9
