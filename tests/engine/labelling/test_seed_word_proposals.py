import pytest

from classifier.engine.labelling.seed_words import proposals, text_counts, unlike
from classifier.engine.multi_label import recipe, training
from classifier.engine.training import presets

SEEDS = {"seed_words": [("口味", "好吃"), ("配送", "迟到")]}
# Model-written. jieba guesses 餐员 to be a word, and 的 and 了 each go with one class.
TEXTS = [
    f"{dish}，{comment}"
    for dish in ("米饭", "面条", "饺子", "烤鸭", "豆腐", "包子") * 5
    for comment in ("好吃的，新鲜！spicy", "不好吃，甜。", "送餐员迟到了，电话 110")
]


@pytest.mark.parametrize(
    "train",
    [
        lambda: presets.train_best([("", text) for text in TEXTS], presets.recipes("few-labels", SEEDS)),
        lambda: training.train([], recipe.recipe(SEEDS)),
    ],
    ids=["single-label", "multi-label"],
)
def test_whole_words_are_proposed_before_any_row_is_labelled(train):
    proposed = proposals(train(), TEXTS)
    assert {label: set(words) for label, words in proposed.items()} == {
        "口味": {"新鲜", "spicy", "甜"},
        "配送": {"电话"},
    }


def test_labelled_rows_give_proposals_without_any_seed_word():
    rows = [(("配送",) if "迟到" in text else (), text) for text in TEXTS]
    assert set(proposals(training.train(rows, recipe.recipe({})), TEXTS)["配送"]) == {"迟到", "电话"}


def test_a_proposal_never_overlaps_a_seed_word_or_an_earlier_one():
    candidates = ["好吃", "难吃死", "新鲜", "新鲜", "不新鲜", "art", "wait", "很快"]
    assert unlike(candidates, ["不好吃", "難吃", "Party", "long wait"], 2) == ["新鲜", "art"]


def test_texts_are_counted_as_a_model_finds_the_words():
    texts = ["好吃好吃", "不好吃", "難吃", "Late, lately", ""]
    counts = text_counts(["好吃", "不好吃", "难吃", "late", "咸"], texts)
    assert counts == {"好吃": 1, "不好吃": 1, "难吃": 1, "late": 1, "咸": 0}
