"""Where a text may be cut: at sentences, quotations and clauses. Offsets are code points."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise

from classifier.engine.text.positions import TITLE_END

Span = tuple[int, int]

_BREAKS = rf"\n\r\v\f\x85\u2028\u2029{TITLE_END}"
# These patterns open with a set of characters and then look back at it, since `re` skips quickly to a set.
LINE_END = re.compile(rf"[{_BREAKS}](?:(?<=\r)\n)?")
_CLOSE = r"""[”’」』）】〕)\]"'*_]"""
_PAUSE = "，、；：,;:"
_AFTER_NO_ABBREVIATION = (
    r"(?<!\b[A-Z].)(?<!\b(?:Mr|Ms|Dr|St|Jr|No|vs|cf).)(?<!\b(?:Mrs|Fig|e\.g|i\.e).)(?<!\bProf.)"
    r"(?<!^\d.)(?<!^\d\d.)"  # as in a numbered list
)
# A full stop inside 3.5 or a.com ends nothing, and nor does a stop inside a title or before a comma.
_AFTER_STOP = (
    rf"(?:(?<=[。｡！？!?])|(?<=[.．]){_AFTER_NO_ABBREVIATION}(?={_CLOSE}*+(?:\s|$|[\u3400-\u9fff])))"
    rf"[。｡！？!?.．…]*+{_CLOSE}*+(?![{_PAUSE}》〉。！？])"
)
_SENTENCE_END = re.compile(
    rf"[。｡！？!?.．{_BREAKS}](?:{_AFTER_STOP}|(?<=\r)\n|(?<=[{_BREAKS}]))", re.MULTILINE
)
_QUOTATION_START = re.compile("[“‘「『]")
_QUOTATION_END = re.compile(rf"[”’」』](?<!’(?=[A-Za-z]))[”’」』{_PAUSE}。！？.!?]*+")
# Verse often has only a space between its halves.
_CLAUSE_END = re.compile(
    rf"(?:[，；：;…—]|[,:](?!\d|//))[…—]*+{_CLOSE}*+|(?<=[\u3400-\u9fff])[ \t\u3000]++(?=[\u3400-\u9fff])"
)
_STRAIGHT_PAIR = re.compile(r'"([^"\r\n]*+)"')
_VERTICAL_OR_SMALL = re.compile("[︐-︙︰-﹄﹇﹈﹐-﹒﹔-﹞]")
_WORD = re.compile(r"[^\W_]")
_VISIBLE = re.compile(r"\S(?:.*\S)?", re.DOTALL)


def sentences(text: str) -> list[Span]:
    """Return spans that cover everything but white space. None crosses a line break."""
    return _between(text, _ends(_with_usual_marks(text), _SENTENCE_END))


def quoted_parts(text: str) -> list[Span]:
    """Return the sentences, cut again at quotation marks of any depth."""
    return _between(text, _quoted_part_ends(_with_usual_marks(text)))


def clauses(text: str, cuts: Iterable[int] = ()) -> list[Span]:
    """Return the quoted parts, cut again at pauses and at `cuts`."""
    usual = _with_usual_marks(text)
    return _between(text, _quoted_part_ends(usual).union(_ends(usual, _CLAUSE_END), cuts))


def recut(text: str, spans: Iterable[Span], cuts: Iterable[int]) -> list[Span]:
    """Return the spans, cut at these places too."""
    return _between(text, {*(start for start, _ in spans), *cuts})


def _quoted_part_ends(text: str) -> set[int]:
    openings = map(re.Match.start, _QUOTATION_START.finditer(text))
    return _ends(text, _SENTENCE_END).union(openings, _ends(text, _QUOTATION_END))


def _ends(text: str, pattern: re.Pattern[str]) -> set[int]:
    return set(map(re.Match.end, pattern.finditer(text)))


def _with_usual_marks(text: str) -> str:
    curly = _STRAIGHT_PAIR.sub(r"“\1”", text)  # so that a mark shows whether it opens or closes
    return _VERTICAL_OR_SMALL.sub(_usual_form, curly)


def _usual_form(mark: re.Match[str]) -> str:
    """Return the ordinary mark for a vertical or small one, such as a comma for ﹐."""
    if mark[0] == "﹒":
        return "。"
    code = unicodedata.decomposition(mark[0]).split()[1]  # It reads like "<small> 002C".
    return chr(int(code, 16))


def _between(text: str, cuts: set[int]) -> list[Span]:
    """Return the spans between the cuts. One of only punctuation joins its neighbour on the same line."""
    spans: list[Span] = []
    had_words = False
    for first, last in pairwise(sorted(cuts | {0, len(text)})):
        if text[first].isalnum() and not text[last - 1].isspace():  # as most are, with no need to search
            start, end = first, last
            has_words = True
        elif text[first:last].isspace():
            continue
        else:
            visible = _VISIBLE.search(text, first, last)
            assert visible
            start, end = visible.span()
            has_words = bool(_WORD.search(text, start, end))
        if spans and not (had_words and has_words):
            previous_start, previous_end = spans[-1]
            if not LINE_END.search(text, previous_end, start):
                spans.pop()
                start = previous_start
                has_words = had_words or has_words
        spans.append((start, end))
        had_words = has_words
    return spans
