import random

from classifier.engine.proofreading.lexicon import Lexicon
from scripts.lexicon.counting import aligned, count_lexicon

PARTS = [
    {"吾": "我们", "父": "父亲", "兄": "哥哥", "民": "百姓"},
    {"须臾": "一会儿", "皆": "全都", "已": "已经", "遂": "于是"},
    {"惧": "害怕", "喜": "高兴", "归": "回家", "食": "吃饭", "寝": "睡觉"},
]


def sentences(count, seed):
    chance = random.Random(seed)
    chosen = ([chance.choice(list(part.items())) for part in PARTS] for _ in range(count))
    return [tuple("".join(side) + "。" for side in zip(*words, strict=True)) for words in chosen]


def test_alignment_finds_each_word_s_original_and_nothing_else():
    pairs = sentences(600, 0)
    counted = count_lexicon(aligned(pairs), [original for original, _ in pairs], ["电脑和手机都很贵"] * 5)
    lexicon = Lexicon.loads(counted.dumps())
    for original, word in (each for part in PARTS for each in part.items()):
        (suggestion,) = lexicon.entries[word].suggestions
        assert (suggestion.word, suggestion.count) == (original, sum(word in each for _, each in pairs))
        assert lexicon.renderings[original].commonest == ((word, suggestion.count),)
        assert all(original in phrase and len(phrase) <= len(original) + 2 for phrase in suggestion.phrases)
    assert lexicon.entries["电脑"].suggestions == ()
