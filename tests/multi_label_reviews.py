"""Model-written restaurant reviews, each of which speaks of any number of aspects, and models of them."""

import random
from functools import cache

from classifier.common.label_sets import label_set
from classifier.engine.multi_label import model_file
from classifier.engine.multi_label.recipe import recipe
from classifier.engine.multi_label.training import train

PHRASES = {
    "口味": ["味道很好", "菜太咸了", "汤很鲜", "有点辣", "非常好吃"],
    "配送": ["送得很快", "等了一小时", "骑手迷路了", "准时送到"],
    "价格": ["价格实惠", "有点贵", "性价比高", "涨价了"],
}
_FILLERS = ["今天下雨", "和朋友一起", "第二次下单", "周末在家", "随便点的", "加班到很晚"]

TASTE = "味道很好"
DELIVERY = "骑手迷路了"
BOTH = f"{TASTE}，{DELIVERY}"
NEITHER = "今天下雨"
UNKNOWN = "鼕鼕"


def reviews(count, *, seed=0, share=0.4, noise=0.0):
    """Each review has each aspect with the probability `share`. `noise` is how often a label is wrong."""
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        aspects = [aspect for aspect in PHRASES if chance.random() < share]
        parts = [chance.choice(PHRASES[aspect]) for aspect in aspects] + chance.sample(_FILLERS, 2)
        chance.shuffle(parts)
        flipped = {aspect for aspect in PHRASES if chance.random() < noise}
        labels = label_set(flipped.symmetric_difference(aspects))
        rows.append((labels, f"{'，'.join(parts)}。{seed}x{number}"))
    return rows


@cache
def model_bytes(*, seed_words=()):
    """Return the file of a model of all three aspects."""
    return model_file.dumps(train(reviews(150), recipe({"seed_words": seed_words})))


@cache
def reviews_model(taste="口味", delivery="配送"):
    """Return a model of only two aspects, under these names."""
    names = {"口味": taste, "配送": delivery}
    rows = [
        (label_set(names[label] for label in labels if label in names), text) for labels, text in reviews(150)
    ]
    return train(rows, recipe({}))
