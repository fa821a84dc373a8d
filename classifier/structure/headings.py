"""Finds the lines of a book that head its chapters."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

_MAX_LENGTH = 80
_MIN_OWN_BODY = 200  # for a 卷 to be a chapter beside its own 回 or 章
_FORMS = "零〇○O", "一壹", "二两兩贰貳", "三叁參", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖"
_DIGITS = {form: digit for digit, forms in enumerate(_FORMS) for form in forms}
_POWERS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "廿": 20, "卅": 30}
_NUMBER = rf"(?P<number>\d{{1,5}}|[{''.join([*_DIGITS, *_POWERS])}]{{1,8}})"
_WORK = r"(?:《[^《》]{1,12}》\s*|\w{1,10}[\s·]+)?"
_NUMBERED = (
    re.compile(rf"{_WORK}第\s*{_NUMBER}\s*(?P<unit>[回囘卷章篇])(?P<rest>.*)"),
    re.compile(
        rf"(?:{_WORK}|[^\W第]{{1,8}}?)(?P<unit>卷)\s*[之第]?\s*(?:{_NUMBER}|[上中下](?!\w))(?P<rest>(?:\W.*|[上下])?)"
    ),
    re.compile(rf"\w{{1,10}}?\s*第{_NUMBER}(?P<unit>)(?P<rest>[上下]?)"),  # as 学而第一
    re.compile(r"(?i)(?P<unit>chapter)\s+(?P<number>\d{1,5}|[ivxlc]{1,8})\b(?P<rest>.*)"),
    re.compile(r"[\u3400-\u9fff]{1,6}(?P<unit>篇)(?P<number>)(?P<rest>[上下]?)"),
)
_MARKDOWN = re.compile(r"(#{1,6})\s+(.*?)[\s#]*")
_DECORATION = "【】[]〖〗*=_●○◎☆★◆ \t\u3000"
_GOES_ON = re.compile(
    r"[合中里裡裏的是说說写寫讲講便就又已所末内內之和与與及至到则則也，、；]|[\s(（]*[完终終][)）]?$"
)
_SENTENCE = re.compile(r"[。；！？]\W*\w|[。；：]$")
_PAGE_NUMBER = re.compile(r"(?:[.…·．]{3,}|\t)\s*[(（]?\d+[)）]?$")
_MATTER = re.compile(
    r"(?i)\w{0,6}(?:序言?|跋|前言|[后後][记記])|楔子|引[子言]|凡例|目[录錄次]|(?:出版|内容|內容)?(?:[说說]明|[简簡]介|提要)|"
    r"附[录錄].{0,20}|preface|foreword|introduction|(?:table of )?contents|afterword|appendix.{0,20}"
)
_BACK_MATTER = re.compile(r"(?i)\w{0,4}[后後][记記]|跋|附[录錄].{0,20}|afterword|appendix.{0,20}")


class Heading(NamedTuple):
    line: int  # from 0
    text: str
    unit: str = "outline"  # such as 回, or how else it was found
    number: int | None = None
    is_matter: bool = False  # It heads a preface, an afterword or the like.


def number_of(numeral: str) -> int | None:
    """一百一, 一百零一, 一〇一 and 101 are all 101."""
    if numeral.isdecimal():
        return int(numeral)
    if not numeral or not set(numeral) <= {*_DIGITS, *_POWERS}:
        return None
    total = digits = 0
    for character in numeral:
        if character in _DIGITS:
            digits = 10 * digits + _DIGITS[character]
        else:
            total, digits = total + (digits or 1) * _POWERS[character], 0
    return total + digits


def numbered_heading(line: int, text: str) -> Heading | None:
    """None for a sentence that only mentions a chapter."""
    if len(text) > _MAX_LENGTH:
        return None
    bare = re.sub("[】〗\\]]", " ", text.strip(_DECORATION))
    found = next(filter(None, (pattern.fullmatch(bare) for pattern in _NUMBERED)), None)
    if not found:
        return None
    rest = found["rest"]
    is_joined = rest[:1].isalpha()
    if _GOES_ON.match(rest) or _SENTENCE.search(rest[1:]) or (is_joined and re.search("[，？！]", rest)):
        return None
    return Heading(line, text, found["unit"].lower().replace("囘", "回"), number_of(found["number"] or ""))


def heading_text(line: str) -> str:
    marked = _MARKDOWN.fullmatch(line := line.strip())
    return marked[2] if marked else line


def find_headings(
    lines: Sequence[str], outline: Mapping[int, int], *, add: Collection[str] = (), drop: Collection[str] = ()
) -> list[Heading]:
    """`outline` has the level of each line that the file itself marks as a heading.

    The user adds a heading by its opening, and drops one by its text, perhaps after its line's number.
    """
    texts = {
        n: text
        for n, line in enumerate(lines)
        if len(line) < 10 * _MAX_LENGTH and (text := heading_text(line))
    }
    levels = {n: level for n, level in outline.items() if n in texts} | dict(_markdown_levels(lines))
    sizes = _Sizes(lines)
    numbered = _without_contents(list(filter(None, map(numbered_heading, texts, texts.values()))), sizes)
    found, outlined = _chapter_headings(numbered, sizes), _outline_headings(levels, texts)
    if len(outlined) > 2 * len(found) or (len(found) < 2 and outlined):
        found = outlined
    if found:
        after = ((n, text) for n, text in texts.items() if n > found[-1].line)
        found += [
            Heading(n, text, is_matter=True) for n, text in after if _BACK_MATTER.fullmatch(_closed_up(text))
        ]
    openings = tuple(map(_closed_up, add))
    added = [
        Heading(n, text, "added")
        for n, text in texts.items()
        if openings and _closed_up(text).startswith(openings)
    ]
    dropped = set(map(_closed_up, drop))
    kept = {
        h.line: h
        for h in [*found, *added]
        if not {_closed_up(h.text), _closed_up(f"{h.line + 1}{h.text}")} & dropped
    }
    return sorted(kept.values())


def _closed_up(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


class _Sizes:
    def __init__(self, lines: Sequence[str]) -> None:
        self._before = [0]
        for line in lines:
            self._before.append(self._before[-1] + len(line.strip(f"{_DECORATION}-—\r\n0123456789")))

    def between(self, heading: Heading, following: Heading | None) -> int:
        return self._before[following.line if following else -1] - self._before[heading.line + 1]


def _markdown_levels(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    is_code = False
    for number, line in enumerate(lines):
        is_code ^= line.startswith("```")
        if (
            not is_code
            and line.startswith("#")
            and (marked := _MARKDOWN.fullmatch(line[: _MAX_LENGTH * 2]))
            and marked[2]
        ):
            yield number, len(marked[1])


def _outline_headings(levels: Mapping[int, int], texts: Mapping[int, str]) -> list[Heading]:
    """Down to the first level that has several. A lone heading above those is the book's title."""
    counts = Counter(
        level for n, level in levels.items() if n in texts and not _MATTER.fullmatch(_closed_up(texts[n]))
    )
    if (level := min((level for level, count in counts.items() if count > 1), default=None)) is None:
        return []
    found = [Heading(n, texts[n]) for n in sorted(levels) if levels[n] == level and n in texts]
    return [each._replace(is_matter=bool(_MATTER.fullmatch(_closed_up(each.text)))) for each in found]


def _without_contents(headings: list[Heading], sizes: _Sizes) -> list[Heading]:
    """A table of contents is a run of headings with nothing between them. It ends where it starts again."""
    runs: list[list[Heading]] = []
    for each in headings:
        run = runs[-1] if runs else []
        opens_again = bool(run) and (each.unit, each.number or each.text) == (
            run[0].unit,
            run[0].number or run[0].text,
        )
        if run and not opens_again and not sizes.between(run[-1], each):
            run.append(each)
        else:
            runs.append([each])
    kept: list[Heading] = []
    seen = Counter((each.unit, each.number) for each in headings)
    for run in runs:
        most = max(Counter(each.unit for each in run).values())
        if most < 2 or (most == 2 and not all(seen[each.unit, each.number] > 1 for each in run)):
            kept += [each for each in run if not _PAGE_NUMBER.search(each.text)]
    return kept


def _chapter_headings(headings: list[Heading], sizes: _Sizes) -> list[Heading]:
    """Those of the commonest unit, and any other that has text of its own."""
    if not headings:
        return []
    counts = Counter(each.unit for each in headings)
    unit = max(counts, key=lambda each: (counts[each], each != "卷"))
    if (
        counts[unit] < 3
        and all(each.number is None for each in headings if each.unit == unit)
        and unit == "篇"
    ):
        return []
    own = _in_sequence([each for each in headings if each.unit == unit])
    volumes = [
        each
        for each, following in zip(headings, [*headings[1:], None], strict=True)
        if each.unit == "卷" != unit and counts["卷"] > 1 and sizes.between(each, following) >= _MIN_OWN_BODY
    ]
    return sorted([*own, *volumes])


def _in_sequence(headings: list[Heading]) -> list[Heading]:
    """Without a running head that repeats, or a line whose number breaks an otherwise unbroken order."""
    distinct = [next(same) for _, same in groupby(headings, lambda each: _closed_up(each.text))]
    strays = {
        each
        for (before, each), (_, after) in pairwise(pairwise(distinct))
        if before.number is not None
        and after.number == before.number + 1
        and each.number != before.number
        and each.number != after.number
    }
    return [each for each in distinct if each not in strays]


def missing_numbers(headings: Sequence[Heading]) -> list[int]:
    """Such as 7, where 第八回 follows 第六回."""
    numbered = [each for each in headings if each.number is not None]
    steps = ((a.number or 0, b.number or 0) for a, b in pairwise(numbered) if a.unit == b.unit)
    return [number for before, after in steps for number in range(before + 1, min(after, before + 20))]
