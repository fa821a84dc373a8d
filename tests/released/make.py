"""Adds this release's fixtures, once: scripts/test tests/released/make.py"""

import json

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

import classifier
from classifier.engine.scoring import model_file
from classifier.engine.training.presets import PRESETS, train_best
from classifier.models import Job, Membership, Role, WordList
from classifier.services.accounts import tokens
from classifier.services.db import backups
from classifier.services.lab import lab_models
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
)


def stored_part(response):
    assert response.status_code == 200
    return {name: value for name, value in response.json().items() if name not in ("is_learning", "figures")}


@pytest.mark.django_db(transaction=True)
def test_make_the_fixtures(team, things):
    (folder := FOLDER / classifier.__version__).mkdir()
    verdicts = {}
    for preset in ("spam", "sentiment", "language", "few-labels", "wenyan"):
        unlabelled = [("", text) for _, text in topics(90)[60:]] * (preset == "few-labels")
        model = train_best([*topics(60, purity=0.8), *unlabelled], {preset: PRESETS[preset].recipe})
        (folder / f"{preset}.wenbai").write_bytes(model_file.dumps(model, compression_level=9))
        verdicts[preset] = [verdict.probabilities for verdict in model.classify(TEXTS)]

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
    ids |= {"report": report.pk, "report row": report.rows.first().pk}
    token = tokens.issue(team.owner, name="Test")
    for user in team.users.values():  # The tests' own quick hashes would not open on a real site.
        user.password = PBKDF2PasswordHasher().encode(PASSWORD, "fixture" * 4)
        user.save()
    with (folder / "backup.zip").open("wb") as file:
        backups.write_backup(file)
    facts = {
        "verdicts": verdicts,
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
    assert len(list(folder.iterdir())) == 7
