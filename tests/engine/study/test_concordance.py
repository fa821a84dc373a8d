import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from classifier.common.errors import InputError
from classifier.engine.study.concordance import Query, distribution, first_hits, hits
from classifier.engine.study.keyness import keyness
from classifier.engine.text.normalise import normalise
from tests.engine.study.helpers import placed


@given(st.lists(st.text("说說道𠮷，\n", min_size=1), min_size=1), st.text("说道𠮷", min_size=1, max_size=2))
def test_hits_equal_a_plain_count(texts, word):
    passages, contents = placed(texts)
    counts = [text.replace("說", "说").count(word) for text in texts]
    assert [each.hits for each in distribution(Query(word), passages, contents).chapters] == counts
    for mode in ("either", "pattern"):
        found = list(hits(Query(word, mode), passages))
        assert len(found) == sum(counts)
        assert all(texts[hit.place][hit.start : hit.end] == hit.text for hit in found)
    assert len(list(hits(Query(word, "exact"), passages))) == sum(text.count(word) for text in texts)


def test_hits_sort_outwards_by_pinyin():
    found = list(hits(Query("之"), placed(["啊张之安", "做安之张", "啊李之李"])[0]))
    assert [each.left for each in first_hits(found, "left", 9)] == ["做安", "啊李", "啊张"]
    assert [each.right for each in first_hits(found, "right", 2)] == ["安", "李"]


def test_rates_dispersion_and_collocates():
    found = distribution(Query("笑"), *placed(["山" * 1000, "笑道\n" * 5 + "道" + "山" * 989]))
    assert [each.rate for each in [*found.works, *found.chapters]] == [25, 0, 50]
    assert found.dispersion == {"书": [0.5]}
    (near,) = found.collocates
    expected = chi2_contingency([[5, 0], [1, 1989]], correction=False, lambda_="log-likelihood").statistic
    assert (near.character, near.left, near.right, near.log_likelihood) == ("道", 0, 5, round(expected, 2))


@pytest.mark.parametrize(("text", "mode"), [(" ", "either"), ("之" * 201, "exact"), ("(之", "pattern")])
def test_a_bad_query_is_refused(text, mode):
    with pytest.raises(InputError):
        Query(text, mode)


@given(
    st.lists(
        st.lists(st.sampled_from(["可巧", "可以", "巧", "說 道", "。" * 300, "\n", "ab", "a"])), min_size=1
    )
)
def test_a_whole_word_has_as_many_hits_as_a_comparison_counts(rows):
    texts = ["".join(row) + "可巧。" * 5 for row in rows]
    passages, contents = placed(texts)
    other = placed(["山水。"])[0][0]
    for word in keyness([*((0, passage) for passage in passages), (1, other)], "words").words:
        found = list(hits(Query(word.word, "word"), passages))
        assert len(found) == distribution(Query(word.word, "word"), passages, contents).hits == word.counts[0]
        assert {normalise(hit.text).replace(" ", "") for hit in found} == {word.word}


@pytest.mark.parametrize("gap", [".{0,200}", ".{,200}", ".{0，200}", "[^。]{0,200}"])
def test_a_pattern_may_have_a_long_gap(gap):
    passages, _ = placed([f"雖然{'山' * length}但是" for length in (0, 200, 201)])
    assert [len(hit.text) for hit in hits(Query(f"虽然{gap}但是", "pattern"), passages)] == [4, 204]


def test_a_pattern_that_is_too_large_gets_a_remedy_that_works():
    with pytest.raises(InputError, match=r"write \*\? in their place"):
        Query("虽然.{0,900}但是", "pattern")
    assert len(list(hits(Query("虽然.*?但是", "pattern"), placed([f"虽然{'山' * 900}但是"])[0]))) == 1


def test_a_search_that_runs_far_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr("time.thread_time", itertools.count(step=2).__next__)
    with pytest.raises(InputError, match="too slow"):
        list(hits(Query("山.水", "pattern"), placed(["山"])[0]))
