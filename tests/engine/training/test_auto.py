import random

import numpy as np
import pytest

from classifier.common.errors import InputError
from classifier.engine.progress import unwatched
from classifier.engine.scoring import model_file
from classifier.engine.training import auto
from classifier.engine.training.auto import train_auto
from classifier.engine.training.presets import AUTO, recipes
from classifier.engine.training.sampling import shuffled
from classifier.engine.training.trainers import train
from tests.engine.scoring.test_scores import scores
from tests.samples import topics

UNSEEN = [text for _, text in topics(30, seed=7)]


@pytest.mark.parametrize("name", AUTO)
def test_shared_extraction_gives_the_model_that_ordinary_training_gives(name):
    rows = [*topics(150), ("sea", "Ship ahoy, 船来了!"), ("town", "ship ahoy")]
    choices = recipes("auto", {"stopwords": ["山"], "keywords": ["海浪"]})
    shared = auto._SharedFeatures(
        shuffled(rows), ["hill", "sea", "town"], next(iter(choices.values())).features
    )
    model, _ = shared.fit(np.ones(len(rows), bool), choices[name], unwatched)
    assert scores(model, UNSEEN) == pytest.approx(scores(train(rows, choices[name]), UNSEEN), abs=1e-6)


def test_the_leader_is_chosen_whatever_the_row_order_and_the_board_is_saved():
    rows = topics(200)
    model = model_file.loads(model_file.dumps(train_auto(rows, AUTO)))
    assert {score.name for score in model.leaderboard} == set(AUTO)
    assert model.leaderboard[0].log_loss == min(score.log_loss for score in model.leaderboard)
    assert (model.recipe, model.held_out.accuracy) == (
        AUTO[model.leaderboard[0].name],
        model.leaderboard[0].accuracy,
    )
    assert model_file.dumps(train_auto(rows[::-1], AUTO)) == model_file.dumps(model)


@pytest.mark.parametrize("rows", [2, 20])
def test_a_few_rows_are_enough(rows):
    examples = [("sea", "海浪船"), ("hill", "山石松"), *topics(rows - 2, classes=2, purity=0.9)]
    assert [v.label for v in train_auto(examples, AUTO).classify(["海浪船", "山石松"])] == ["sea", "hill"]


def test_the_rare_class_is_found_under_a_fifty_to_one_imbalance():
    rows = topics(2_400, classes=2, purity=0.8)
    seas, hills = ([row for row in rows if row[0] == label] for label in ("sea", "hill"))
    model = train_auto(hills[:1_000] + seas[:20], AUTO)
    assert np.mean([v.label == "sea" for v in model.classify([text for _, text in seas[20:]])]) > 0.8


def test_a_hundred_classes():
    chance = random.Random(0)
    rows = [
        (f"c{n}", " ".join(f"w{3 * n + chance.randrange(3)}" for _ in range(4)))
        for n in range(100)
        for _ in range(6)
    ]
    model = train_auto(rows, AUTO)
    assert len(model.labels) == 100
    assert model.held_out.accuracy > 0.95


def test_a_large_corpus_is_compared_on_a_sample_and_then_learned_whole(monkeypatch):
    monkeypatch.setattr(auto, "SHARED_CHARACTERS", 1_000)
    model = train_auto([*topics(400), ("rare", "孤")], AUTO)
    assert (model.counts.documents.sum(), len(model.labels), len(model.leaderboard)) == (401, 4, len(AUTO))


def test_auto_takes_no_orders_about_the_method():
    with pytest.raises(InputError, match="chooses the method"):
        recipes("auto", {"event_model": "mixed"})
