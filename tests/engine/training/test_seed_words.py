import numpy as np
import pytest

from classifier.common.errors import InputError
from classifier.engine.explanation.contributions import explain
from classifier.engine.labelling.learning import Lesson, Text
from classifier.engine.scoring import model_file
from classifier.engine.text.features import FeatureKind
from classifier.engine.training import presets

SEED_WORDS = [["sport", "足球"], ["sport", "冠军"], ["money", "股票"], ["money", "银行"], ["food", "火锅"]]
CONTEXTS = {
    "sport": ["教练", "球员", "比赛", "进攻", "主场"],
    "money": ["利率", "投资", "上涨", "基金", "贷款"],
    "food": ["麻辣", "厨师", "鲜美", "蔬菜", "汤底"],
}
METHODS = [(name, {}) for name in presets.PRESETS if name != "language"] + [
    ("fast", {"event_model": name}) for name in ("bernoulli", "nb-logistic")
]
every_method = pytest.mark.parametrize(("preset", "changes"), METHODS)


def rows_of(label, count, word=""):
    """Return distinct rows of the class's own vocabulary, each ending with `word`."""
    words = CONTEXTS[label]
    return [
        (label, f"{words[n % 5]}，{words[n // 5 % 5]}，{words[n // 25 % 5]}，{word}") for n in range(count)
    ]


UNLABELLED = [("", text) for label, word in SEED_WORDS for _, text in rows_of(label, 20, word)]


def trained(rows, preset="few-labels", changes=None, seed_words=SEED_WORDS, unlabelled=UNLABELLED):
    """Return the model as it is after saving and loading."""
    recipes = presets.recipes(preset, {"seed_words": seed_words, **(changes or {})})
    if presets.reads_unlabelled(recipes):
        rows = [*rows, *unlabelled]
    return model_file.loads(model_file.dumps(presets.train_best(rows, recipes)))


def labels_of(model, *texts):
    return [verdict.label for verdict in model.classify(texts)]


@every_method
@pytest.mark.parametrize("unlabelled", [UNLABELLED, []], ids=["unlabelled rows", "no rows"])
def test_seed_words_alone_make_a_model(preset, changes, unlabelled):
    model = trained([], preset, changes, unlabelled=unlabelled)
    assert labels_of(model, "看足球", "买股票", "吃火鍋") == ["sport", "money", "food"]
    assert model.counts.documents.tolist() == [0, 0, 0]
    assert model.held_out is None
    assert model.calibration is None


@pytest.mark.parametrize("preset", ["few-labels", "auto"])
def test_unlabelled_rows_teach_the_words_that_go_with_seed_words(preset):
    assert labels_of(trained([], preset), "教练和球员", "利率上涨", "麻辣汤底") == ["sport", "money", "food"]


@every_method
def test_a_class_may_have_seed_words_and_no_row(preset, changes):
    model = trained([*rows_of("sport", 30), *rows_of("money", 30)], preset, changes)
    assert dict(zip(model.labels, model.counts.documents, strict=True)) == {
        "food": 0,
        "money": 30,
        "sport": 30,
    }
    assert labels_of(model, "火锅", "教练，球员", "利率，上涨") == ["food", "sport", "money"]
    assert model.held_out.rows == 60


@every_method
def test_rows_of_one_class_are_enough_and_measure_nothing(preset, changes):
    model = trained(rows_of("sport", 60), preset, changes, seed_words=[["food", "火锅"]])
    assert labels_of(model, "火锅", "教练，球员") == ["food", "sport"]
    assert model.held_out is None


@every_method
def test_labelled_rows_overrule_a_wrong_seed_word(preset, changes):
    seed_words = [*SEED_WORDS, ["sport", "债券"]]
    rows = [*rows_of("sport", 40), *rows_of("money", 40), *rows_of("food", 40)]
    for more_rows, leader in ([], "sport"), (rows_of("money", 20, "债券"), "money"):
        (verdict,) = trained(rows + more_rows, preset, changes, seed_words).classify(["债券"])
        assert max(["sport", "money"], key=verdict.probabilities.get) == leader


@every_method
def test_the_score_is_the_sum_of_its_features_and_the_seed_word_shows(preset, changes):
    model = trained([*rows_of("sport", 5), *rows_of("money", 5)], preset, changes)
    explanation = explain(model, "今晚吃火锅")
    total = explanation.prior + model.weights.bias + explanation.times @ model.weights.rows(explanation.ids)
    np.testing.assert_allclose(total, explanation.predictions.scores[0])
    strongest = int(explanation.ids[0])
    assert model.counts.vocabulary.kind(strongest) == FeatureKind.SEED_WORD
    assert model.counts.vocabulary.text(strongest) == "food"
    assert explanation.phrases[0][:2] == (3, 5)


@pytest.mark.parametrize("preset", ["fast", "auto", "few-labels"])
def test_a_seed_label_names_a_class_in_any_script_or_case(preset):
    rows = [("体育", "教练"), ("money", "利率")]
    model = trained(rows, preset, seed_words=[["體育", "足球"], ["Money", "股票"]], unlabelled=[])
    assert model.labels == ("money", "体育")
    assert labels_of(model, "足球", "股票") == ["体育", "money"]


@pytest.mark.parametrize(
    ("preset", "changes", "seed_words", "reason"),
    [
        ("language", {}, SEED_WORDS, "takes no seed words"),
        ("fast", {"smoothing": 0}, SEED_WORDS, "smoothing above 0"),
        *((name, {}, [["food", "火锅"]], "Only “food”") for name in ("fast", "auto", "few-labels")),
    ],
)
def test_what_cannot_work_is_refused_with_its_reason(preset, changes, seed_words, reason):
    with pytest.raises(InputError, match=reason):
        trained([], preset, changes, seed_words)


def test_the_queue_learns_before_the_first_label():
    lesson = Lesson([Text(text) for _, text in UNLABELLED], SEED_WORDS)
    assert len(lesson.least_sure(5)) == 5
    model, figures = lesson.measured(len(UNLABELLED))
    assert labels_of(model, "教练和球员") == ["sport"]
    assert (figures.labels, figures.sample, figures.curve) == (0, 0, [])
