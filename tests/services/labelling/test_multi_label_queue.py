import pytest

from classifier.common.errors import InputError
from classifier.models import Split, WordList
from classifier.services.corpora import labels, row_counts, word_lists
from classifier.services.labelling import learning, model_labels, seed_words
from classifier.services.labelling.queue import shows_suggestion
from classifier.services.trained_models import trained_models
from classifier.services.training import training
from tests import labelling as single_label
from tests.labelling import figures
from tests.multi_label_queue import LABEL_SETS, SEED_WORDS, label, labelling_of
from tests.pages import soup, table_rows, texts
from tests.workers import ran


def test_the_queue_learns_label_sets_and_its_model_labels_the_rest(team):
    labelling, owner = labelling_of(team), team.owner
    corpus = labelling.corpus
    label(labelling, owner, 80)  # They are all random, because no round has run yet.
    turns = label(labelling, owner, 3)
    assert [(turn.card.way, shows_suggestion(*turn)) for turn in turns] == [("least_sure", True)] * 3
    assert (
        "its closest call is" in texts(soup(team.client().get(f"/corpora/{corpus.pk}/labelling/")), "#why")[0]
    )
    offered = team.api().post(f"corpora/{corpus.pk}/labelling/next", {}).json()["item"]
    assert offered["suggestion"]["labels"] == list(LABEL_SETS[offered["text"]])

    stored = ran(learning.save_model(labelling, user=owner)).model
    found = figures(labelling, owner)
    assert (stored.is_multi_label, stored.rows, stored.picked_rows, found.sample) == (True, 83, 3, 80)
    assert stored.held_out_micro_f1 == pytest.approx(found.curve[-1].micro_f1)
    page = soup(team.client().get(labelling.get_absolute_url()))
    assert "micro-F1" in texts(page, "#findings")[0]
    assert [row[0] for row in table_rows(page, "#table-shares")] == ["价格", "口味", "配送", "None of these"]
    assert len(table_rows(page, "#table-shares-by-column")) == 8

    labels.rename(corpus, user=owner, old="配送", new="送餐")
    labelling.refresh_from_db()
    ran(model_labels.accept(labelling, user=owner, probability=0.9))
    marked = corpus.rows.filter(split=Split.MODEL)
    assert marked.count() == found.acceptable[1].rows > 100
    for row in marked:
        assert row.label_names == tuple(name.replace("配送", "送餐") for name in LABEL_SETS[row.text])
    assert any(row.label_names == () for row in marked)
    assert row_counts.stored(corpus) == row_counts.count(corpus.rows)


def test_rows_with_none_of_the_labels_are_nothing_to_learn_from(team):
    labelling = labelling_of(team)
    label(labelling, team.owner, 2, lambda text: ())
    assert figures(labelling, team.owner).labels == 0
    with pytest.raises(InputError, match="nothing to learn"):
        learning.save_model(labelling, user=team.owner)


@pytest.mark.parametrize(
    ("begin", "pairs"),
    [(labelling_of, SEED_WORDS), (single_label.labelling_of, [("好评", "好吃"), ("差评", "难吃")])],
)
def test_seed_words_teach_before_any_label_and_stay_with_the_model(team, begin, pairs):
    labelling, owner, kind = begin(team), team.owner, WordList.Kind.SEED_WORDS
    name = pairs[0][0]
    word_list = word_lists.create_list(team.project, user=owner, name="Seeds", kind=kind, words=pairs)
    seed_words.choose_list(labelling, word_list, user=owner)
    first = ran(learning.save_model(labelling, user=owner)).model
    assert trained_models.load_any(first).classify(["好吃"])[0].label == name

    seed_words.edit(labelling, {name: seed_words.Edit([], ["鹦鹉"])}, user=owner, list_id=word_list.pk)
    learning.learn_if_due(labelling, user=owner)
    assert learning.LEARNING_JOB.active(labelling.jobs.all()).exists()
    second = ran(learning.save_model(labelling, user=owner)).model
    assert (second.version, second.list_names) == (2, ["Seeds"])

    word_list.delete()
    retrained = ran(training.retrain(second, user=owner)).model
    assert trained_models.load_any(retrained).classify(["鹦鹉"])[0].label == name
