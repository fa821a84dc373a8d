import random
from itertools import compress

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB
from sklearn.pipeline import make_pipeline

from classifier.common.errors import InputError
from classifier.engine.evaluation import cross_validation, fold_counts
from classifier.engine.evaluation.cross_validation import cross_validate
from classifier.engine.evaluation.fold_counts import FoldCounts
from classifier.engine.examples import truth_of
from classifier.engine.scoring.event_models.registry import EVENT_MODELS
from classifier.engine.text.positions import titled
from classifier.engine.training.fitting import held_out_scores
from classifier.engine.training.held_out import calibrate
from classifier.engine.training.presets import AUTO, recipes, train_best
from classifier.engine.training.sampling import text_hash
from classifier.engine.training.trainers import train
from tests.samples import topics

LABELS = ["hill", "sea", "town"]
ROWS = [
    (label, titled(text[:2] * (row % 3 == 0), f"{text[:5]}，{text[5:]} w{row % 170}。{text[::-3]}"))
    for row, (label, text) in enumerate(topics(1_000))
]
FOLDS = np.arange(len(ROWS)) % 4
COUNTING = [name for name, event_model in EVENT_MODELS.items() if not event_model.learned]
CHANGES = [
    *({"event_model": name} for name in COUNTING),
    *({"event_model": name, "min_count": 3, "smoothing": 0.2} for name in COUNTING),
    {"event_model": "bernoulli", "smoothing": 0},
    {"strongest": 40},
    {"edges": True, "punctuation": True, "any_script": True, "title_weight": 2},
    {"keywords": ["海浪船", "w7"], "stopwords": ["w8"], "min_count": 9, "jieba": "precise", "word_order": 2},
    {"character_orders": (1, 3), "prior": "smoothed", "target_accuracy": 0.99},
    {"edges": True, "flag_scrambled": True},
    {"fragments": 1},
    {"name": "top-k", "k": 200},
    {"name": "vote", "edges": True, "punctuation": True},
]


def texts_of(rows):
    return [text for _, text in rows]


@pytest.fixture(params=[0, 10**9], ids=["counted once", "trained for each fold"])
def _either_way(request, monkeypatch):
    monkeypatch.setattr(cross_validation, "_SHARED_FROM_ROWS", request.param)


@pytest.mark.parametrize("changes", CHANGES, ids=str)
def test_a_folds_model_judges_as_one_really_trained_and_calibrated_on_the_other_folds(changes):
    recipe = recipes("fast", changes)["fast"]
    counts = FoldCounts(texts_of(ROWS), truth_of(ROWS, LABELS), LABELS, FOLDS, recipe)
    others, texts = list(compress(ROWS, FOLDS != 1)), texts_of(compress(ROWS, FOLDS == 1))
    sample = [row for row in others if text_hash(row[1]) < 2**32 / 5]
    trial = held_out_scores(train([row for row in others if row not in sample], recipe), sample)
    real = calibrate(train(others, recipe), [trial]).predict(texts)

    predictions = counts.model_without(1, recipe).predict(texts)

    assert predictions.scores == pytest.approx(real.scores, abs=1e-9)
    assert predictions.probabilities == pytest.approx(real.probabilities, abs=1e-4)
    assert predictions.outcomes.tolist() == real.outcomes.tolist()
    assert predictions.favoured.tolist() == real.favoured.tolist()


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize(
    ("changes", "oracle"),
    [
        ({"event_model": "multinomial"}, MultinomialNB()),
        ({"event_model": "bernoulli"}, BernoulliNB()),
        ({"event_model": "complement", "prior": "uniform"}, ComplementNB()),
    ],
)
def test_the_verdicts_are_scikit_learns(changes, oracle):
    labels, texts = zip(*(rows := topics(400)), strict=True)
    pipeline = make_pipeline(CountVectorizer(analyzer="char", ngram_range=(1, 3)), oracle)
    expected = cross_val_predict(pipeline, texts, labels, cv=PredefinedSplit(FOLDS[:400]))
    results = cross_validate(rows, FOLDS[:400], recipes("fast", changes))
    assert [LABELS[column] for column in results.favoured] == expected.tolist()


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("changes", [{"min_count": 2, "target_accuracy": 0.95}, {"name": "top-k"}])
def test_nothing_in_a_fold_reaches_its_own_model(changes):
    watched, choices = (FOLDS == 0) & (np.arange(len(ROWS)) < 400), recipes("fast", changes)
    altered = [
        row if fold or is_watched else ("town", f"{row[1][::-1]}之乎 new{number}")
        for number, (row, fold, is_watched) in enumerate(zip(ROWS, FOLDS, watched, strict=True))
    ]
    before, after = cross_validate(ROWS, FOLDS, choices), cross_validate(altered, FOLDS, choices)
    assert after.probabilities[watched] == pytest.approx(before.probabilities[watched], abs=1e-9)
    assert after.outcomes[watched].tolist() == before.outcomes[watched].tolist()
    assert after.favoured[watched].tolist() == before.favoured[watched].tolist()
    assert after.probabilities[FOLDS == 1] != pytest.approx(before.probabilities[FOLDS == 1], abs=1e-3)


def test_leaving_features_out_changes_no_clue(monkeypatch):
    quick = cross_validate(ROWS, FOLDS, recipes("fast", {}))
    monkeypatch.setattr(fold_counts, "_needs_every_feature", lambda recipe: True)
    assert len(quick.phrases) > 50
    assert quick.phrases == cross_validate(ROWS, FOLDS, recipes("fast", {})).phrases


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize(
    "changes",
    [{}, {"prior": {"farm": 1, "hill": 2, "sea": 2, "town": 2}}, {"name": "top-k", "target": "farm"}],
)
def test_a_class_that_lies_wholly_in_one_fold_is_never_guessed_there(changes):
    rows, folds = [*ROWS[:300], ("farm", "田麦海"), ("farm", "田牛山")], np.append(FOLDS[:300], [2, 2])
    results = cross_validate(rows, folds, recipes("fast", changes))
    assert results.labels == ("farm", *LABELS)
    assert results.p_true[-2:].tolist() == [0, 0]
    assert not results.probabilities[folds == 2, 0].any()
    assert results.right[folds == 2].mean() > 0.7
    assert {300, 301} <= results.phrases.keys()


@pytest.mark.usefixtures("_either_way")
def test_random_labels_score_chance_and_are_seldom_decided():
    chance = random.Random(0)
    results = cross_validate([(chance.choice("ab"), text) for _, text in ROWS], FOLDS, recipes("fast", {}))
    assert results.right.mean() == pytest.approx(0.5, abs=0.05)
    assert results.decided.mean() < 0.05


@pytest.mark.parametrize(
    "choices",
    [AUTO, recipes("sentiment", {}), recipes("fast", {"max_documents_per_class": 20})],
    ids=["auto", "learned", "capped"],
)
def test_what_cannot_be_added_up_is_chosen_and_trained_inside_each_fold(choices, monkeypatch):
    monkeypatch.setattr(cross_validation, "_SHARED_FROM_ROWS", 0)
    rows, folds, shares = ROWS[:160], FOLDS[:160] % 2, []
    results = cross_validate(rows, folds, choices, explained=False, on_progress=shares.append)
    real = train_best(rows[1::2], choices).predict(texts_of(rows[::2]))
    assert results.probabilities[::2] == pytest.approx(real.probabilities)
    assert results.phrases == {}
    assert shares == sorted(shares)
    assert shares[0] <= 1 / 3 < 2 / 3 <= shares[-1] <= 1


@pytest.mark.usefixtures("_either_way")
def test_a_fold_with_no_known_feature_has_no_evidence():
    rows = [("a", "海"), ("b", "山"), ("a", "海浪"), ("b", "山石"), ("a", "之"), ("b", "乎")]
    results = cross_validate(rows, np.array([0, 0, 1, 1, 2, 2]), recipes("fast", {}))
    assert results.favoured.tolist() == [0, 1, 0, 1, -1, -1]


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize(
    ("labels", "text", "cause"),
    [("aaaa", "海", "at least two classes"), ("abaa", "海", "single class"), ("aabb", "。", "no words")],
)
def test_rows_that_cannot_be_learned_from_are_refused(labels, text, cause):
    with pytest.raises(InputError, match=cause):
        cross_validate([(label, text) for label in labels], np.array([0, 1, 0, 1]), recipes("fast", {}))
