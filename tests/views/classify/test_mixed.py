import json
import re

import pytest
from django.test import Client

from tests.pages import soup, texts
from tests.processes import manage
from tests.samples import (
    CLASSICAL,
    EARLY_VERNACULAR,
    MOSTLY_CLASSICAL,
    ONE_MODERN_SENTENCE,
    PEACH_BLOSSOM,
    VERNACULAR,
)

pytestmark = pytest.mark.django_db


def classify(text, **fields):
    return soup(Client().post("/", {"text": text, **fields}))


def test_the_page_leads_with_one_sentence_and_names_each_part():
    page = classify(MOSTLY_CLASSICAL)
    assert texts(page, ".verdict p") == ["This text is mostly 文言, with one 白话 sentence."]
    assert texts(page, "#parts .painting mark") == [PEACH_BLOSSOM, ONE_MODERN_SENTENCE]
    assert texts(page, "#parts .class-name") == ["文言", "白话"]
    assert texts(page, "#parts .row mark") == ["文言 78.8%", "白话 21.2%"]


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        (CLASSICAL + VERNACULAR, "partly 文言 and partly 白话."),
        (PEACH_BLOSSOM + CLASSICAL + VERNACULAR + ONE_MODERN_SENTENCE, "mostly 文言, with 2 白话 sentences."),
        (re.sub(r"\W", "", PEACH_BLOSSOM + CLASSICAL + VERNACULAR), "mostly 文言, with some 白话."),
    ],
)
def test_the_sentence_fits_the_mixture(text, summary):
    assert texts(classify(text), ".verdict p") == [f"This text is {summary}"]


def test_parts_keep_their_quotation_marks_and_the_users_spacing():
    classical = " ".join(f"“{PEACH_BLOSSOM}").rstrip(" 。") + "。”"
    page = classify(f"{classical}<b>{VERNACULAR}")
    assert [mark.text for mark in page.select("#parts .painting mark")] == [classical, f"<b>{VERNACULAR}"]


def test_a_changed_prior_changes_neither_the_verdict_nor_the_parts():
    page = classify(MOSTLY_CLASSICAL, **{"prior-文言": "99.99"})
    assert texts(page, "#verdict, #parts") == texts(classify(MOSTLY_CLASSICAL), "#verdict, #parts")


def test_a_page_of_an_old_novel_leads_to_the_four_registers():
    novel = f"{EARLY_VERNACULAR}那妇人道：你这个人好不晓事，怎么这时候才来？"
    novel += f"{CLASSICAL}他听了这话，心里好生欢喜，一径走到屋里去了。"
    page = classify(novel)
    assert texts(page, ".stamp") == ["Mixed text"]
    assert "近代白话" in texts(page, "#hidden-register")[0]
    assert texts(classify(novel, model="registers"), ".stamp") == ["近代白话"]


def test_the_api_and_the_command_give_shares_for_a_mixed_text_only(client):
    lines = [MOSTLY_CLASSICAL, CLASSICAL]
    results = client.post("/api/v1/classify", {"texts": lines}, content_type="application/json").json()[
        "results"
    ]
    done = manage("classify", stdin="\n".join(lines).encode())
    assert list(map(json.loads, done.stdout.splitlines())) == results
    assert (results[0]["reason"], results[0]["shares"]["白话"]) == ("mixed", pytest.approx(11 / 52))
    assert "shares" not in results[1]
