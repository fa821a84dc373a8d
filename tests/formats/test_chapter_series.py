"""Chapters that are found by the book's structure, and corrections to them. The books are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.formats import ReadOptions
from classifier.formats.books import chapters_of
from classifier.structure.headings.numbering import own_numbers

BODY = "客自远方来，余设酒以待之。夜半乃罢，明日送之江上。"
SEVEN = [f"第{numeral}回 客至{numeral}更" for numeral in "一二三四五六七"]


def with_bodies(headings, body=BODY):
    return "".join(f"{heading}\n{body}\n" for heading in headings)


def read(text, **options):
    chapters, notices = chapters_of(text, {}, ReadOptions(**options))
    return [chapter for chapter in chapters if chapter.number], [str(notice) for notice in notices]


def headings_of(text, **options):
    return [chapter.heading for chapter in read(text, **options)[0]]


SERIES = [
    "第1章、客至|第2章、夜饮|第3章、送别",
    "1、客至|2、夜饮|3、送别",
    "1.客至|2. 夜饮|3．送别",
    "01 客至|02 夜饮|03 送别",
    "一、客至|二、夜饮！|三、走吧。",
    "一|二|三",
    "1|2|3",
    "（一）|（二）|（三）",
    "chapter.1 客至|Chapter.2 夜饮|CHAPTER 3",
    "Episode 1|Episode 2|Episode 3",
    "章一 客至|章二 夜饮|章三",
    "第一节 客至|第二节 夜饮|第三节 送别",
    "第一则客至|第二则夜饮|第三则送别",
    "第一齣 客至|第二齣 夜飲|第三齣 送別",
    "第一折|第二折|楔子|第三折",
    "第一夜 客至|第二夜 夜饮|第三夜 送别",
    "第一章说剑|第二章夜饮|第三章送别|第四章中秋",
    "第一章说剑|第二章中秋|第三章和亲",
    "第一章 来了。|第二章 谁？是我！|第三章 走吧。",
    "第一章 客至|第二章 夜饮|第三章 走吧。",
    "学而第一（凡十六章。此篇言学。）|为政第二 凡廿四章|八佾第三",
    "第1章 客至|第2章 夜饮|尾声|番外 旧事|番外二：江上",
    "正文 第1章 客至|正文 第2章 夜饮|正文 番外 旧事|尾　声",
    "第1章 客至|番外之旧事|第2章 夜饮",
]


@pytest.mark.parametrize("series", SERIES)
@pytest.mark.parametrize("has_contents", [False, True])
def test_a_series_of_any_shape_gives_the_chapters(series, has_contents):
    headings = series.split("|")
    contents = "\n".join(["目录", *headings, ""]) if has_contents else ""
    assert headings_of(contents + with_bodies(headings)) == headings
    assert read(contents + with_bodies(headings))[1] == []


@pytest.mark.parametrize(
    "inside",
    [
        "1、备酒\n2、备菜\n3、扫地\n4、焚香\n",
        "1、备酒\n2、备菜\n",
        with_bodies(["1、备酒", "2、备菜"]),
        with_bodies(["其一", "其二", "其三", "其四"]),
        with_bodies(["3月1日", "3月2日", "3月3日", "3月4日"]),
        with_bodies(["（一）", "（二）", "（三）", "（四）"]),
        with_bodies(["第一节课下课了。", "第二节课开始了。"]),
    ],
)
@pytest.mark.parametrize("series", ["第一章 客至|第二章 夜饮|第三章 送别", "1、客至|2、夜饮|3、送别"])
@pytest.mark.parametrize("place", [0, 1])
def test_what_is_numbered_inside_a_chapter_stays_in_it(series, inside, place):
    headings = series.split("|")
    text = with_bodies(headings[: place + 1]) + inside + with_bodies(headings[place + 1 :])
    assert headings_of(text) == headings


@pytest.mark.parametrize(
    "text",
    [
        with_bodies(["其一", "其二", "其三"]),
        with_bodies(["1921年", "1922年", "1923年"]),
        with_bodies(["1921", "1922", "1923"]),
        with_bodies(["三月一日", "三月二日", "三月三日"]),
        with_bodies(["5.1", "5.2", "5.3"]),
        with_bodies(["图1 江上", "图2 山中", "图3 月下"]),
        f"{BODY}\n1、备酒\n2、备菜\n3、扫地\n{BODY}\n",
        f"{BODY * 9}\n{with_bodies(['1、备酒', '2、备菜', '3、扫地'])}",
        "".join(f"{BODY}客又\n{page}\n" for page in range(1, 9)),
    ],
)
def test_verses_dates_lists_and_pages_make_no_chapters(text):
    assert headings_of(text) == [""]


def test_sections_stay_in_their_chapters_and_a_tune_in_its_act():
    text = with_bodies(["第一章", "第一节", "第二节", "第二章", "第一节", "第二节"])
    assert headings_of(text) == ["第一章", "第二章"]
    text = with_bodies(["第一章", "第一课", "第二课", "第三课", "第二章", "番外的事以后再说"])
    assert headings_of(text) == ["第一章", "第二章"]
    assert headings_of(with_bodies(["第一出", "【尾声】", "第二出", "【尾声】"])) == ["第一出", "第二出"]


@pytest.mark.parametrize("parts", [("卷一", "卷二"), ("第一部 春", "第二部 秋"), ("# 上编", "# 下编")])
@pytest.mark.parametrize("headings", [["第一章"], ["第一章", "第二章"]])
def test_each_part_has_its_own_chapters(parts, headings):
    mark = "## " if "#" in parts[0] else ""
    text = "".join(f"{part}\n{with_bodies(mark + heading for heading in headings)}" for part in parts)
    chapters, notices = read(text)
    assert [chapter.heading for chapter in chapters] == headings * 2
    assert chapters[len(headings)].text == f"{parts[1]}\n{BODY}"
    assert notices == []


def test_stated_parts_without_text_hold_the_chapters():
    text = f"# 春\n{with_bodies(['## 客至', '## 夜饮'])}# 秋\n{with_bodies(['## 送别', '# 后记'])}"
    assert headings_of(text) == ["客至", "夜饮", "送别"]
    assert headings_of(text.replace("##", "#")) == ["客至", "夜饮", "送别"]


@pytest.mark.parametrize("closing", ["山房集卷{}", "山房集卷第{}", "山房集卷{}终"])
def test_the_title_that_closes_a_volume_is_no_chapter(closing):
    text = "".join(f"山房集卷{n}　某氏撰\n{BODY}\n{closing.format(n)}\n" for n in "一二三")
    assert headings_of(text) == [f"山房集卷{n}　某氏撰" for n in "一二三"]


def test_contents_with_summaries_are_no_chapters():
    contents = "".join(f"{heading}\n记客事\n" for heading in SEVEN)
    assert headings_of(contents + with_bodies(SEVEN)) == SEVEN


def test_a_long_note_after_a_heading_stays_in_the_text():
    chapters, _ = read(with_bodies([f"学而第一（{BODY * 5}）", "为政第二"]))
    assert (chapters[0].heading, chapters[0].text) == ("学而第一", f"（{BODY * 5}）\n{BODY}")


@pytest.mark.parametrize(
    ("place", "warning"), [(0, "The first heading"), (3, "these numbers: 4."), (6, "The last heading")]
)
@pytest.mark.parametrize("spoiled", ["弟{}回 客至\n", "\n第{}回 客至 ", "第{}回\n", "客至\n"])
def test_a_missed_heading_is_named_and_its_offered_place_mends_it(place, warning, spoiled):
    heading = spoiled.format("一二三四五六七"[place])
    before = "\n".join(["目录", *SEVEN, "此书凡七回。", with_bodies(SEVEN[:place], BODY * 4)]).rstrip()
    between = "" if "第" in spoiled else "\n"
    text = f"{before}{between}{heading}{BODY * 4}\n{with_bodies(SEVEN[place + 1 :], BODY * 4)}"
    _, notices = read(text)
    assert warning in notices[0]
    entry = notices[1].split("add “")[1].removesuffix("”.")
    chapters, notices = read(text, add_headings=entry)
    assert (len(chapters), notices) == (7, [])
    assert (chapters[place].heading, chapters[place].text) == (heading.strip(), BODY * 4)


@pytest.mark.parametrize("heading", ["第四回", "第四回 客至四更 "])
def test_an_added_heading_keeps_its_paragraph_and_leaves_the_contents_alone(heading):
    text = "\n".join([*SEVEN, with_bodies(SEVEN)]).replace(f"{SEVEN[3]}\n{BODY}", f"{heading}{BODY * 50}")
    chapters, notices = read(text, add_headings="第四回")
    assert (len(chapters), notices) == (7, [])
    assert (chapters[3].heading, chapters[3].text) == (heading.strip(), BODY * 50)


def test_an_unclear_or_idle_correction_is_reported():
    text = with_bodies([*SEVEN[:3], f"第四回{BODY}", f"第四回{BODY}", *SEVEN[4:]])
    chapters, notices = read(text, add_headings="第四回\n第九回", drop_headings="第十回")
    assert len(chapters) == 6
    assert [notice[:23] for notice in notices[:5]] == [
        "“第四回” was not added, be",
        "Line 7 may have a headi",
        "Line 9 may have a headi",
        "“第九回” was not added, be",
        "“第十回” was not dropped, ",
    ]


def test_endless_corrections_are_stopped_with_a_notice():
    _, notices = read(BODY * 40_000, add_headings="\n".join(f"甲{number}" for number in range(5_000)))
    assert "the search took too long" in notices[0]


def test_one_opening_may_add_many_headings():
    headings = ["◆客至", "◆夜饮", "◆送别"]
    assert headings_of(with_bodies(headings), add_headings="◆") == headings
    assert headings_of("客至\n夜饮\n" + with_bodies(["客至", "夜饮"]), add_headings="客至\n夜饮") == [
        "客至",
        "夜饮",
    ]


@pytest.mark.parametrize(
    ("headings", "numbers"),
    [
        ("第六回|第七回|第九回|尾声", [6, 7, 9, 10]),
        ("第六回|弟七回|第八回", [6, 7, 8]),
        ("第1章|番外|第2章", [1, 1.5, 2]),
        ("第一章|第二章|第一章", None),
        ("客至|夜饮", None),
    ],
)
def test_own_numbers(headings, numbers):
    assert own_numbers(headings.split("|")) == numbers


PIECES = [
    *"|".join(SERIES).split("|"),
    "卷一",
    "卷二",
    "后记",
    "序",
    "# ",
    "## ",
    "²",
    "弟二回",
    " ",
    BODY,
    BODY * 9,
]
LINES = st.lists(st.lists(st.sampled_from(PIECES), max_size=2).map("".join), max_size=25)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(LINES, LINES, st.sampled_from(["\n", "\r\n", "\r"]))
def test_chapters_cover_the_text_and_lose_no_paragraph(lines, added, line_end):
    text = line_end.join(lines)
    options = ReadOptions(add_headings="\n".join(entry for entry in added[:3] if BODY not in entry))
    chapters, _ = chapters_of(text, {}, options)
    assert "".join(text[chapter.start : chapter.end] for chapter in chapters).strip() == text.strip()
    assert sum(f"{chapter.heading}{chapter.text}".count(BODY) for chapter in chapters) >= text.count(BODY)
    numbers = [chapter.number for chapter in chapters if chapter.number]
    assert numbers == list(range(1, len(numbers) + 1))
    own = own_numbers([chapter.heading for chapter in chapters])
    assert own is None or (len(own) == len(chapters) and own == sorted(set(own)))
