import pytest
from django.test import Client

from tests.samples import CLASSICAL, VERNACULAR


def post(body, **extra):
    return Client(enforce_csrf_checks=True).post(
        "/api/v1/classify", body, content_type="application/json", **extra
    )


@pytest.mark.parametrize("model", [{}, {"model": None}, {"model": "classic"}])
def test_a_visitor_gets_one_verdict_a_text(model):
    results = post({"texts": [CLASSICAL, "", VERNACULAR], **model}).json()["results"]
    assert [(each["label"], each["decided"]) for each in results] == [
        ("文言", True),
        (None, False),
        ("白话", True),
    ]
    assert sum(results[0]["probabilities"].values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{", 400, "parse"),
        ({}, 400, "texts"),
        ([], 400, "body"),
        ({"texts": "one"}, 400, "list"),
        ({"texts": ["", 7]}, 400, "texts.1"),
        ({"texts": [], "model": 12}, 404, "no such object"),
        ({"texts": [], "model": "classifier/data/classic.wenbai"}, 404, "no such object"),
        ({"texts": [""] * 10_001}, 413, "10,000 texts"),
        ({"texts": ["a" * 1_000_001]}, 413, "1,000,000 characters"),
        ({"texts": ["a" * 1_000_000] * 11}, 413, "10.0"),
    ],
    ids=lambda value: str(value)[:30],
)
@pytest.mark.django_db
def test_a_bad_call_gets_a_status_and_the_cause(body, status, cause):
    response = post(body)
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_an_address_that_asks_too_often_waits_while_others_do_not(limit):
    limit(visitor_requests_per_minute=2)
    answers = [post({"texts": []}, REMOTE_ADDR="127.0.0.2") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert answers[-1]["Retry-After"] == "60"
    assert post({"texts": []}, REMOTE_ADDR="127.0.0.3").status_code == 200


def test_the_wrong_method_gets_the_same_kind_of_error(client):
    response = client.get("/api/v1/classify")
    assert (response.status_code, response["Allow"], list(response.json())) == (405, "POST", ["error"])


def test_evidence_and_spans_point_into_the_text():
    text = f"𠮷{CLASSICAL}{VERNACULAR}"
    (result,) = post({"texts": [text], "evidence": True, "spans": "sentence"}).json()["results"]
    assert [(span["label"], span["end"]) for span in result["spans"]] == [
        ("文言", len(CLASSICAL) + 1),
        ("白话", len(text)),
    ]
    assert {phrase["label"] for phrase in result["evidence"]} == {"文言", "白话"}
    assert all(
        text[each["start"] : each["end"]] == each["text"] for each in result["evidence"] + result["spans"]
    )
