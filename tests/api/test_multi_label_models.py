from tests.label_set_corpora import uploaded
from tests.multi_label_reviews import BOTH, NEITHER


def test_verdicts_have_label_sets_with_each_labels_evidence(team):
    stored = uploaded(team, seed_words=(("配送", "骑手"),))
    body = {"model": stored.pk, "texts": [NEITHER, BOTH, ""], "evidence": True, "top": 2}
    none, both, blank = team.api().post("classify", body).json()["results"]
    assert (none["labels"], none["label"], none["decided"], none["evidence"]) == ([], None, True, [])
    assert (blank["labels"], blank["decided"], blank["reason"]) == ([], False, "no_evidence")
    assert sorted(both["labels"]) == sorted(both["probabilities"]) == ["口味", "配送"]
    assert list(dict.fromkeys(phrase["label"] for phrase in both["evidence"])) == both["labels"]
    seeds = {
        (phrase["text"], *phrase["seed_word_of"]) for phrase in both["evidence"] if "seed_word_of" in phrase
    }
    assert seeds == {("骑手", "配送")}


def test_spans_are_refused(team):
    reply = team.api().post("classify", {"model": uploaded(team).pk, "texts": ["好吃"], "spans": "clause"})
    assert reply.status_code == 400
    assert "judges whole texts" in reply.json()["error"]


def test_only_a_multi_label_model_has_keywords_against(team):
    (price,) = team.api().get(f"models/{uploaded(team).pk}/keywords?label=价格&k=3").json()["classes"]
    assert all(keyword["text"] in "价格实惠 有点贵 性价比高 涨价了" for keyword in price["keywords"])
    assert len(price["against"]) == 3
    assert not any(keyword["text"] in "价格实惠 有点贵 性价比高 涨价了" for keyword in price["against"])
    assert "against" not in team.api().get("models/classic/keywords?k=1").json()["classes"][0]
