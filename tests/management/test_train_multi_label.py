"""The train command with label sets and seed words, and its models in the library."""

import pickle
from io import StringIO
from math import log2

import pytest
from django.core.management import CommandError, call_command

import classifier
from tests.multi_label_reviews import BOTH, DELIVERY, NEITHER, model_bytes, reviews
from tests.samples import as_tsv


@pytest.fixture
def train(tmp_path):
    def run(rows, *flags, seed_words=()):
        (tmp_path / "rows.tsv").write_text(as_tsv([("label", "text"), *rows]), encoding="utf-8")
        if seed_words:
            (tmp_path / "seeds.tsv").write_text(as_tsv([("label", "word"), *seed_words]), encoding="utf-8")
            flags += ("--seed-words", tmp_path / "seeds.tsv")
        said = StringIO()
        call_command("train", tmp_path / "rows.tsv", "--out", tmp_path / "model", *flags, stderr=said)
        return classifier.load(tmp_path / "model"), said.getvalue()

    return run


def test_it_says_what_it_learned_and_which_seed_words_met_nothing(train):
    rows = [("+".join(labels), text) for labels, text in reviews(300) if labels][:150]
    seed_words = [("配送", "騎手"), ("配送", "快递"), ("包装", "盒子")]
    model, said = train(rows, "--multi-label", "--label-separator", "+", seed_words=seed_words)
    assert sorted(model.classify(BOTH).labels) == ["口味", "配送"]
    assert "150 rows, 4 labels" in said
    assert "Micro-F1 on 150 held-out rows" in said
    assert "Labels that have seed words and no labelled row: 包装\n" in said
    assert "Seed words that occur in no text: 快递, 盒子\n" in said


@pytest.mark.parametrize("flags", [(), ("--preset", "fast"), ("--multi-label",)])
def test_seed_words_need_no_labelled_row(train, flags):
    rows = [("", text) for _, text in reviews(40)]
    model, said = train(rows, *flags, seed_words=[("配送", "骑手"), ("口味", "好吃")])
    assert [verdict.label for verdict in model.classify_many(["骑手迷路", "非常好吃"])] == ["配送", "口味"]
    assert "Rows without a label: 40." in said
    assert ("It learned from them too." in said) == (flags == ())


def test_a_setting_of_single_label_models_is_refused_by_its_flag(train):
    with pytest.raises(CommandError, match="do not apply to a multi-label model: --confidence"):
        train([("a", "甲")], "--multi-label", "--confidence", "90")


@pytest.fixture
def model_path(tmp_path):
    (tmp_path / "reviews.wenbai").write_bytes(model_bytes())
    return tmp_path / "reviews.wenbai"


def test_a_command_for_one_label_refuses_the_model(model_path, tmp_path):
    (tmp_path / "book.txt").write_text(NEITHER, encoding="utf-8")
    with pytest.raises(CommandError, match="is a multi-label model"):
        call_command("profile", tmp_path / "book.txt", "--model", model_path)


def test_the_library_gives_arrays_evidence_and_keywords(model_path):
    model = pickle.loads(pickle.dumps(classifier.load(model_path)))  # as Dask and Spark send it
    verdicts = model.predict([BOTH, NEITHER, ""])
    assert model.labels == ("价格", "口味", "配送")
    assert verdicts.chosen.tolist() == [[False, True, True], [False] * 3, [False] * 3]
    assert verdicts.reasons.tolist() == ["", "", "no_evidence"]
    strongest = model.evidence(BOTH, "配送")[0]
    assert strongest.text in DELIVERY
    assert strongest.bits > 0
    assert {phrase.label for phrase in model.evidence(BOTH)} == {"口味", "配送"}
    (keyword,) = model.keywords("价格", 1)
    with_label = sum("价格" in labels for labels, _ in reviews(150))
    share = (keyword.count + 0.5) / (with_label + 1)
    share_elsewhere = (keyword.count_elsewhere + 0.5) / (len(reviews(150)) - with_label + 1)
    assert keyword.weight == pytest.approx(log2(share / share_elsewhere))
    assert model.keywords("价格", 1, against=True)[0].text not in "价格实惠 有点贵 性价比高 涨价了"
    with pytest.raises(ValueError, match="label must be one of"):
        model.evidence(BOTH, "服务")
