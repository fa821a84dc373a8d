import pytest

from classifier.common.errors import InputError
from classifier.engine.scoring import model_file
from classifier.engine.training.auto import train_auto
from classifier.engine.training.fitting import CountAccumulator, counter_for, fit
from classifier.engine.training.presets import recipes, train_best
from classifier.engine.training.trainers import train
from tests.labelling import TRUTH, comments

ROWS = [(label, text) for text, label in TRUTH.items()]
UNLABELLED = [("", text) for text in TRUTH]
FEW_LABELS = recipes("few-labels", {})


def accuracy(model):
    test = comments(seed=1)
    return (
        sum(v.label == label for v, label in zip(model.classify(list(test)), test.values(), strict=True))
        / 400
    )


def test_unlabelled_rows_teach_words_that_no_labelled_row_has():
    model = train_best(ROWS[:3] + UNLABELLED, FEW_LABELS)
    assert accuracy(model) > 0.98 > 0.95 > accuracy(train_best(ROWS[:3], FEW_LABELS))
    assert model.counts.documents.tolist() == [1, 2]


def test_the_model_is_calibrated_stored_and_independent_of_row_order():
    model = train_best(ROWS[:60] + UNLABELLED[60:], FEW_LABELS)
    data = model_file.dumps(model)
    assert (model.held_out.rows, model.calibration is not None) == (60, True)
    assert model_file.loads(data).classify(list(TRUTH)) == model.classify(list(TRUTH))
    assert model_file.dumps(train_best((ROWS[:60] + UNLABELLED[60:])[::-1], FEW_LABELS)) == data


def test_picked_rows_neither_measure_the_model_nor_set_its_prior():
    picked = [row for row in ROWS[60:] if row[0] == "好评"]
    model = train_best(ROWS[:60] + picked, FEW_LABELS, picked={text for _, text in picked})
    assert model.held_out.rows == 60
    assert model.recipe.prior == {"好评": 22 / 64, "差评": 42 / 64}


def test_auto_tries_it_only_with_unlabelled_rows():
    for extra, tried in ((UNLABELLED, True), ([], False)):
        model = train_best(ROWS[:60] + extra, recipes("auto", {"confidence": 0.8}))
        assert ("few labels" in [each.name for each in model.leaderboard]) == tried
        assert (model.labels, model.recipe.rule.confidence) == (("好评", "差评"), 0.8)


def test_auto_compares_nothing_on_rows_that_are_too_few_to_calibrate():
    for extra, event_model in ((UNLABELLED, "em"), ([], "binary")):
        model = train_best(ROWS[:40] + extra, recipes("auto", {}))
        assert (model.recipe.event_model, model.leaderboard, model.held_out.rows) == (event_model, (), 40)


def test_it_needs_two_classes():
    with pytest.raises(InputError, match="at least two classes"):
        train_best(ROWS[:1] + UNLABELLED, FEW_LABELS)


def test_train_uses_em_for_an_em_recipe():
    rows = ROWS[:3] + UNLABELLED
    model = train(rows, FEW_LABELS["few-labels"])
    assert model.labels == tuple(sorted({label for label, _ in ROWS}))
    assert accuracy(model) > 0.98
    assert model_file.dumps(model) == model_file.dumps(train_best(rows, FEW_LABELS))


def test_no_other_way_of_training_takes_an_em_recipe():
    recipe = FEW_LABELS["few-labels"]
    counts = counter_for(recipe).add(ROWS[:60]).counts()
    with pytest.raises(TypeError, match="cannot be fitted to counts"):
        fit(counts, ROWS[:60], recipe)
    with pytest.raises(TypeError, match="cannot be fitted to counts"):
        CountAccumulator(recipe, max_classes=10)
    with pytest.raises(TypeError, match="cannot be fitted to counts"):
        train_auto(ROWS[:60], FEW_LABELS)


def test_em_keeps_to_the_limit_on_classes():
    with pytest.raises(InputError, match="2"):
        train([*ROWS[:60], ("third", "孤")], FEW_LABELS["few-labels"], max_classes=2)
