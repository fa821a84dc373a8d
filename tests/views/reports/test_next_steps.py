"""What a team does after a report."""

from collections import Counter

from django.urls import reverse

from classifier.engine.evaluation.folds import FoldConfig
from classifier.models import TrainedModel
from classifier.services.reports import reports
from classifier.services.trained_models import trained_models
from tests.colleagues import while_rows_are_read
from tests.pages import soup, table_rows, texts
from tests.reports import model_of, outcome, report_on
from tests.reviews import NOISY, review_of
from tests.samples import topics
from tests.workers import ran


def test_a_threshold_makes_a_new_version_that_decides_as_the_chart_promised(team):
    model, test = model_of(team, team.corpus(topics(300))), team.corpus(topics(200, seed=1), name="Test")
    report = report_on(team, test, model.pk)
    (promised,) = (each for each in report.findings["curves"]["thresholds"] if each["threshold"] == 0.8)
    outcome(team, f"/reports/{report.pk}/threshold/", {"confidence": 0.8})
    made = TrainedModel.objects.get(version=2)
    results = Counter(report_on(team, test, made.pk).rows.values_list("result", flat=True))
    assert (results["right"], results["right"] + results["wrong"]) == (
        promised["right_rows"],
        promised["decided_rows"],
    )
    assert trained_models.load(model).recipe.rule.confidence == 0.7
    outcome(team, f"/models/{made.pk}/retrain/")
    assert trained_models.load(TrainedModel.objects.get(version=3)).recipe.rule.confidence == 0.8


def test_training_again_ends_on_a_comparison_with_the_version_before(team):
    corpus = team.corpus(topics(200, purity=1))
    outcome(team, f"/corpora/{corpus.pk}/set-aside/", {"folds": 4, "seed": 0})
    assert abs(corpus.rows.filter(split="test").count() - corpus.rows.count() / 4) < 2
    towns = list(corpus.rows.filter(split="train", label__name="town").values_list("pk", flat=True))
    corpus.rows.filter(pk__in=towns).update(label=corpus.labels.get(name="hill"))
    model = model_of(team, corpus)
    corpus.rows.filter(pk__in=towns).update(label=corpus.labels.get(name="town"))
    page = outcome(team, f"/models/{model.pk}/retrain/")
    assert texts(page, "#comparison h2") == ["Compared with Topics v1"]
    assert texts(page, "#comparison .plain-summary")[0].startswith("Topics v2 is better")


def test_without_test_rows_the_new_version_shows_both_held_out_scores(team):
    model = model_of(team, team.corpus(topics(100, purity=1)))
    page = outcome(team, f"/models/{model.pk}/retrain/")
    assert [row[:2] for row in table_rows(page, "#previous")] == [
        ["Topics v2", "100.0%"],
        ["Topics v1", "100.0%"],
    ]


def test_a_list_s_effect_is_previewed_without_making_a_model(team):
    rows = [(label, f"{label} of the day {'x' * n}") for n in range(1, 31) for label in ("sun", "rain")]
    stopwords = team.project.word_lists.create(name="Weather", words=["sun", "rain"])
    page = outcome(team, f"/lists/{stopwords.pk}/preview/", {"model": "fast", "corpus": team.corpus(rows).pk})
    with_list, without = table_rows(page, ".duel")
    assert without[:2] == ["Fast preset without “Weather”", "100.00%"]
    assert float(with_list[1].rstrip("%")) <= 50
    assert not TrainedModel.objects.exists()


def test_a_learning_curve_is_drawn_on_request(team):
    corpus = team.corpus(topics(200, purity=1))
    for report in (
        report_on(team, corpus, "fast", cross_validation=FoldConfig()),
        report_on(team, corpus, model_of(team, corpus).pk),
    ):
        assert not soup(team.client().get(report.get_absolute_url())).select("#more-data")
        page = outcome(team, f"/reports/{report.pk}/learning-curve/")
        assert "no clear sign" in texts(page, "#more-data")[0]


def test_a_deleted_report_takes_its_rows_and_leaves_its_model(team):
    corpus = team.corpus()
    report = report_on(team, corpus, model_of(team, corpus).pk)
    outcome(team, f"/reports/{report.pk}/delete/", {"confirmed": ""})
    assert (team.project.reports.count(), report.rows.count(), TrainedModel.objects.count()) == (0, 0, 1)


def test_a_review_leads_to_training_the_same_model_again_at_any_stage(team):
    corpus = team.corpus(NOISY)
    team.corpus(topics(30, seed=1), split="test")
    model_of(team, corpus, changes={"smoothing": 0.25})
    page = soup(team.client().get(review_of(team, corpus, preset="fast").get_absolute_url()))
    assert page.select("#card")
    assert outcome(team, page.select_one("#train-again button")["formaction"]).select("#comparison")
    assert trained_models.load(TrainedModel.objects.get(version=2)).recipe.smoothing == 0.25


def test_the_test_form_starts_on_the_models_own_corpus(team):
    team.corpus(name="A")
    model = model_of(team, own := team.corpus(topics(30), name="M"))
    team.corpus(name="Z")
    page = soup(team.client().get(f"/projects/{team.project.pk}/reports/", {"model": model.pk}))
    assert page.select_one("[name=corpus] [selected]")["value"] == str(own.pk)


def test_each_form_starts_on_a_corpus_that_has_the_rows_it_needs(team):
    held_out = team.corpus(topics(30, seed=1), name="A", split="test")
    own = team.corpus(topics(30), name="M")
    model = model_of(team, own)
    team.corpus([("", "no label")], name="0", split="test")

    def preselected(route, key):
        page = soup(team.client().get(reverse(route, args=[team.project.pk]), {"model": key}))
        return int(page.select_one("[name=corpus] [selected]")["value"])

    assert preselected("reports", model.pk) == preselected("reports", "") == held_out.pk
    assert preselected("cross_validate", model.pk) == preselected("cross_validate", "fast") == own.pk


def test_a_threshold_from_an_older_versions_report_says_whose_weights_it_takes(team):
    corpus = team.corpus(topics(200))
    report = report_on(team, team.corpus(topics(99, seed=1), name="Test"), model_of(team, corpus).pk)
    model_of(team, corpus)
    assert "It will lack what Topics v2 has learned" in team.client().get(report.get_absolute_url()).text
    page = outcome(team, f"/reports/{report.pk}/threshold/", {"confidence": 0.8})
    assert "Topics v3" in page.title.text
    assert "Those of v1. Only the threshold was changed." in page.text


def test_a_report_is_finished_or_says_why_not_when_its_model_is_deleted(transactional_db, team, monkeypatch):
    corpus = team.corpus(topics(60))
    model = model_of(team, corpus)
    params = reports.ReportParams(str(model.pk), [corpus.pk], "")
    running, waiting = (reports.start_report(team.project, user=team.owner, params=params) for _ in range(2))
    while_rows_are_read(monkeypatch, lambda _: TrainedModel.objects.all().delete())
    assert team.client().get(ran(running).report.get_absolute_url()).status_code == 200
    assert "has been deleted" in team.client().get(ran(waiting).get_absolute_url()).text
