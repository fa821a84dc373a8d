"""Adds this release's fixtures, once: scripts/test tests/released/make.py"""

import json

import msgspec
import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

import classifier
from classifier.engine.multi_label import model_file, training
from classifier.engine.multi_label.recipe import recipe
from classifier.engine.training.presets import PRESETS, recipes, train_best
from classifier.models import Job, Membership, Role, WordList
from classifier.services.accounts import tokens
from classifier.services.db import backups
from classifier.services.lab import lab_models
from tests import label_set_corpora, multi_label_queue
from tests.headlines import digests, headlines
from tests.released.surface import FOLDER, STORED_MESSAGES, TEXTS, storable_messages, surface
from tests.reports import model_of, report_on
from tests.reviews import NOISY, review_of
from tests.samples import topics
from tests.teams import PASSWORD
from tests.workers import ran

READS = (
    "assignments/{assignment}",
    "studies/{study}",
    "corpora/{corpus to label}/rows",
    "corpora/{corpus to label}/labelling",
    "corpora/{multi-label corpus}",
    "corpora/{multi-label corpus}/rows?limit=20",
    "corpora/{multi-label corpus}/labelling",
    "lists/{seed words}",
    "models/{multi-label model}",
    "reports/{multi-label report}/rows",
)


def stored_part(response):
    assert response.status_code == 200
    return {name: value for name, value in response.json().items() if name not in ("is_learning", "figures")}


def save(model, path):
    path.write_bytes(model_file.dumps(model, compression_level=9))


def small_models(folder):
    """Save a model of each of some presets, and return their probabilities for TEXTS."""
    verdicts = {}
    for preset in ("spam", "sentiment", "language", "few-labels", "wenyan"):
        unlabelled = [("", text) for _, text in topics(90)[60:]] * (preset == "few-labels")
        model = train_best([*topics(60, purity=0.8), *unlabelled], {preset: PRESETS[preset].recipe})
        save(model, folder / f"{preset}.wenbai")
        verdicts[preset] = [verdict.probabilities for verdict in model.classify(TEXTS)]
    return verdicts


def ordinary_models(folder):
    """Save models with many classes and features, and return what they made of some texts before saving."""
    rows = headlines(5_000, classes=10)
    few_rows = rows[:400] + [("", text) for _, text in rows[400:]]
    seed_words = {"seed_words": [(label, text[:3]) for label, text in rows[:30]]}
    models = {
        "ten-classes": train_best(few_rows, recipes("few-labels", {})),
        "ten-classes-seeded": train_best(rows[:400], recipes("fast", seed_words)),
        "multi-label": training.train(digests(5_000, labels=20), recipe(seed_words)),
    }
    texts = [text for _, text in rows[:2] + digests(6, labels=20, seed=1)]
    verdicts = {}
    for name, model in models.items():
        save(model, folder / f"{name}.wenbai")
        verdicts[name] = dict(zip(texts, msgspec.to_builtins(model.classify(texts)), strict=True))
    return verdicts


def multi_label_work(team):
    """Label some rows in a queue, train on them with seed words, and test the model. Return the ids."""
    labelling = multi_label_queue.labelling_of(team)
    multi_label_queue.label(labelling, team.owner, 60)
    fields = {"name": "Seeds", "kind": "seed_words", "words": multi_label_queue.SEED_WORDS}
    list_id = team.api().post(f"projects/{team.project.pk}/lists", fields).json()["id"]
    model = model_of(team, labelling.corpus, "Aspects", list_ids=[list_id])
    test_corpus = label_set_corpora.corpus_of(team)
    report = report_on(team, test_corpus, model.pk)
    return {
        "multi-label corpus": labelling.corpus_id,
        "seed words": list_id,
        "multi-label model": model.pk,
        "multi-label report": report.pk,
    }


@pytest.mark.django_db(transaction=True)
def test_make_the_fixtures(team, things):
    (folder := FOLDER / classifier.__version__).mkdir()
    corpus = team.corpus(NOISY, name="Topics")
    model = model_of(team, corpus, "Topics")
    report, review = report_on(team, corpus, model.pk), review_of(team, corpus)
    ran(lab_models.begin_word_counts(corpus, user=team.owner).jobs.get())
    ran(Job.objects.get(pk=things["job"]))
    WordList.objects.filter(pk=things["list"]).update(words=["的", "ship"])
    Membership.objects.create(project=team.project, user=team.users["administrator"], role=Role.OWNER)
    ids = things | {
        "corpus": corpus.pk,
        "row": corpus.rows.first().pk,
        "model": model.pk,
        "review": review.pk,
    }
    ids |= {"report": report.pk, "report row": report.rows.first().pk, **multi_label_work(team)}
    token = tokens.issue(team.owner, name="Test")
    for user in team.users.values():  # The tests' own quick hashes would not open on a real site.
        user.password = PBKDF2PasswordHasher().encode(PASSWORD, "fixture" * 4)
        user.save()
    with (folder / "backup.zip").open("wb") as file:
        backups.write_backup(file)
    facts = {
        "verdicts": small_models(folder),
        "whole verdicts": ordinary_models(folder),
        "ids": ids,
        "token": token,
        "stored verdicts": team.api().post("classify", {"texts": TEXTS, "model": model.pk}).json()["results"],
        "rows": [list(row) for row in corpus.rows.order_by("pk").values_list("label__name", "text")][:3],
        "replies": {
            path: stored_part(team.api().get(path)) for path in (each.format(**ids) for each in READS)
        },
        "surface": sorted(set(surface())),
    }
    (folder / "facts.json").write_text(json.dumps(facts, ensure_ascii=False, indent=0) + "\n", "utf-8")
    messages = {*STORED_MESSAGES.read_text("utf-8").splitlines(), *storable_messages()}
    STORED_MESSAGES.write_text("".join(f"{each}\n" for each in sorted(messages)), "utf-8")
    assert len(list(folder.iterdir())) == 10
