"""Model-written restaurant reviews, each of which speaks of any number of aspects."""

import random

from classifier.common.label_sets import label_set

PHRASES = {
    "口味": ["味道很好", "菜太咸了", "汤很鲜", "有点辣", "肉很嫩"],
    "配送": ["送得很快", "等了一小时", "骑手迷路了", "准时送到"],
    "价格": ["价格实惠", "有点贵", "性价比高", "涨价了"],
}
FILLERS = ["今天下雨", "和朋友一起", "第二次下单", "周末在家", "随便点的", "加班到很晚"]


def reviews(count, *, seed=0, share=0.4, noise=0.0):
    """Each review has each aspect with the probability `share`. `noise` is how often a label is wrong."""
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        aspects = [aspect for aspect in PHRASES if chance.random() < share]
        parts = [chance.choice(PHRASES[aspect]) for aspect in aspects] + chance.sample(FILLERS, 2)
        chance.shuffle(parts)
        flipped = {aspect for aspect in PHRASES if chance.random() < noise}
        rows.append(
            (label_set(flipped.symmetric_difference(aspects)), f"{'，'.join(parts)}。{seed}x{number}")
        )
    return rows
