"""Training in a project, from label sets and from seed words."""

from classifier.models import Job, Split, WordList
from classifier.services.corpora import corpora, labels
from classifier.services.trained_models import trained_models
from tests import label_set_corpora, multi_label_queue
from tests.multi_label_reviews import reviews
from tests.pages import soup, submitted, table_rows, texts
from tests.teams import add_texts
from tests.workers import ran


def form_address(team):
    return f"/projects/{team.project.pk}/models/new/"


def trained(team, **fields):
    address = form_address(team)
    submitted(team.client(), soup(team.client().get(address)), "main form", address, **fields)
    return ran(Job.objects.first()).model


def seed_list(team, *pairs):
    return team.project.word_lists.create(name="Seeds", kind=WordList.Kind.SEED_WORDS, words=pairs)


def test_the_page_offers_one_kind_of_corpus_with_its_own_settings(team):
    team.corpus()
    label_set_corpora.corpus_of(team)
    page = soup(team.client().get(form_address(team)))
    assert texts(page, "label:has([name=corpora])") == ["Texts"]
    page = soup(team.client().get(form_address(team) + page.select_one("#other-kind a")["href"]))
    assert texts(page, "label:has([name=corpora])") == ["Reviews"]
    assert page.select("[name=min_count]")
    assert not page.select("[name=preset], [name=event_model], [name=prior], [name=rule]")


def test_what_cannot_be_trained_is_refused_before_it_is_queued(team):
    single, multi = team.corpus(), label_set_corpora.corpus_of(team)
    alike = label_set_corpora.corpus_of(team, [(("a", "b"), "甲"), (("a", "b"), "乙")], name="Alike")

    def refusal(*sources, **settings):
        body = {"name": "M", "corpora": [corpus.pk for corpus in sources], "settings": settings}
        reply = team.api().post(f"projects/{team.project.pk}/trainings", body)
        assert reply.status_code == 400
        return reply.json()["error"]

    assert "“Reviews” is a multi-label corpus, and “Texts” has one label" in refusal(single, multi)
    assert "settings.prior: not one of flexibility" in refusal(multi, prior="uniform")
    assert "Every row has the same labels" in refusal(alike)
    with_preset = {"name": "M", "corpora": [multi.pk], "preset": "auto"}
    reply = team.api().post(f"projects/{team.project.pk}/trainings", with_preset)
    assert reply.json()["error"].startswith("preset: a multi-label model has one method")
    assert not Job.objects.filter(kind="train").exists()


def test_the_page_and_the_api_give_the_labels_rows_and_the_micro_f1(team):
    examples = reviews(150)
    label_set_corpora.corpus_of(team, [*examples, (None, "还没吃")])
    stored = trained(team, min_count="1")
    facts = team.api().get(f"models/{stored.pk}").json()
    assert (facts["is_multi_label"], facts["rows"], facts["held_out_accuracy"]) == (True, len(examples), None)
    assert facts["label_rows"] == {
        label: sum(label in names for names, _ in examples) for label in ("价格", "口味", "配送")
    }
    assert facts["held_out_micro_f1"] > 0.95
    assert facts["recipe"]["features"]["min_count"] == 1
    page = soup(team.client().get(stored.get_absolute_url()))
    assert texts(page, ".figures > div")[0] == f"Held-out micro-F1{facts['held_out_micro_f1']:.1%}"
    assert "Prior" not in texts(page, ".facts dt")


def test_training_again_follows_a_renamed_label_and_tests_both_versions(team):
    corpus = label_set_corpora.corpus_of(team, reviews(60))
    label_set_corpora.add(team, corpus, [(("口味",), "好吃极了"), ((), "下雨天")], split=Split.TEST)
    first = trained(team, lists=seed_list(team, ["配送", "快递"]).pk)
    labels.rename(corpus, user=team.owner, old="配送", new="物流")
    team.client().post(f"/models/{first.pk}/retrain/")
    job = ran(Job.objects.first())
    assert trained_models.load_any(job.model).recipe.features.seed_words == (("物流", "快递"),)
    assert ran(job.successor).status == Job.Status.DONE
    page = soup(team.client().get(job.model.get_absolute_url()))
    assert [row[0] for row in table_rows(page, "#previous")] == ["Reviews v2", "Reviews v1"]


def test_seed_words_alone_train_a_single_label_model_whose_evidence_names_them(team):
    corpus = corpora.create_corpus(team.project, user=team.owner, name="Mail")
    add_texts(corpus, ["恭喜中奖", "明天开会"], user=team.owner)
    stored = trained(team, lists=seed_list(team, ["垃圾", "中奖"], ["正常", "开会"]).pk)
    page = soup(team.client().get(stored.get_absolute_url()))
    assert texts(page, "#without-rows")[0].endswith("垃圾 · 正常")
    page = soup(team.client().post("/", {"model": stored.pk, "text": "您已中獎"}))
    assert texts(page, ".stamp") == ["垃圾"]
    assert "Without seed words, the text would be undecided." in texts(page, ".verdict")[0]
    assert table_rows(page, "#ledger")[0][0] == "中獎 seed word of 垃圾"
    page = soup(team.client().get("/keywords/", {"model": stored.pk}))
    assert texts(page, ".seed-words .reading") == ["中奖", "开会"]


def test_the_form_ticks_the_seed_words_that_the_corpus_queue_uses(team):
    labelling = multi_label_queue.labelling_of(team)
    seed_list(team, ("口味", "咸"))
    labelling.seed_words = seed_list(team, *multi_label_queue.SEED_WORDS)
    labelling.save()
    page = soup(team.client().get(form_address(team)))
    assert [box["value"] for box in page.select("[name=lists][checked]")] == [str(labelling.seed_words_id)]
