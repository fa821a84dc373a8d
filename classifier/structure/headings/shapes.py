"""Tells from one line's wording whether it may be a heading. The series decides whether it is one."""

import re

from classifier.structure.headings.heading import Heading, Rank
from classifier.structure.headings.lines import (
    DECORATION,
    MAX_HEADING_LENGTH,
    SENTENCE_MARK,
    BookLines,
    closed_up,
)
from classifier.structure.headings.numerals import CHINESE_NUMERALS, NUMBER, number_of

_MAX_SENTENCE_TITLE = 30  # A longer title with a sentence's marks is a paragraph.
_MAX_ITEM_TITLE = 30
_SAME_UNITS = str.maketrans("囘節則齣話講課編輯冊場", "回节则出话讲课编辑册场")
_RANKS = {
    **dict.fromkeys(["卷", "部", "部分", "编", "册", "集", "辑", "part", "book", "volume"], Rank.PART),
    **dict.fromkeys(["回", "章", "篇", "第", "出", "折", "话", "幕", "讲", "课", "chapter"], Rank.CHAPTER),
    **dict.fromkeys(["节", "则", "场", "section"], Rank.SECTION),
}
CHAPTER_UNITS = {"回", "章", "chapter"}  # These never name a part or a section.
# These units make a heading even of a lone line. The others are everyday words too, as in 第一节课.
PLAIN_UNITS = {*CHAPTER_UNITS, "篇", "卷", "第"}

_UNIT = "(?P<unit>部分|[回囘卷章篇节節则則出齣折话話幕讲講课課场場部编編册冊集辑輯])"
_HAN = r"[\u3400-\u9fff]"
_ANY_NUMBER = rf"[\d{CHINESE_NUMERALS}]{{1,8}}"
_WORK = r"(?:《[^《》]{1,12}》\s*|\w{1,10}[\s·]+)?"
_PART = rf"(?:第{_ANY_NUMBER}[卷部本]|卷{_ANY_NUMBER})(?:\s\w{{1,12}}\s)?[\s/·]*"
_APART = r"(?P<title>(?:\W.*)?)"
_NAMED_SHAPES = [
    re.compile(pattern)
    for pattern in (
        # 卷一 第一章 入山
        rf"{_PART}第\s*{NUMBER}\s*(?P<unit>[回章节節折])(?P<title>.*)",
        # 第一章 第一节 入山 opens a chapter.
        rf"第\s*{NUMBER}\s*(?P<unit>[回章])(?P<title>.*)",
        # 红楼梦 第一回 甄士隐梦幻识通灵
        rf"{_WORK}第\s*{NUMBER}\s*{_UNIT}(?P<title>.*)",
        # 文钞卷之一, 卷上
        rf"(?:{_WORK}|[^\W第]{{1,16}}?)(?P<unit>卷)\s*[之第]?\s*(?:{NUMBER}|[上中下](?!\w))"
        r"(?P<title>(?:\W.*|[上下])?)",
        # 章一 入山
        rf"(?P<unit>[章回篇节節])\s*之?{NUMBER}{_APART}",
        # 学而第一, 学而第一【此篇言为学之本】
        rf"\w{{1,10}}?\s*(?P<unit>第){NUMBER}(?P<title>[上下]?(?:[\s【(（〔\[].*)?)",
        # Chapter IV, chapter.1
        r"(?i)(?P<unit>chapter|part|book|volume|section)[\s._-]*"
        r"(?P<number>\d{1,5}(?!\d)|(?<![a-z])[ivxlc]{1,8}\b)(?P<title>.*)",
        # 劝学篇
        rf"{_HAN}{{1,6}}(?P<unit>篇)(?P<number>)(?P<title>[上下]?)",
    )
]
# In these, `before` and `after` are whatever stands round the number. Together they are the shape.
_ITEM_SHAPES = [
    re.compile(pattern)
    for pattern in (
        # 第一夜 入山
        rf"(?P<before>第){NUMBER}(?P<after>(?![年月名步个個条條次]){_HAN}){_APART}",
        # （一）入山
        rf"(?P<before>[(（]){NUMBER}(?P<after>[)）])(?P<title>.*)",
        # 1、入山, but not 1.5 or 12:30
        rf"(?P<before>){NUMBER}\s*(?P<after>[、.．:：])(?!\s*\d)(?P<title>.*)",
        # 一, 01 入山, but not 3 月 5 日
        rf"(?P<before>){NUMBER}(?P<after>)(?P<title>(?:\s+(?![\s\d]|[年月日时時点點]\b).*)?)",
        # 1入山, but not 3月5日
        rf"(?P<before>)(?P<number>\d{{1,3}})(?P<after>)(?P<title>(?![年月日号號时時点點]){_HAN}.*)",
        # 札记之一, Episode 1
        rf"(?P<before>[^\W\d]{{1,8}}?|§)[\s.]*{NUMBER}(?P<after>){_APART}",
    )
]
# Matches the words that number verses, figures, notes and days.
_NUMBERS_NO_CHAPTER = re.compile(
    rf"(?i).*[其年月]|[又图圖表注註例问問答初周週第{CHINESE_NUMERALS}]+|附[图圖表]|星期|礼拜|禮拜|fig|figure|table|page|p"
)
_HAS_NUMBER = re.compile(rf"(?i)[\d卷篇{CHINESE_NUMERALS}]|^(?:chapter|part|book|volume|section)")
# Matches how a sentence goes on after it names a chapter, as in 第三回中 or 第三、四回.
_GOES_ON = re.compile(
    rf"[合中里裡裏的是说說写寫讲講便就又已所末内內之和与與及至到则則也，；]|、\s*第?{_ANY_NUMBER}[回章卷篇节節]"
)
_CLOSES = re.compile(r"[\s(（]*[完终終][)）]?$")
_SENTENCE = re.compile(r"[。；！？]\W*\w|[。；：]$")
_NOTE = re.compile(r"[【(（〔\[].*")
_NOTED_HEADING = re.compile(r"(?P<heading>[^【(（〔\[，。]{2,40})[【(（〔\[].*[】)）〕\]]")
_EXTRA = re.compile(
    r"(?i)(?:正文\s*)?(?:番\s*外(?![的里裡中是]).*|"
    rf"(?:尾\s*[声聲]|[终終]\s*章|大?[结結]局|外[传傳]|楔\s*子|epilogue)之?(?:{_ANY_NUMBER})?(?:\W.*)?)"
)
_BACK_MATTER = re.compile(r"(?i)\w{0,4}[后後][记記]|跋|附[录錄].{0,20}|afterword|appendix.{0,20}")
_FRONT_MATTER = re.compile(
    r"(?i)\w{0,6}(?:序言?|跋|前言|[后後][记記])|楔子|引[子言]|凡例|目[录錄次]|封[面底]|扉[页頁]|版[权權]\w{0,2}|"
    r"(?:出版|内容|內容)?(?:[说說]明|[简簡]介|提要)|preface|foreword|introduction|(?:tableof)?contents|cover"
)


def is_back_matter(text: str) -> bool:
    return len(text) <= MAX_HEADING_LENGTH and bool(_BACK_MATTER.fullmatch(closed_up(text)))


def is_matter(text: str) -> bool:
    return is_back_matter(text) or bool(_FRONT_MATTER.fullmatch(closed_up(text)))


def goes_on(heading: Heading) -> bool:
    """Say whether the title opens as a sentence about the chapter would."""
    return bool(_GOES_ON.match(heading.title))


def numbered_heading(line: int, text: str) -> Heading | None:
    """Return the heading that the line is by its wording alone, such as 第三回 送别."""
    heading = possible_heading(line, text)
    return heading if heading and heading.shape in PLAIN_UNITS and not heading.is_doubtful else None


def possible_headings(book: BookLines) -> list[Heading]:
    found = []
    for line, text in enumerate(book.texts):
        if len(text) > MAX_HEADING_LENGTH:
            heading = _before_long_note(line, text, book.raw[line])
        else:
            heading = possible_heading(line, text)
        if heading:
            found.append(heading)
    return found


def _before_long_note(line: int, text: str, raw: str) -> Heading | None:
    """Return the heading that opens a line of commentary. The commentary stays in the chapter's text."""
    noted = _NOTED_HEADING.fullmatch(text)
    heading = possible_heading(line, noted["heading"].strip()) if noted else None
    if not heading or heading.shape not in PLAIN_UNITS:
        return None
    return heading._replace(span=(0, raw.index(heading.text) + len(heading.text)))


def possible_heading(line: int, text: str) -> Heading | None:
    """Return the line as a heading, unless it has no heading's shape or is plainly a sentence."""
    if not text or len(text) > MAX_HEADING_LENGTH:
        return None
    bare = re.sub(r"[】〗\]]", " ", text.strip(DECORATION))
    if _EXTRA.fullmatch(bare) and not re.search("[，。；]", bare):
        return Heading(line, text, shape="extra")
    heading = read_shape(line, text)
    if not heading or _CLOSES.match(heading.title):
        return None
    title = _NOTE.sub("", heading.title)
    is_joined = title[:1].isalpha()
    is_sentence = bool(_SENTENCE.search(title[1:]) or (is_joined and SENTENCE_MARK.search(title)))
    if is_sentence and (len(title) > _MAX_SENTENCE_TITLE or (goes_on(heading) and heading.rank != Rank.ITEM)):
        return None
    if heading.rank is Rank.ITEM:
        is_doubtful = bool(_SENTENCE.search(title))
        return heading._replace(is_doubtful=is_doubtful) if len(title) <= _MAX_ITEM_TITLE else None
    may_be_word = is_joined and heading.shape not in PLAIN_UNITS
    if may_be_word and is_sentence:
        return None
    has_more_words = heading.shape == "第" and len(title.strip()) > 1
    return heading._replace(is_doubtful=is_sentence or may_be_word or has_more_words or goes_on(heading))


def read_shape(line: int, text: str) -> Heading | None:
    """Return the shape, number and title of a text that is taken to be a heading."""
    bare = re.sub(r"[】〗\]]", " ", text[:MAX_HEADING_LENGTH].strip(DECORATION))
    if not _HAS_NUMBER.search(bare):
        return None
    for pattern in _NAMED_SHAPES:
        if found := pattern.fullmatch(bare):
            unit = found["unit"].lower().translate(_SAME_UNITS)
            return Heading(line, text, _RANKS[unit], unit, number_of(found["number"] or ""), found["title"])
    for pattern in _ITEM_SHAPES:
        found = pattern.fullmatch(bare)
        if found and not _NUMBERS_NO_CHAPTER.fullmatch(found["before"] + found["after"]):
            numeral = "1" if found["number"].isdecimal() else "一"
            shape = closed_up(found["before"].lower() + numeral + found["after"])
            return Heading(line, text, Rank.ITEM, shape, number_of(found["number"]), found["title"])
    return None
