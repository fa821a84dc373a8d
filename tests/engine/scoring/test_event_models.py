import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB

from classifier.common.errors import InputError
from classifier.common.messages import TrainingMessage
from classifier.engine.explanation.contributions import explain
from classifier.engine.explanation.score_table import score_table
from classifier.engine.scoring import model_file, scorer
from classifier.engine.scoring.event_models.base import EventModel, Formula
from classifier.engine.scoring.event_models.registry import EVENT_MODELS
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.weights import CountedWeights
from classifier.engine.training import presets
from classifier.engine.training.trainers import train
from tests.engine.scoring.test_scores import MAIL, scores
from tests.samples import topics

# scikit-learn's estimator, and whether it learns from and scores each feature only once.
ORACLES = {
    "multinomial": (MultinomialNB, False, False),
    "binary": (MultinomialNB, True, True),
    "mixed": (MultinomialNB, False, True),
    "bernoulli": (BernoulliNB, True, True),
    "complement": (ComplementNB, False, False),
}


@pytest.mark.parametrize("name", ORACLES)
@pytest.mark.parametrize("smoothing", [0.01, 1, 3])
@pytest.mark.parametrize("table_cells", [scorer.MAX_TABLE_CELLS, 1], ids=["whole table", "rows on demand"])
def test_scores_agree_with_scikit_learn(name, smoothing, table_cells, monkeypatch):
    monkeypatch.setattr(scorer, "MAX_TABLE_CELLS", table_cells)
    estimator, counts_once, scores_once = ORACLES[name]
    labels, texts = zip(*topics(120, classes=4), strict=True)
    unseen = [text for _, text in topics(30, seed=1)]
    vectorizer = CountVectorizer(analyzer="char", ngram_range=(1, 3))
    learned, asked = vectorizer.fit_transform(texts), vectorizer.transform(unseen)
    oracle = estimator(alpha=smoothing).fit(learned.sign() if counts_once else learned, labels)
    expected = oracle.predict_joint_log_proba(asked.sign() if scores_once else asked)
    if name == "complement":  # scikit-learn leaves the prior out.
        expected += oracle.class_log_prior_
    model = train(zip(labels, texts, strict=True), Recipe(event_model=name, smoothing=smoothing))
    assert scores(model, unseen) == pytest.approx(expected / np.log(2), rel=1e-11)


@pytest.mark.parametrize(("smoothing", "expected"), [(1, [0.01875, 0.177778]), (0, [0, 0.225])])
def test_bernoulli_gives_the_worked_spam_numbers(smoothing, expected):
    model = train(MAIL, Recipe(event_model="bernoulli", smoothing=smoothing))
    assert 2 ** scores(model, ["free prize"])[0] == pytest.approx(expected, rel=1e-5)


def test_unsmoothed_bernoulli_rules_out_a_class_whose_constant_feature_is_absent():
    model = train(
        [("a", "x y"), ("a", "x"), ("b", "x y"), ("b", "y")], Recipe(event_model="bernoulli", smoothing=0)
    )
    assert 2 ** scores(model, ["x y", "y"]) == pytest.approx(np.array([[0.25, 0.25], [0, 0.25]]))
    assert [float(bits) for bits in score_table(model, explain(model, "y"), [0, 1], listed=9).total] == [
        -np.inf,
        -2,
    ]


def test_the_complement_model_explains_why_it_needs_smoothing():
    with pytest.raises(InputError, match="needs smoothing above 0"):
        Recipe(event_model="complement", smoothing=0)


def test_an_unknown_event_model_is_an_error():
    with pytest.raises(InputError, match="“poisson” is not an event model"):
        Recipe(event_model="poisson")


def test_a_new_event_model_needs_only_its_class_and_its_entry(monkeypatch):
    class Unsmoothed(EventModel):
        def weights(self, counts, config):
            return CountedWeights(counts, self.estimator(counts), 0)

        def formula(self, counts):
            return Formula()

        def validate(self, config):
            if config.smoothing != 1:
                raise InputError(TrainingMessage.COMPLEMENT_NEEDS_SMOOTHING)

    monkeypatch.setitem(EVENT_MODELS, "unsmoothed", Unsmoothed("Unsmoothed"))
    model = train(MAIL, presets.recipes("fast", {"event_model": "unsmoothed"})["fast"])
    expected = train(MAIL, Recipe(smoothing=0)).classify(["free"])
    assert model_file.loads(model_file.dumps(model)).classify(["free"]) == expected
    with pytest.raises(InputError, match="needs smoothing"):
        Recipe(event_model="unsmoothed", smoothing=2)
