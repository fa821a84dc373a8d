"""A rename or a merge happens in one place, and nothing writes an old name back."""

import pytest

from classifier.formats import ReadOptions, pasted_source
from classifier.models import Split
from classifier.services.cards import keys
from classifier.services.corpora import labels, row_counts, rows
from classifier.services.corpora.row_counts import RowTotals
from classifier.services.imports import imports, storing
from classifier.services.labelling import learning, model_labels
from classifier.services.reports import reports
from classifier.services.reviews.review_deck import ReviewDeck
from classifier.services.training import training
from tests.labelling import TRUTH, label, labelling_of
from tests.pages import press, soup, submitted, texts
from tests.reports import model_of
from tests.reviews import NOISY, decide, review_of, undo
from tests.samples import topics
from tests.teams import rows_of
from tests.workers import ran


def rename(corpus, old, new):
    labels.rename(corpus, user=corpus.project.memberships.first().user, old=old, new=new)


def names_in(corpus):
    assert row_counts.stored(corpus) == row_counts.count(corpus.rows)
    return RowTotals(corpus).names


@pytest.mark.parametrize("new", ["满意", "差评"])
def test_an_open_card_stores_the_present_name(team, new):
    corpus, client, api = labelling_of(team).corpus, team.client(), team.api("owner")
    page = soup(client.get(f"/corpora/{corpus.pk}/labelling/"))
    item = api.post(f"corpora/{corpus.pk}/labelling/next", {}).json()["item"]
    rename(corpus, "好评", new)
    press(client, page, "1")
    body = {"row_id": item["row_id"], "version": item["version"], "label": "好评"}
    assert api.post(f"corpora/{corpus.pk}/labelling/answers", body).json()["label"] == new
    assert (names_in(corpus), RowTotals(corpus).matching(label=new)) == ([new], 2)
    first = keys.classes_of(corpus)[0]
    assert (first.name, first.key) == (
        new,
        "1" if new == "满意" else "2",
    )


def test_an_open_card_cannot_bring_back_a_class_that_was_taken_off_the_list(team):
    corpus, client = labelling_of(team).corpus, team.client()
    page = soup(client.get(f"/corpora/{corpus.pk}/labelling/"))
    classes = {"classes": [{"label": "满意"}, {"label": "差评"}], "version": 1}
    team.api("owner").send("put", f"corpora/{corpus.pk}/labelling", classes)
    page = press(client, page, "1")
    assert "no longer has that label" in texts(page, "#alerts")[0]
    assert (names_in(corpus), texts(page, ".class-keys button")) == ([], ["1满意", "2差评"])


def test_an_open_row_and_a_program_s_change_keep_the_present_name(team):
    corpus, client = team.corpus(NOISY), team.client()
    first, second = corpus.rows.filter(label__name="sea")[:2]
    address = f"/corpora/{corpus.pk}/rows/{first.pk}/"
    page = soup(client.get(address))
    rename(corpus, "sea", "ocean")
    submitted(client, page, "form.form", address, title="Edited")
    change = {"version": second.version, "label": "sea", "title": "Edited"}
    team.api().send("patch", f"corpora/{corpus.pk}/rows/{second.pk}", change)
    assert [row.label_name for row in corpus.rows.filter(title="Edited")] == ["ocean", "ocean"]
    assert names_in(corpus) == ["hill", "ocean", "town"]


def test_a_typed_former_name_is_questioned_and_can_be_a_class_again(team):
    labelling, client = labelling_of(team), team.client()
    corpus = labelling.corpus
    label(labelling, team.owner, 1, lambda text: "好评")
    rename(corpus, "好评", "满意")
    page = soup(
        submitted(client, soup(client.get(f"/corpora/{corpus.pk}/labelling/")), ".other-label", typed="好评")
    )
    assert "“好评” is now called “满意”" in texts(page, "#alerts")[0]
    submitted(client, page, ".other-label")
    assert names_in(corpus) == ["好评", "满意"]


def test_a_review_goes_on_under_the_new_name(team):
    corpus = team.corpus(NOISY)
    review = review_of(team, corpus)
    decide(review, 2, user=team.owner, decision="deleted")
    page = soup(team.client().get(review.get_absolute_url()))
    rename(corpus, "sea", "ocean")
    assert ReviewDeck(review).progress(team.owner).done == 1
    press(team.client(), page, "A")
    rename(corpus, "ocean", "town")
    undo(review, 2, user=team.owner)
    assert [name for name, _ in rows_of(corpus)[:2]] == ["town", "town"]
    assert names_in(corpus) == ["hill", "town"]
    # The second row's label and its suggestion have become one.
    assert [card.number for card in ReviewDeck(review).open_cards()] == [3]


def test_a_saved_model_labels_rows_under_the_names_that_they_have_now(team):
    labelling = labelling_of(team)
    corpus = labelling.corpus
    label(labelling, team.owner, 80)
    ran(learning.save_model(labelling, user=team.owner))
    labelling.refresh_from_db()
    job = model_labels.accept(labelling, user=team.owner, probability=0.9)
    for old, new in (("好评", "暂"), ("差评", "好评"), ("暂", "差评")):
        rename(corpus, old, new)
    ran(job)
    accepted = corpus.rows.filter(split=Split.MODEL)
    assert accepted.count() > 250
    assert all(row.label_name not in (TRUTH[row.text], "暂") for row in accepted)


@pytest.mark.parametrize(("new", "classes"), [("ocean", 3), ("town", 2)])
def test_training_again_compares_fairly_across_a_rename(team, new, classes):
    corpus = team.corpus(topics(200, purity=1), split="mixed")
    job = training.retrain(model_of(team, corpus), user=team.owner)
    rename(corpus, "sea", new)
    comparison = ran(job).successor
    rename(corpus, "hill", "peak")
    report = ran(comparison).report
    figures = team.api().get(f"reports/{report.pk}").json()["figures"]
    assert (figures["accuracy"], figures["comparison"]["rival"]["accuracy"]) == (1, 1)
    assert len(reports.findings(report).labels) == classes


def test_an_import_follows_a_rename_and_a_merge_while_it_runs(team, monkeypatch):
    corpus = team.corpus([("sea", "海"), ("hill", "山"), ("town", "街")])
    rename(corpus, "sea", "ocean")
    store = storing._store_hidden

    def store_and_merge(*arguments):
        hidden = store(*arguments)
        rename(corpus, "hill", "town")
        return hidden

    monkeypatch.setattr(storing, "_store_hidden", store_and_merge)
    source = pasted_source("label\ttext\nsea\t海\nsea\t浪\nhill\t石\n", "more.tsv")
    _, log = imports.import_now(
        team.project,
        user=team.owner,
        corpus_name=corpus.name,
        sources=[source],
        options=ReadOptions(),
        params=storing.ImportParams(),
    )
    assert "“sea” was renamed or merged, so rows with that label get “ocean”" in str(log.remarks[0])
    assert rows_of(corpus)[3:] == [("ocean", "浪"), ("town", "石")]
    assert names_in(corpus) == ["ocean", "town"]
    assert not rows.matching(corpus, label="sea").exists()
