import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs
from opencc import OpenCC

import classifier
from classifier.engine.evaluation.row_results import RowResults
from classifier.engine.scoring import model_file
from classifier.engine.scoring.recipe import Rule
from classifier.engine.text.batch import Batch
from classifier.engine.text.features import prepared
from classifier.engine.text.parts import parts_of
from classifier.engine.training.presets import PRESETS, recipes, train_best
from classifier.workflows import built_in
from classifier.workflows.annotating.annotations import AnnotationParams
from classifier.workflows.annotating.judging import judge
from tests.samples import (
    CANTONESE,
    CLASSICAL,
    EARLY_VERNACULAR,
    GARBLED,
    MOSTLY_CLASSICAL,
    ONE_MODERN_SENTENCE,
    PEACH_BLOSSOM,
    VERNACULAR,
    topics,
)

MODERN = f"{VERNACULAR}这道菜看起来简单，做起来可一点儿也不容易。他把钥匙忘在家里了，只好再跑一趟。"
HALVES = PEACH_BLOSSOM + MODERN
UNPUNCTUATED = re.sub(r"\W", "", HALVES)


@pytest.fixture(scope="module")
def default():
    return built_in.load("default")


@pytest.fixture(scope="module")
def unchecked(default):
    return replace(default, recipe=structs.replace(default.recipe, flag_mixed=False))


def test_shares_are_of_the_han_characters_of_each_class():
    verdict = classifier.load().classify(MOSTLY_CLASSICAL)
    assert (verdict.decided, verdict.reason) == (False, "mixed")
    assert verdict.shares == pytest.approx({"文言": 41 / 52, "白话": 11 / 52})


@pytest.mark.parametrize("name", ["default", "registers"])
@pytest.mark.parametrize(
    "text",
    [
        HALVES,
        VERNACULAR + CLASSICAL + ONE_MODERN_SENTENCE + PEACH_BLOSSOM,
        PEACH_BLOSSOM.rstrip("。") + MODERN,
        UNPUNCTUATED,
        OpenCC("s2t").convert(HALVES),
        " ".join(HALVES),
        HALVES.replace("。", "."),
        HALVES.replace("。", "\r\n"),
    ],
)
def test_every_way_of_mixing_is_called_mixed(name, text):
    assert classifier.load(name).predict([text]).reasons.tolist() == ["mixed"]


@pytest.mark.parametrize("marks", ["“”", "「」", '""'])
def test_an_essay_that_quotes_a_line_is_still_vernacular(default, marks):
    line = "择其善者而从之，其不善者而改之。"
    quoted, unquoted = default.classify([f"{marks[0]}{line}{marks[1]}{MODERN}", line + MODERN])
    assert (quoted.label, quoted.decided, quoted.shares) == ("白话", True, None)
    assert unquoted.reason == "mixed"


def test_a_long_quotation_is_a_side_of_the_text(default):
    assert default.classify([f"“{PEACH_BLOSSOM}{CLASSICAL}”{MODERN}"])[0].reason == "mixed"


def test_a_small_share_or_a_few_characters_do_not_make_a_text_mixed(default):
    small_share = PEACH_BLOSSOM + CLASSICAL + "山中无历日，惟见草木荣枯，乃知岁之易也。" + ONE_MODERN_SENTENCE
    verdicts = default.classify([small_share, "何陋之有？" + VERNACULAR])
    assert [(verdict.label, verdict.decided) for verdict in verdicts] == [("文言", True), ("白话", True)]


def test_an_old_novel_may_have_some_classical_narration_but_modern_text_may_not():
    novel = f"{EARLY_VERNACULAR}那妇人道：官人休怪，且请里面吃茶。二人吃了一回酒，算还了酒钱，径投庄上来。"
    texts = [novel + CLASSICAL, novel + CLASSICAL + PEACH_BLOSSOM, MODERN + CLASSICAL, CANTONESE + CLASSICAL]
    verdicts = built_in.load("registers").classify(texts)
    assert verdicts[0].label == "近代白话"
    assert [verdict.reason for verdict in verdicts] == [None, "mixed", "mixed", "mixed"]


def test_no_prior_or_threshold_decides_a_mixed_text_but_the_vote_does(default):
    (usual,) = default.classify([HALVES])
    (changed,) = default.classify([HALVES], prior={"文言": 9999, "白话": 1}, rule=Rule("best"))
    assert (changed.reason, changed.shares) == ("mixed", usual.shares)
    (voted,) = default.classify([HALVES], rule=Rule("vote"))
    assert (voted.decided, voted.shares) == (True, None)


def test_junk_keeps_its_reason(default):
    (verdict,) = default.classify([HALVES + GARBLED * 20])
    assert (verdict.reason, verdict.shares) == ("garbled", None)


@pytest.mark.parametrize("neighbours", [False, True])
def test_a_piece_of_a_document_is_never_mixed(neighbours):
    sentence = (PEACH_BLOSSOM + CLASSICAL + MODERN + ONE_MODERN_SENTENCE).replace("。", "，")
    assert classifier.load().classify(sentence).reason == "mixed"  # It is long enough to be cut into windows.
    (piece,) = classifier.load().split(sentence, neighbours=neighbours)
    assert piece.reason != "mixed"


def test_a_sentence_scores_within_its_text_as_it_does_alone(default):
    sentences = ["晋太元中，武陵人捕鱼为业。", "他说：“走吧！”", "票价是3.5元？！", CLASSICAL]
    (batch,) = prepared(["".join(sentences)], default.recipe.features)
    parts = default.score_by_parts(batch)[2].parts
    sums, known = default.scorer.score(batch.cut(parts.bounds))
    alone = default.feature_sums(sentences)
    assert (sums.tolist(), known.tolist()) == (alone.sums.tolist(), alone.known.tolist())


FRAGMENTS = st.sampled_from(
    [CLASSICAL, VERNACULAR, UNPUNCTUATED, "。", "“", "”", "\n", " ", "a.", "\x1e", "之"]
)


@given(st.lists(st.lists(FRAGMENTS, max_size=6).map("".join), max_size=5))
@settings(max_examples=60, derandomize=True, deadline=None)
def test_the_check_changes_no_probability_and_no_text_affects_another(default, unchecked, texts):
    verdicts = default.classify(texts)
    assert verdicts == [default.classify([text])[0] for text in texts]
    for verdict, plain in zip(verdicts, unchecked.classify(texts), strict=True):
        assert (verdict.label, verdict.probabilities) == (plain.label, plain.probabilities)
        assert verdict == plain or sum(verdict.shares.values()) == pytest.approx(1)


@pytest.mark.parametrize("preset", [name for name, preset in PRESETS.items() if preset.recipe])
def test_the_check_is_a_stored_setting_of_any_recipe(preset):
    rows = topics(150, classes=2, purity=0.9)
    sea, hill = ([text for label, text in rows if label == name][:4] for name in ("sea", "hill"))
    texts = ["。".join(sea + hill), "。".join(sea)]
    trained = train_best(rows, recipes(preset, {"flag_mixed": True, "flag_junk": False}))
    model = model_file.loads(model_file.dumps(trained))
    assert [verdict.reason == "mixed" for verdict in model.classify(texts)] == [True, False]
    assert model.predict(texts).scores == pytest.approx(model.decide(model.feature_sums(texts)).scores)


@pytest.mark.parametrize(
    ("settings", "reasons"),
    [
        ({"keep": "文言"}, ["mixed", None, "other_class"]),
        ({"keep": "白话", "min_probability": 0.5}, ["mixed", "other_class", None]),
        ({"keep": "文言", "min_share": 0.4}, [None, None, "low_share"]),
        ({"keep": "文言", "passages": 10}, [None, None, "no_passage"]),
    ],
)
def test_a_filter_rejects_a_mixed_text_unless_it_looks_inside(default, settings, reasons):
    assert judge(default, [HALVES, CLASSICAL, VERNACULAR], AnnotationParams(**settings)).reason == reasons


def test_a_report_counts_a_mixed_row_as_undecided_at_every_threshold(default):
    results = RowResults(default.labels, np.array([1, 1])).fill(default, [HALVES, MODERN], np.arange(2))
    assert results.decided.tolist() == [False, True]
    assert results.likeliest.tolist() == [-1, 1]


@given(st.lists(st.lists(FRAGMENTS, max_size=8).map("".join), min_size=1, max_size=4))
@settings(max_examples=100, derandomize=True, deadline=None)
def test_parts_cover_their_texts_and_count_their_han_characters(texts):
    batch = Batch(texts)
    parts = parts_of(batch)
    assert parts.bounds[parts.firsts].tolist() == batch.bounds[:-1].tolist()
    pieces = [batch.folded[start + 1 : end + 1] for start, end in pairwise(parts.bounds)]
    assert "".join(pieces) == batch.folded[1:]
    assert parts.characters.tolist() == [len(re.findall("[一-鿿]", piece)) for piece in pieces]
    assert all(13 <= count <= 20 for count in parts.characters[parts.is_window])
