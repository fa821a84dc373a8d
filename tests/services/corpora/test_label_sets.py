"""A set of labels is one record, which follows its labels through renames, merges and a conversion."""

import pytest

from classifier.common.errors import InputError
from classifier.engine.evaluation.folds import FoldConfig
from classifier.models import Answer, Card, Label, LabelPart
from classifier.services.cards import dealing
from classifier.services.corpora import conversion, corpora, label_sets, labels, splitting
from classifier.services.corpora.row_counts import RowTotals
from classifier.services.db.snapshots import snapshot
from classifier.services.labelling.queue import QueueDeck
from classifier.services.study.groups import Group
from tests.label_set_corpora import REVIEWS, add, corpus_of, sets_in
from tests.labelling import label, labelling_of


def test_equal_sets_are_one_record_and_a_set_of_one_is_its_label(team):
    corpus = corpus_of(team)
    taste, delivery = labels.all_named(corpus, ["口味", "配送"]).values()
    both = label_sets.interned(corpus, [delivery, taste, delivery])
    assert both == label_sets.named(corpus, ("口味", "配送")) == corpus.rows.earliest("pk").label
    assert (label_sets.parts_of(both), str(both)) == ([taste, delivery], "口味, 配送")
    assert label_sets.interned(corpus, [taste]) == taste
    assert label_sets.parts_of(label_sets.named(corpus, ())) == []
    assert label_sets.named(corpus, None) is None


def test_rows_are_counted_and_read_by_single_label(team):
    corpus = corpus_of(team)
    add(team, corpus, [(("价格", "口味"), "模型标的")], split="model")
    totals = RowTotals(corpus)
    assert [(each.label, each.rows) for each in totals.labels] == [
        ("价格", 3),
        ("口味", 4),
        ("配送", 3),
        ("", 1),
    ]
    assert (totals.rows, totals.matching(split="train"), totals.none_of_these.rows) == (7, 6, 1)
    assert label_sets.sizes([corpus], "") == {"价格": 2, "口味": 3, "配送": 3}
    assert set(labels.ids_by_name(corpus.labels.all())) == {"价格", "口味", "配送"}
    with snapshot() as moment:
        assert list(label_sets.examples(moment, [corpus], "train", lambda _: lambda: None)) == REVIEWS[:5]
        with pytest.raises(InputError, match="is a multi-label corpus"):
            list(corpora.labelled_examples(moment, [corpus], "train", lambda _: lambda: None))


def test_a_set_may_be_far_longer_than_a_name(team):
    names = tuple(sorted(chr(0x4E00 + number) * 100 for number in range(300)))
    assert sets_in(corpus_of(team, [(names, "长")])) == [names]


def test_the_class_limit_counts_labels_and_not_their_combinations(team, limit):
    limit(classes=3)
    corpus = corpus_of(team)
    with pytest.raises(InputError):
        add(team, corpus, [(("口味", "包装"), "盒子破了")])
    assert len(sets_in(corpus)) == len(REVIEWS)


def test_a_rename_changes_every_set_and_the_former_name_leads_to_it(team):
    corpus = corpus_of(team)
    assert labels.rename(corpus, user=team.owner, old="配送", new="一送") == 3
    add(team, corpus, [(("口味", "配送"), "再来一份")])
    found = sets_in(corpus)
    assert found[0] == found[-1] == ("一送", "口味")


def test_a_merge_joins_the_sets_that_become_equal_with_their_cards_and_answers(team):
    corpus = corpus_of(team)
    old = label_sets.named(corpus, ("价格", "配送"))
    card = Card.objects.create(kind="queue", row_id=1, label=old, suggestion=old)
    answer = Answer.objects.create(card=card, label=old)
    labels.rename(corpus, user=team.owner, old="价格", new="口味")
    both = ("口味", "配送")
    assert sets_in(corpus) == [both, ("口味",), both, both, (), None]
    new = label_sets.named(corpus, both)
    card.refresh_from_db()
    answer.refresh_from_db()
    assert corpus.rows.filter(label=new).count() == 3
    assert card.label == card.suggestion == answer.label == labels.present(corpus, old.pk) == new

    labels.rename(corpus, user=team.owner, old="配送", new="口味")
    assert sets_in(corpus) == [("口味",)] * 4 + [(), None]
    assert label_sets.names_by_id(corpus.labels.all())[old.pk] == ("口味",)


def test_deleting_a_corpus_deletes_its_sets(team):
    corpora.delete_corpus(corpus_of(team), user=team.owner)
    assert (Label.objects.count(), LabelPart.objects.count()) == (0, 0)


def test_a_conversion_splits_combined_classes_and_keeps_the_queues_answers(team):
    labelling = labelling_of(team, ["一", "二", "三", "四"])
    corpus = labelling.corpus
    said = {"一": "口味,配送", "二": "配送， 口味", "三": "甲", "四": "其他（丙、丁）"}
    shown = label(labelling, team.owner, 4, said.get)
    labels.rename(corpus, user=team.owner, old="甲", new="甲,乙")
    learned_from = labels.ids_by_name(corpus.labels.all())
    group = Group(label="口味,配送").with_present_label([corpus.pk])

    conversion.make_multi_label(corpus, user=team.owner, splits=conversion.combinations(corpus))
    assert sets_in(corpus) == [("口味", "配送"), ("口味", "配送"), ("乙", "甲"), ("其他（丙、丁）",)]
    assert [answer.label for answer in Answer.objects.all()] == [
        corpus.rows.get(pk=each.row.pk).label for each in shown
    ]
    assert labels.former_names(corpus) == {}
    # What remembered a combined class must not take it for a label without a name.
    assert labels.names_of_classes(corpus.labels.all(), ["口味,配送"], learned_from) == {
        "口味,配送": "口味,配送"
    }
    assert group.with_present_label([corpus.pk]) == group

    labelling.refresh_from_db()
    first = Answer.objects.get(card__row_id=corpus.rows.get(text="一").pk)
    dealing.undo(QueueDeck(labelling), user=team.owner, answer_id=first.pk)
    assert sets_in(corpus)[0] is None


@pytest.mark.parametrize("seed", range(3))
def test_a_test_set_has_each_label_that_two_texts_have(team, seed):
    examples = [(("常见",) if number % 2 else (), f"第{number}条") for number in range(200)]
    examples += [(("常见", f"少见{number % 5}"), f"少见的第{number}条") for number in range(10)]
    examples += [(("仅有", "常见"), "只有一条"), examples[-1]]
    corpus = corpus_of(team, examples)
    assert 40 <= splitting.set_aside(corpus, user=team.owner, config=FoldConfig(seed=seed)) <= 49
    train, test = (label_sets.sizes([corpus], split) for split in ("train", "test"))
    assert set(train) == {*test, "仅有"} != set(test)
    assert len(train) == 7
    assert corpus.rows.filter(text=examples[-1][1]).values("split").distinct().count() == 1


def test_label_sets_are_not_added_to_a_corpus_that_has_just_become_single_label(team):
    corpus = corpus_of(team, [])
    conversion.set_kind(team.project.corpora.get(), is_multi_label=False)
    with pytest.raises(InputError, match="Add the rows again"):
        add(team, corpus, REVIEWS)
    assert not corpus.rows.exists()
