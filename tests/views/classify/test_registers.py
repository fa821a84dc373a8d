import json

import pytest
from django.test import Client

from classifier.views.classify.classify import EXAMPLES
from tests.pages import soup, texts
from tests.processes import manage
from tests.samples import CANTONESE, CLASSICAL, EARLY_VERNACULAR, GARBLED, JAPANESE, VERNACULAR

pytestmark = pytest.mark.django_db

FOUR = {"文言": CLASSICAL, "近代白话": EARLY_VERNACULAR, "现代白话": VERNACULAR, "粤语": CANTONESE}


def classify(text, **fields):
    return soup(Client().post("/", {"text": text, **fields}))


@pytest.mark.parametrize(("model", "modern"), [("default", "白话"), ("registers", "现代白话")])
def test_every_example_on_the_first_page_gets_its_intended_verdict(model, modern):
    pages = [classify(text, model=model) for _, text in EXAMPLES]
    stamps = [texts(page, ".stamp")[0] for page in pages]
    assert stamps == ["文言", "文言", "文言", modern, "Undecided"]
    assert "unlike any class" in texts(pages[-1], ".verdict")[0]
    assert not any(page.select("#hidden-register") for page in pages)


def test_the_four_registers_have_four_colours():
    stamps = [classify(text, model="registers").select_one(".stamp") for text in FOUR.values()]
    assert [stamp.text for stamp in stamps] == list(FOUR)
    assert len({tuple(stamp["class"]) for stamp in stamps}) == 4


def test_the_api_and_the_command_take_the_model_by_name(client):
    body = {"texts": list(FOUR.values()), "model": "registers"}
    results = client.post("/api/v1/classify", body, content_type="application/json").json()["results"]
    done = manage("classify", "--model", "registers", stdin="\n".join(FOUR.values()).encode())
    assert [each["label"] for each in results] == list(FOUR)
    assert [json.loads(line)["label"] for line in done.stdout.splitlines()] == list(FOUR)


@pytest.mark.parametrize("register", ["近代白话", "粤语"])
def test_the_default_says_what_its_answer_hides_and_leads_to_the_finer_verdict(client, register):
    page = classify(FOUR[register])
    assert register in texts(page, "#hidden-register")[0]
    fields = {each["name"]: each["value"] for each in page.select("input[form=by-register]")}
    assert texts(soup(client.post(page.select_one("#by-register")["action"], fields)), ".stamp") == [register]


@pytest.mark.parametrize(
    ("text", "cause"), [(GARBLED, "wrong encoding"), (JAPANESE, "another language"), ("哈" * 20, "repeats")]
)
def test_junk_gets_a_plain_sentence_and_no_class(text, cause):
    page = classify(text)
    assert texts(page, ".stamp") == ["Undecided"]
    assert cause in texts(page, ".verdict")[0]
    assert not page.select("#hidden-register")
