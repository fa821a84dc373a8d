import random

import pytest
from scipy.stats import binomtest

from classifier.engine.study.profile import profile, shares_of
from classifier.engine.study.voices import Voice, voices_of
from classifier.workflows import built_in
from classifier.workflows.degree_scale import degree_scale
from tests.engine.study.helpers import placed
from tests.samples import CLASSICAL, VERNACULAR


def profile_of(*texts):
    return profile(built_in.load("default"), degree_scale(), *placed(texts))


def profile_of_rows(*chapters):
    """Each chapter is a list of rows. As one text, their repeats would be junk and have no degree."""
    passages, contents = placed(["".join(rows) for rows in chapters])
    in_rows = [
        whole._replace(text=row) for whole, rows in zip(passages, chapters, strict=True) for row in rows
    ]
    return profile(built_in.load("default"), degree_scale(), in_rows, contents)


def test_a_share_is_of_characters_without_white_space():
    text, size = f"　　{CLASSICAL * 2}\n\n{VERNACULAR} ", 2 * len(CLASSICAL) + len(VERNACULAR)
    found = profile_of(text, VERNACULAR, "……")
    first, second, third = found.chapters
    assert (first.characters, first.shares["文言"]) == (size, pytest.approx(2 * len(CLASSICAL) / size))
    assert (second.shares["文言"], third.shares, third.judged) == (0, {}, 0)
    assert found.works[0].shares["文言"] == pytest.approx(2 * len(CLASSICAL) / (size + len(VERNACULAR)))
    assert shares_of(built_in.load("default"), [text, ""]) == [first.shares, {}]


def test_the_interval_is_wilson_s_and_widens_when_a_class_comes_in_runs():
    sentences = [CLASSICAL] * 100 + [VERNACULAR[:-1] + "然后一起去吃饭。"] * 100
    assert len({*map(len, sentences)}) == 1
    even = [each for pair in zip(sentences[:100], sentences[100:], strict=True) for each in pair]
    mixed, in_runs = (
        each.intervals["文言"] for each in profile_of("".join(even), "".join(sentences)).chapters
    )
    assert mixed == pytest.approx(binomtest(100, 200).proportion_ci(method="wilson"), abs=1e-5)
    assert in_runs[1] - in_runs[0] > 2.5 * (mixed[1] - mixed[0])


def test_three_chapters_that_differ_give_their_work_a_wide_interval():
    found = profile_of_rows(*([CLASSICAL] * count + [VERNACULAR] * (200 - count) for count in (20, 60, 100)))
    (work,) = found.works
    first, _, last = found.chapters
    assert work.intervals["文言"][0] < first.shares["文言"] < last.shares["文言"] < work.intervals["文言"][1]
    assert work.degree_interval[0] < work.degree < last.degree < work.degree_interval[1]


def test_chapters_that_agree_leave_room_for_one_that_does_not():
    (work,) = profile_of_rows(*[[VERNACULAR] * 500] * 4).works
    assert work.intervals["文言"] == work.degree_interval == (0, 0.5 / 5)


def test_a_short_text_has_no_degree():
    (chapter,) = profile_of("学而时习之。").chapters
    assert (chapter.degree, chapter.degree_interval) == (None, None)


def test_speech_is_measured_apart_if_it_is_marked():
    lines = [f"{CLASSICAL}“{VERNACULAR}”", CLASSICAL]
    (work,) = profile_of("\n".join(random.Random(0).choices(lines, k=20))).works
    assert work.has_quotation_marks
    assert [work.by_voice[each].shares["文言"] for each in ("narration", "speech")] == [1, 0]
    assert not profile_of(CLASSICAL * 20).works[0].has_quotation_marks


@pytest.mark.parametrize(
    ("text", "voice", "expected"),
    [
        ("客曰：“彼云‘不可’。”遂去。", Voice.SPEECH, "“彼云‘不可’。”"),
        ("客曰：「彼云『不可』。」遂去。", Voice.SPEECH, "「彼云『不可』。」"),
        ('客曰："不可。"遂去。', Voice.SPEECH, '"不可。"'),
        ("客曰：“不可。\n遂去。", Voice.SPEECH, "“不可。"),
        ("乃吟之。\n白日依山尽，黄河入海流。\n众人听了，都说好。", Voice.VERSE, "白日依山尽，黄河入海流。"),
        ("有词曰：\n江南好，风景旧曾谙。\n众人听了，都说好。", Voice.VERSE, "江南好，风景旧曾谙。"),
    ],
)
def test_voices(text, voice, expected):
    assert "".join(each for each, own in zip(text, voices_of(text), strict=True) if own == voice) == expected
