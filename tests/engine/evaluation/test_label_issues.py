import pytest

from classifier.common.errors import InputError
from classifier.engine.evaluation import label_issues
from classifier.engine.training.presets import FAST
from classifier.engine.training.trainers import train
from tests.samples import topics

ROWS = topics(150, purity=1)


def test_planted_wrong_labels_make_the_whole_queue_the_least_likely_first():
    planted = [("hill", "海浪街"), ("town", "山石松云峰岭山石")]
    found = list(label_issues.wrong_labels(ROWS + planted))
    assert [(each.place, each.runner_up) for each in found] == [(151, "town"), (150, "hill")]
    assert [each.suggestion for each in found] == ["hill", "sea"]
    assert found[0].p_true < found[1].p_true < 0.5 < found[1].confidence
    assert all(phrase.bits > 0 for phrase in found[0].phrases)


def test_copies_of_a_wrong_row_cannot_vouch_for_each_other():
    found = label_issues.wrong_labels(ROWS + [("hill", "海浪甲乙丙丁戊己庚辛")] * 8)
    assert sorted(each.place for each in found) == list(range(150, 158))


def test_labels_that_occur_once_come_first_and_the_surer_suggestion_leads():
    found = list(
        label_issues.wrong_labels([*ROWS, ("hill", "海浪船鱼"), ("see", "海浪街"), ("saa", "海浪船鱼盐潮")])
    )
    assert [each.place for each in found] == [152, 151, 150]


def test_one_class_is_refused():
    with pytest.raises(InputError, match="at least two classes"):
        label_issues.wrong_labels([("sea", "海"), ("sea", "浪")])


def test_the_least_sure_texts_are_found_across_chunks(monkeypatch):
    monkeypatch.setattr(label_issues, "_CHUNK_CHARACTERS", 50)
    model, texts = train(ROWS, FAST), [text for _, text in topics(60, purity=0.3, seed=1)] + ["？"]
    verdicts = model.classify(texts)
    sureness = [each.probabilities.get(each.label, 0) for each in verdicts]
    found = label_issues.least_sure(model, iter(texts), 10)
    assert [each.place for each in found] == sorted(range(61), key=sureness.__getitem__)[:10]
    assert [each.suggestion for each in found] == ["", *(verdicts[each.place].label for each in found[1:])]
