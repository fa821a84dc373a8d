"""Many texts in one call: the same verdicts as one at a time, in bounded memory."""

import json
import tracemalloc

import pytest

from classifier.api import classify
from classifier.responses import downloads
from tests.reports import model_of
from tests.samples import CLASSICAL, PEACH_BLOSSOM, VERNACULAR

TEXTS = [
    PEACH_BLOSSOM + VERNACULAR,
    "",
    "全长三十里。",
    f"{CLASSICAL}\r\n全长三十里。{VERNACULAR}\r",
    f"孔子说“{CLASSICAL}”，这句话我们从小就会背了。" * 2,
    "".join(filter(str.isalpha, CLASSICAL * 2 + VERNACULAR * 3)),
    "".join(filter(str.isalpha, VERNACULAR * 20 + CLASSICAL * 2)),
    "。",
    (CLASSICAL + "全长三十里。") * 140,
]


def results(api, **body):
    content = api.post("classify", body).getvalue()
    return json.loads(content, parse_float=lambda number: round(float(number), 9))["results"]


@pytest.mark.parametrize("unit", ["sentence", "clause"])
@pytest.mark.parametrize("cells", [6, 2**17], ids=["in small parts", "in one part"])
def test_texts_that_are_sent_together_do_not_inform_each_other(team, monkeypatch, unit, cells):
    api, options = team.api("visitor"), {"spans": unit, "evidence": True}
    apart = [results(api, texts=[text], **options)[0] for text in TEXTS]
    monkeypatch.setattr(classify, "_PART_CELLS", cells)
    assert results(api, texts=TEXTS, **options) == apart
    assert all(
        text[s["start"] : s["end"]] == s["text"]
        for text, each in zip(TEXTS, apart, strict=True)
        for s in each["spans"]
    )


def test_top_keeps_the_highest_probabilities_of_texts_and_spans(team):
    api, body = team.api("visitor"), {"texts": [VERNACULAR], "spans": "sentence"}
    (whole,), (top,) = results(api, **body), results(api, **body, top=1)
    assert (
        top["probabilities"] == top["spans"][0]["probabilities"] == {"白话": whole["probabilities"]["白话"]}
    )
    assert list(results(api, **body, top=5)[0]["probabilities"]) == ["白话", "文言"]
    assert api.post("classify", body | {"top": 0}).status_code == 400


def test_a_reply_with_many_classes_is_never_whole_in_memory(team, monkeypatch):
    monkeypatch.setattr(downloads, "_MAX_BYTES_IN_MEMORY", 2**16)
    monkeypatch.setattr(classify, "_PART_CELLS", 2**12)
    rows = [(f"class {number}", chr(0xAC00 + number) * 3) for number in range(200)]
    api, model = team.api(), model_of(team, team.corpus(rows))
    results(api, texts=["一"], model=model.pk)
    tracemalloc.start()
    response = api.post("classify", {"texts": [text for _, text in rows] * 10, "model": model.pk})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    content = response.getvalue()
    assert peak < len(content) / 4
    assert [each["label"] for each in json.loads(content)["results"]] == [label for label, _ in rows] * 10
