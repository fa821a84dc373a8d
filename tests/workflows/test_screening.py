from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from classifier.common.paths import SHIPPED_DATA
from classifier.engine.documents.passage_screen import passage_scores, segments_of
from classifier.engine.text.positions import titled
from classifier.workflows import built_in
from classifier.workflows.annotating.annotations import SCREENED, AnnotationParams
from classifier.workflows.annotating.judging import judge
from classifier.workflows.annotating.screening import default_screen

ROWS = [line.split("\t") for line in (SHIPPED_DATA / "samples/registers.tsv").read_text("utf-8").splitlines()]
CLASSICAL = [text for label, text, _ in ROWS if label == "文言"]
MODERN = [text for label, text, _ in ROWS if label == "白话"]
MODERN_PAGE = "我们今天下午一起去超市买了很多东西，觉得特别开心。" + "".join(MODERN[:6])
LAYOUTS = ["", "", "", " ", "\u3000", "\u200b", "(xué)", "zhī ", "/n "]
FILTERS = [{}, {"passages": 10}, {"min_share": 0.5}]


def annotations(texts, model=None, keep="文言", **settings):
    model = model or built_in.load(built_in.DEFAULT)
    return list(judge(model, texts, AnnotationParams(keep, **settings).checked(model)).rows())


@st.composite
def paragraphs(draw):
    sentences = draw(st.sampled_from([CLASSICAL, MODERN, CLASSICAL + MODERN]))
    text = "".join(draw(st.lists(st.sampled_from(sentences), max_size=8, unique=True)))
    layout = draw(st.sampled_from(LAYOUTS))
    return "".join(character + layout * character.isalpha() for character in text)


pages = st.builds(
    titled, st.sampled_from(["", "师说", MODERN[0]]), st.lists(paragraphs(), max_size=3).map("\n".join)
)


@given(
    st.lists(pages, max_size=6),
    st.sampled_from([None, 0, 0.5, 0.99]),
    st.sampled_from([0, 0, 1, 10, 50, 200]),
    st.sampled_from([None, None, 0, 0.1, 0.5, 1]),
)
def test_the_screen_changes_no_kept_row(texts, min_probability, passages, min_share):
    settings = {"min_probability": min_probability, "passages": passages, "min_share": min_share}
    plain = annotations(texts, **settings)
    for before, after in zip(plain, annotations(texts, screen=True, **settings), strict=True):
        assert after == before or (before.reason and after.reason == SCREENED)


@pytest.mark.parametrize("settings", FILTERS)
def test_a_modern_page_is_screened_and_a_blank_one_is_not(settings):
    texts = [MODERN_PAGE, "", " " * 200, "".join(CLASSICAL[:12])]
    screened, empty, blank, kept = annotations(texts, screen=True, shares=True, **settings)
    assert structs.astuple(screened)[:4] == (SCREENED, None, None, False)
    assert (empty.reason, blank.reason) == ("no_text", "no_text")
    assert kept == annotations(texts, shares=True, **settings)[3]
    assert kept.reason is None


@pytest.mark.parametrize("settings", FILTERS)
def test_every_row_may_be_screened(settings):
    rows = annotations([MODERN_PAGE] * 2, screen=True, shares=True, **settings)
    assert [row.reason for row in rows] == [SCREENED] * 2


def test_a_passage_is_found_in_a_long_modern_page():
    passage = "".join(CLASSICAL[:3])
    (row,) = annotations([f"{MODERN_PAGE}\n{passage}\n{''.join(MODERN[6:])}"], screen=True, passages=50)
    assert row.passages == [[len(MODERN_PAGE) + 1, len(MODERN_PAGE) + 1 + len(passage)]]


def test_the_screen_stands_aside():
    default = built_in.load(built_in.DEFAULT)
    other_prior = replace(default, recipe=structs.replace(default.recipe, prior="empirical"))
    assert annotations([MODERN_PAGE])[0].reason == "other_class"
    assert annotations([MODERN_PAGE], other_prior, screen=True)[0].reason == "other_class"
    assert annotations([MODERN_PAGE], keep="白话", screen=True)[0].reason is None
    assert annotations([MODERN_PAGE], screen=True, min_share=0)[0].reason is None
    assert annotations([MODERN_PAGE], screen=True, min_share=0.1)[0].reason == "low_share"


def test_both_scripts_score_alike():
    simplified, traditional = default_screen().text_scores(["这个学生们说话", "這個學生們說話"])
    assert simplified == traditional < 0


def test_a_window_stays_inside_its_text():
    texts = [MODERN_PAGE + CLASSICAL[0], MODERN_PAGE, CLASSICAL[1] + MODERN_PAGE, "子曰。", "子曰。"]
    model = built_in.load(built_in.DEFAULT)
    scores = passage_scores(model, texts, segments_of(default_screen(), texts), shortest=10)
    assert (scores > 0).tolist() == [True, False, True, False, False]


@pytest.mark.parametrize("frame", ["{}", "老师在课上对我们大家说：“{}”", '他告诉我们"{}"是什么意思。'])
def test_one_sentence_is_found_among_modern_ones(frame):
    texts = [MODERN_PAGE + frame.format(sentence) + MODERN[7] for sentence in CLASSICAL]
    plain = [row.passages for row in annotations(texts, passages=10)]
    assert any(plain)
    assert [row.passages for row in annotations(texts, passages=10, screen=True)] == plain
