import pytest

from classifier.models import Job
from tests.samples import topics
from tests.workers import finished


def test_from_rows_to_a_model_its_keywords_and_a_report(worker, team):
    api, project = team.api(), f"projects/{team.project.pk}"
    corpus = api.post(f"{project}/corpora", {"name": "Topics"}).json()["id"]
    rows = [
        {"label": label, "text": text, "split": "train" if n % 4 else "test"}
        for n, (label, text) in enumerate(topics(120, purity=1))
    ]
    assert len(api.post(f"corpora/{corpus}/rows", {"rows": rows}).json()["ids"]) == 120
    assert sum(each["test"] for each in api.get(f"corpora/{corpus}").json()["labels"]) == 30

    def result(response):
        assert response.status_code == 202
        return api.get(f"jobs/{finished(Job.objects.get(pk=response.json()['id'])).pk}").json()

    settings = {"event_model": "mixed", "edges": True, "smoothing": 0}
    model = result(
        api.post(f"{project}/trainings", {"name": "M", "corpora": [corpus], "settings": settings})
    )["model_id"]
    found = api.get(f"models/{model}").json()
    assert (found["rows"], found["recipe"]["event_model"], found["recipe"]["features"]["edges"]) == (
        90,
        "mixed",
        True,
    )
    assert api.post("classify", {"model": model, "texts": ["海"]}).json()["results"][0]["label"] == "sea"
    (sea,) = api.get(f"models/{model}/keywords", {"label": "sea", "k": 6, "kind": "1"}).json()["classes"]
    assert {(each["text"], each["weight"]) for each in sea["keywords"]} == {
        (each, None) for each in "海浪船鱼盐潮"
    }

    test = {"model": model, "corpus": corpus, "mapping": {"town": None}}
    report = result(api.post(f"{project}/reports", test))["report_id"]
    figures = api.get(f"reports/{report}").json()["figures"]
    assert (figures["accuracy"], figures["rows"] + figures["left_out"]) == (1, 30)
    assert len(api.get(f"reports/{report}/rows", {"result": "right"}).json()["items"]) == figures["rows"]


def test_pages_give_every_matching_row_once(team):
    corpus, api, seen, after = team.corpus(topics(50)), team.api("viewer"), [], 0
    while after is not None:
        page = api.get(f"corpora/{corpus.pk}/rows", {"label": "sea", "limit": 7, "after": after}).json()
        seen, after = seen + [row["id"] for row in page["items"]], page["next"]
    assert seen == sorted(corpus.rows.filter(label__name="sea").values_list("pk", flat=True))


def test_an_edit_of_an_older_version_is_a_conflict(team):
    corpus, api = team.corpus(), team.api()
    path = f"corpora/{corpus.pk}/rows/{corpus.rows.first().pk}"
    assert api.send("patch", path, {"version": 1, "label": "new"}).json()["version"] == 2
    assert api.send("patch", path, {"version": 1, "label": "newer"}).status_code == 409
    assert {"label": "new", "train": 1, "test": 0, "model": 0} in api.get(f"corpora/{corpus.pk}").json()[
        "labels"
    ]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("corpora/{corpus}/rows", {"rows": [{"text": "a"}, {"text": " "}]}, "rows.1.text"),
        ("corpora/{corpus}/rows", {"rows": [{"text": "a", "lable": "x"}]}, "rows.0.lable"),
        ("corpora/{corpus}/rows", {"rows": [{"text": "\ud800"}]}, "rows.0.text"),
        (
            "corpora/{corpus}/rows",
            {"rows": [{"text": "a", "label": str(n)} for n in range(9)]},
            "different labels",
        ),
        ("projects/{project}/trainings", {"name": "x", "settings": {"smothing": 1}}, "settings.smothing"),
        ("projects/{project}/trainings", {"name": "x", "settings": {"smoothing": -1}}, "smoothing"),
        (
            "projects/{project}/reports",
            {"model": "default", "split": "all"},
            "“hill” is not one of 文言, 白话",
        ),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_a_bad_call_names_its_fault_and_changes_nothing(team, limit, path, body, cause):
    limit(classes=5)
    corpus = team.corpus(topics(20))
    body |= {"trainings": {"corpora": [corpus.pk]}, "reports": {"corpus": corpus.pk}}.get(
        path.split("/")[-1], {}
    )
    response = team.api().post(path.format(corpus=corpus.pk, project=team.project.pk), body)
    assert (response.status_code, corpus.rows.count(), Job.objects.count()) == (400, 20, 0)
    assert cause in response.json()["error"]
