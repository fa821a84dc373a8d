import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn.metrics import f1_score

from classifier.engine.explanation.contributions import explain
from classifier.engine.explanation.keywords import label_keywords, top_keywords
from classifier.engine.multi_label.recipe import recipe
from classifier.engine.multi_label.training import train
from classifier.engine.multi_label.truth import micro_f1, truth_of
from tests.multi_label_reviews import reviews

TEXTS = ["味道很好，就是有点贵", "今天下雨\x1f骑手迷路了，骑手迷路了", "周末在家", "", "zzz"]


@pytest.fixture(scope="module")
def model():
    return train(reviews(300), recipe({}))


def test_a_text_gets_each_label_that_it_speaks_of_with_the_likeliest_first(model):
    verdict = model.classify(["味道很好，就是有点贵"])[0]
    assert set(verdict.labels) == {"口味", "价格"}
    assert verdict.label == verdict.labels[0] == max(verdict.probabilities, key=verdict.probabilities.get)
    assert verdict.decided
    assert sum(verdict.probabilities.values()) > 1.5


def test_a_text_with_none_of_the_labels_is_decided_and_one_without_evidence_is_not(model):
    none, unknown = model.classify(["周末在家，随便点的", "zzz"])
    assert (none.labels, none.label, none.decided, none.reason) == ([], None, True, None)
    assert (unknown.labels, unknown.decided, unknown.reason) == ([], False, "no_evidence")
    assert list(unknown.probabilities.values()) == pytest.approx((model.label_rows + 0.5) / 301)


def test_no_texts_give_no_verdicts(model):
    assert model.classify([]) == []


@pytest.mark.parametrize(
    "changes", [{}, {"first_sentence_weight": 2.0, "title_weight": 3.0}, {"seed_words": [["环境", "在家"]]}]
)
def test_each_labels_binary_model_gives_its_probability_and_reasons_that_add_up_to_its_score(changes):
    model = train(reviews(120, noise=0.1), recipe(changes))
    predictions = model.predict(TEXTS)
    for column, label in enumerate(model.labels):
        binary = model.binary(label)
        assert binary.predict(TEXTS).probabilities[:, 0] == pytest.approx(
            predictions.probabilities[:, column]
        )
        explanation = explain(binary, TEXTS[0])
        for_label = explanation.contributions.sum() * (1 if explanation.favoured == 0 else -1)
        assert model.intercepts[column] + for_label == pytest.approx(predictions.scores[0, column])


def test_a_labels_keywords_count_rows_with_it_and_rows_without_it(model):
    rows = reviews(300)
    keyword = next(each for each in top_keywords(model.binary("价格"), 0, 50) if each.text == "有点")
    assert keyword.count == sum("有点" in text and "价格" in labels for labels, text in rows)
    assert keyword.count_elsewhere == sum("有点" in text and "价格" not in labels for labels, text in rows)


def test_where_every_row_had_a_label_a_text_gets_its_likeliest_unless_that_is_very_unlikely():
    model = train([row for row in reviews(400, noise=0.1) if row[0]], recipe({}))
    assert model.always_labels
    predictions = model.predict([text for _, text in reviews(200, seed=1, share=0.1)])
    best = predictions.probabilities.max(axis=1)
    assert ((best >= 0.05) & (best < 0.5)).any()
    assert (predictions.chosen.any(axis=1) == (best >= 0.05)).all()

    sure_model = train([row for row in reviews(400) if row[0]], recipe({}))
    assert sure_model.classify(["周末在家，随便点的"])[0].labels == []


def test_micro_f1_is_scikit_learns():
    truth = truth_of([("a", "b"), (), ("b", "other"), None], ["a", "b"])
    chosen = np.array([[1, 0], [0, 1], [0, 1], [1, 1]], bool)
    assert truth.tolist() == [[True, True], [False, False], [False, True], [False, False]]
    assert micro_f1(truth, chosen) == pytest.approx(f1_score(truth, chosen, average="micro"))


def test_a_word_that_occurs_only_with_its_label_leads_its_keywords():
    recalls = [(("recall",), "recalled cars")] * 30 + [(("recall",), "recalled")] * 20
    others = [((), "cars")] * 40 + [((), "rain")] * 400
    found = label_keywords(train(recalls + others, recipe({})), "recall", 2)
    assert [keyword.text for keyword in found.in_favour] == ["recalled", "cars"]
    assert [keyword.text for keyword in found.against] == ["rain"]
    chi_square = chi2_contingency([[30, 20], [40, 400]], correction=False).statistic
    assert found.in_favour[1].reliability == pytest.approx(chi_square**0.5)
