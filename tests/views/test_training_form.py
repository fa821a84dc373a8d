"""The form refuses what it can, and the model's page says what was really done."""

import pytest

from classifier.models import Job
from classifier.services.trained_models import trained_models
from tests.pages import soup, submitted, texts
from tests.samples import topics
from tests.workers import ran


def sent(team, corpus, **fields):
    body = {"name": "M", "preset": "fast", "corpora": corpus.pk, **fields}
    return soup(team.client().post(f"/projects/{team.project.pk}/models/new/", body))


def model_page(team, corpus, **fields):
    sent(team, corpus, **fields)
    return soup(team.client().get(ran(Job.objects.first()).model.get_absolute_url()))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"prior_shares": "see=1, hill=1, town=1"}, "each of these classes: hill, sea, town"),
        ({"rule": "top-k", "target": "ocean"}, "ocean"),
        ({"confidence": "95", "ratio": "5"}, "Only one of these can apply"),
        ({"patterns": "(abc"}, "round brackets do not pair up"),
        ({"patterns": "a(?=b)"}, "look-around"),
    ],
)
def test_what_the_job_would_refuse_is_refused_on_the_filled_form(team, fields, cause):
    page = sent(team, team.corpus(topics(30)), **fields)
    assert cause in " ".join(texts(page, "main .problem, main .errorlist"))
    assert not Job.objects.exists()


def test_one_class_is_refused_at_once(team):
    assert "needs at least two classes" in sent(team, team.corpus(topics(9, classes=1))).text


def test_a_failed_job_links_back_to_its_filled_form(team):
    corpus = team.corpus([("a", "x"), ("b", "y")])
    word_list = team.project.word_lists.create(name="All", words=["x", "y"])
    sent(team, corpus, lists=word_list.pk, smoothing="0.25", confidence="99.99", patterns=r"第\w+章")
    failed = ran(Job.objects.get())
    link = soup(team.client().get(failed.get_absolute_url())).find("a", string="Change the settings")["href"]
    submitted(team.client(), soup(team.client().get(link)), "main form", link)
    assert [job.arguments for job in Job.objects.all()] == [failed.arguments] * 2


def test_how_it_was_made_lists_what_had_an_effect_and_names_what_had_none(team):
    page = model_page(team, team.corpus(topics(60)), smoothing="0.25", rule="ratio", ratio="5", votes="3")
    made = dict(zip(texts(page, "dt"), texts(page, "dd"), strict=True))
    assert made["Ratio threshold"] == "5"
    assert "0.25" in made.values()
    assert not any("ote" in name or "Probability" in name for name in made)
    assert "have no effect with this method or rule" in page.text


def test_a_pattern_with_word_characters_matches_han_and_one_that_never_matches_is_named(team):
    corpus = team.corpus([(label, f"第十{'一二'[label == 'sea']}章，{text}") for label, text in topics(60)])
    page = model_page(team, corpus, patterns="第\\w+章\n[\\u4e00-\\u9fa5]+\nnever")
    assert texts(page, ".notice code") == ["never"]
    assert len(trained_models.load(Job.objects.first().model).recipe.features.patterns) == 3
