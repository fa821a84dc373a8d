"""Seed words: what five for each class add to the few-labels preset, and what misleading ones cost."""

import random
import tempfile
from pathlib import Path
from statistics import mean

import classifier
from benchmarks import data
from benchmarks.measuring import Targets
from benchmarks.saved_models import accuracy_on
from classifier.engine.examples import Example
from classifier.engine.scoring import model_file
from classifier.engine.training import presets
from classifier.library.classifiers import Classifier

# Model-written from the classes' names, before any row was read.
SEED_WORDS = {
    "waimai": {
        "好评": "好吃 不错 很快 满意 喜欢",
        "差评": "难吃 太慢 失望 差评 凉了",
    },
    "thucnews": {
        "education": "高考 考研 招生 留学 大学",
        "entertainment": "电影 明星 导演 主演 演唱会",
        "finance": "基金 银行 期货 理财 保险",
        "game": "游戏 网游 玩家 公测 魔兽",
        "politics": "总统 政府 外交 总理 会谈",
        "realty": "楼市 房价 楼盘 别墅 开盘",
        "science": "手机 互联网 电脑 数码 科学家",
        "society": "男子 女子 司机 警方 老人",
        "sports": "足球 冠军 联赛 球员 比赛",
        "stocks": "股市 大盘 股票 涨停 港股",
    },
}
DRAWS = 5
# For each number of labels, the least that seed words must add to the accuracy, in points.
LEAST_GAINS = {20: 0.01, 400: -1}

Pairs = list[tuple[str, str]]


def seed_words(task: str, misplaced: int | None = None) -> Pairs:
    """Return the (label, word) pairs. Each class's word at the place `misplaced` goes to the next class."""
    labels = list(SEED_WORDS[task])
    return [
        (next_label if place == misplaced else label, word)
        for label, next_label in zip(labels, [*labels[1:], labels[0]], strict=True)
        for place, word in enumerate(SEED_WORDS[task][label].split())
    ]


def accuracy_with(rows: list[Example], labels: int, pairs: Pairs, test: list[Example]) -> float:
    """Return the accuracy of a model that has all the texts, and the labels of only the first rows."""
    partly_labelled = [*rows[:labels], *(("", text) for _, text in rows[labels:])]
    # This is what the `train` command does. Starting it for each of 72 models would take far longer.
    model = presets.train_best(partly_labelled, presets.recipes("few-labels", {"seed_words": pairs}))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.wenbai")
        path.write_bytes(model_file.dumps(model))
        loaded = classifier.load(path)
    assert isinstance(loaded, Classifier)
    return accuracy_on(loaded, test)


def measure(targets: Targets, task: str) -> None:
    train, test = data.task(task, "train"), data.task(task, "test")
    draws = [random.Random(seed).sample(train, len(train)) for seed in range(DRAWS)]
    # Each draw misplaces another of the five words.
    misleading = [seed_words(task, misplaced) for misplaced in range(DRAWS)]

    def mean_accuracy(labels: int, lists: list[Pairs]) -> float:
        return mean(
            accuracy_with(rows, labels, pairs, test) for rows, pairs in zip(draws, lists, strict=True)
        )

    # With no labels, every draw has the same rows.
    targets.note(f"{task}, no labels, right words, %", accuracy_with(train, 0, seed_words(task), test))
    targets.note(f"{task}, no labels, misleading words, %", mean_accuracy(0, misleading))
    for labels, least_gain in LEAST_GAINS.items():
        without = mean_accuracy(labels, [[]] * DRAWS)
        for kind, lists in ("right", [seed_words(task)] * DRAWS), ("misleading", misleading):
            seeded = mean_accuracy(labels, lists)
            name = f"{task}, {labels} labels, gain from {kind} words"
            targets.at_least(name, seeded - without, least_gain, f"{seeded:.2f}, and {without:.2f} without")


def main() -> None:
    targets = Targets()
    for task in SEED_WORDS:
        measure(targets, task)
    targets.exit()


if __name__ == "__main__":
    main()
