"""A multi-label model on Classify and Keywords, and on the pages that cannot use one."""

import csv
import io
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

from classifier.engine.multi_label import model_file
from classifier.presenters.numbers import chance
from classifier.services.trained_models import trained_models
from tests.label_set_corpora import uploaded
from tests.multi_label_reviews import BOTH, NEITHER, model_bytes
from tests.pages import soup, submitted, table_rows, texts

SEED_WORDS = (("包装", "盒子"), ("包装", "漏了"))


def classified(team, stored, text, user="viewer", **fields):
    return soup(team.client(user).post("/", {"model": stored.pk, "text": text, **fields}))


def test_a_visitor_sees_the_labels_of_a_published_model_and_each_probability(team):
    stored = uploaded(team)
    trained_models.publish(stored, user=team.owner, published=True)
    page = classified(team, stored, BOTH, "visitor")
    assert sorted(texts(page, ".stamp")) == ["口味", "配送"]
    assert [button["value"] for button in page.select(".label-choice")] == [*texts(page, ".stamp"), "价格"]
    assert len(page.select(".label-choice.given")) == 2
    assert not page.select("#adjust, #unused-settings")


def test_a_label_that_was_not_given_has_evidence_that_adds_up_to_its_score(team):
    stored = uploaded(team)
    page = classified(team, stored, BOTH, label="价格")
    assert texts(page, ".scores thead th") == ["价格", "not 价格"]
    rows = table_rows(page, "#ledger")
    lead = sum(Decimal(row[-2].replace("−", "-")) - Decimal(row[-1].replace("−", "-")) for row in rows)
    predictions = trained_models.load_any(stored).predict([BOTH])
    assert float(lead) == pytest.approx(predictions.scores[0, 0], abs=0.002)
    assert table_rows(page, ".scores")[-1][1].split() == chance(predictions.probabilities[0, 0]).split()


def test_the_chosen_label_lasts_as_long_as_the_text(team):
    page = classified(team, uploaded(team), BOTH, label="价格")
    again = soup(submitted(team.client(), page, "main form", "/", label=""))
    assert again.select_one(".label-choice[aria-current]")["value"] == "价格"
    edited = soup(submitted(team.client(), page, "main form", "/", label="", text="骑手迷路"))
    assert edited.select_one(".label-choice[aria-current]")["value"] == "配送"


def test_none_of_the_labels_differs_from_no_evidence(team):
    stored = uploaded(team)
    assert texts(classified(team, stored, NEITHER), ".stamp") == ["None of the labels"]
    assert texts(classified(team, stored, "zzz"), ".stamp") == ["Undecided"]


def test_a_label_that_is_given_only_for_being_the_likeliest_says_so(team):
    model = model_file.loads(model_bytes())
    # Only the intercepts are left, which give 口味 odds of 1 to 2.
    model = replace(model, weights=model.weights * 0, intercepts=np.array([-3.0, -1, -3]))
    model = replace(model, calibrations=(), always_labels=True)
    stored = trained_models.upload_model(
        team.project, user=team.owner, name="M", data=model_file.dumps(model)
    )
    page = classified(team, stored, NEITHER)
    assert texts(page, ".stamp") == ["口味"]
    assert "gets its likeliest: 口味, at 33.3%" in texts(page, ".verdict")[0]


def test_a_rule_in_the_request_is_said_to_be_unused(team):
    assert classified(team, uploaded(team), BOTH, confidence="99").select("#unused-settings")


def test_the_two_kinds_stand_side_by_side(team):
    page = classified(team, uploaded(team), BOTH, compare="default")
    assert len(page.select(".verdict")) == len(page.select(".scores")) == 2


def test_a_seed_word_is_shown_as_one_and_is_said_to_decide_only_when_it_does(team):
    stored = uploaded(team, seed_words=(*SEED_WORDS, ("配送", "一小时")))
    page = classified(team, stored, "味道很好，但是盒子破了", label="包装")
    assert "Without seed words, the verdict would be 口味." in texts(page, ".verdict")[0]
    assert table_rows(page, "#ledger")[0][0] == "盒子 seed word of 包装"
    assert texts(page, ".phrases .badge") == ["seed word of 包装"]
    page = classified(team, stored, "骑手迷路，送得很快，等了一小时")
    assert texts(page, ".seed-words > *") == ["Seed words of 配送", "一小时"]
    assert not page.select(".by-seed-words")


def test_keywords_speak_for_and_against_each_label(team):
    stored = uploaded(team, seed_words=(("配送", "骑手"), ("配送", "送到")))
    query = {"model": stored.pk, "label": "配送"}
    page = soup(team.client().get("/keywords/", query))
    assert texts(page, "main section h2") == ["配送", "not 配送"]
    assert texts(page, ".seed-words .reading") == ["送到 · 骑手"]
    download = b"".join(team.client().get("/keywords.csv", query).streaming_content).decode("utf-8-sig")
    lines = list(csv.reader(io.StringIO(download)))[1:]
    assert ["配送", "Seed words of 配送", "Seed words"] in [line[:3] for line in lines]
    assert {line[0] for line in lines} == {"配送", "not 配送"}


@pytest.mark.parametrize("address", ["/document/", "/books/"])
def test_a_page_for_one_label_neither_offers_nor_takes_the_model(team, address):
    stored, client = uploaded(team), team.client()
    client.get("/", {"model": stored.pk})  # The choice is remembered, but must not lock this page.
    offered = [option["value"] for option in soup(client.get(address)).select("#model option")]
    assert "default" in offered
    assert str(stored.pk) not in offered
    refused = client.get(address, {"model": stored.pk})
    assert refused.status_code == 400
    assert "“M v1” is a multi-label model" in soup(refused).text
