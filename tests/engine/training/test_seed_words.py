import numpy as np
import pytest

from classifier.common.errors import InputError
from classifier.engine.evaluation.cross_validation import cross_validate
from classifier.engine.evaluation.learning_curve import learning_curve
from classifier.engine.explanation.contributions import explain
from classifier.engine.labelling.learning import Lesson
from classifier.engine.labelling.texts import Text
from classifier.engine.progress import unwatched
from classifier.engine.scoring import model_file
from classifier.engine.scoring.recipe import Rule
from classifier.engine.text.features import FeatureKind
from classifier.engine.training import presets
from classifier.engine.training.fitting import CountAccumulator, ignore_stage, train_from_counts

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
# Counting, regression, EM, and the choice among them.
each_way_of_training = pytest.mark.parametrize("preset", ["fast", "sentiment", "few-labels", "auto"])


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
def test_seed_words_alone_make_a_model(preset, changes):
    model = trained([], preset, changes, unlabelled=[])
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


@each_way_of_training
def test_rows_of_one_class_are_enough_and_measure_nothing(preset):
    model = trained(rows_of("sport", 60), preset, seed_words=[["food", "火锅"]])
    assert labels_of(model, "火锅", "教练，球员") == ["food", "sport"]
    assert model.held_out is None


@each_way_of_training
def test_labelled_rows_overrule_a_wrong_seed_word(preset):
    seed_words = [*SEED_WORDS, ["sport", "债券"]]
    rows = [*rows_of("sport", 40), *rows_of("money", 40), *rows_of("food", 40)]
    for more_rows, leader in ([], "sport"), (rows_of("money", 20, "债券"), "money"):
        (verdict,) = trained(rows + more_rows, preset, seed_words=seed_words).classify(["债券"])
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
        ("fast", {}, [*SEED_WORDS, ["", "火锅"]], "neither may be blank"),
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


@pytest.mark.parametrize(("seen", "bits"), [(0, 10), (10, 5), (90, 1)])
def test_the_head_start_fades_as_rows_show_the_word(seen, bits):
    # The classes have the same rows, so the counts favour neither.
    rows = [(label, text) for label in ("sport", "money") for text in ["教练", *["足球"] * (seen // 2)]]
    model = trained(rows, "fast", seed_words=[["sport", "足球"]])
    money, sport = model.predict(["足球"]).scores[0]
    assert sport - money == pytest.approx(bits)


def test_the_top_k_rule_counts_the_head_start():
    model = trained([*rows_of("sport", 5), *rows_of("money", 5)], "fast")
    verdicts = model.classify(["股票", "足球"], rule=Rule("top-k", target="money"))
    assert [verdict.label for verdict in verdicts] == ["money", "sport"]


def test_a_class_with_no_rows_takes_its_share_from_its_seed_words():
    model = trained([*rows_of("sport", 100, "足球"), *rows_of("money", 100, "股票")])
    # 20 of the 300 rows with a seed word have one of food's. The labels alone would give it 2 in 206.
    assert model.recipe.prior["food"] == pytest.approx((20 / 300) / (20 / 300 + 204 / 206), abs=1e-5)
    assert labels_of(model, "麻辣汤底") == ["food"]


def test_counting_in_shards_gives_the_same_model():
    rows = [*rows_of("sport", 40, "足球"), *rows_of("money", 40, "股票")]
    recipes = presets.recipes("fast", {"seed_words": SEED_WORDS})
    own, other = (CountAccumulator(recipes["fast"], max_classes=3) for _ in range(2))
    own.add(rows[:30])
    other.add(rows[30:])
    own.absorb(other.packed())
    sharded = train_from_counts(own, ignore_stage, unwatched)
    assert model_file.dumps(sharded) == model_file.dumps(presets.train_best(rows, recipes))


@pytest.mark.parametrize("preset", ["fast", "few-labels", "sentiment"])
def test_classes_with_only_seed_words_count_towards_the_limit(preset):
    recipes = presets.recipes(preset, {"seed_words": SEED_WORDS})
    with pytest.raises(InputError, match="more than 2 different labels"):
        presets.train_best(rows_of("sport", 3), recipes, max_classes=2)


# From 1,000 rows, the folds of a counted model share their counts.
@pytest.mark.parametrize(("preset", "size"), [("fast", 20), ("fast", 500), ("few-labels", 20), ("auto", 10)])
def test_cross_validation_finds_a_class_whose_only_row_is_held_out(preset, size):
    rows = [("FOOD", "火锅"), *rows_of("sport", size), *rows_of("money", size)]
    recipes = presets.recipes(preset, {"seed_words": [*SEED_WORDS, ["weather", "下雨"]]})
    results = cross_validate(rows, np.arange(len(rows)) % 2, recipes)
    assert results.labels == ("FOOD", "money", "sport", "weather")
    assert results.right.all()


def test_a_learning_curve_takes_a_class_with_only_seed_words():
    rows = [*rows_of("sport", 40), *rows_of("money", 40)]
    curve = learning_curve(rows, presets.recipes("fast", {"seed_words": SEED_WORDS}))
    assert curve.points[-1].accuracy == 1
