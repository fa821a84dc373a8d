"""The text files of CBETA's Buddhist canon, which number each printed line or paragraph."""

import re
from collections.abc import Iterable, Iterator
from statistics import median

from classifier.common.messages import DocumentMessage
from classifier.formats.base import InputFile
from classifier.formats.types.prose.omissions import MISSING_CHARACTER, Omissions
from classifier.formats.types.prose.plain import DocumentFormat

# Matches a printed line's number, such as T01n0001_p0001a01║ or T01n0001_p0001a01(02)║.
_LINE_NUMBER = re.compile(r"[A-Z]{1,2}\d{2,3}n\w\d{3}[A-Za-z_]?p\w\d{3}[a-z]\d\d(?:\(\d\d\))?[║∥‖]")
# Matches a paragraph's number, such as [0001a05].
_PARAGRAPH_NUMBER = re.compile(r"\[\d{4}[a-z]\d\d\] ?")
# Matches the catalogue entry that opens a file, such as #【經文資訊】.
_CATALOGUE_ENTRY = re.compile(r"#?【(?:經文資訊|版本記錄|編輯說明|原始資料|其[他它]事項)】")
# Matches the mark for a note, such as [01], [A2] or [＊].
_NOTE_MARK = re.compile(r"\[(?:[A-Z]?\d{1,3}[a-zA-Z]?|[＊*])\]")
# Matches a note of the apparatus, which is indented and opens with its mark, as "    [1] 辨【大】" does.
_NOTE = re.compile(r" +\[[A-Z]?\d{1,3}[a-zA-Z]?\] ")
# Matches a correction, such as [大>太], and captures the right reading.
_CORRECTION = re.compile(r"\[[^\[\]>]{0,20}>([^\[\]>]{0,20})\]")
# Matches a rare character spelt by its parts, such as [口*爾] or [卄/(木+目)].
_SPELT_CHARACTER = re.compile(r"\[(?=[^\[\]]{1,40}\])[^\[\]*/@+?-]+[*/@+?-][^\[\]]+\]")
_FULL_SHARE = 0.75  # of the usual length, from which a printed line goes on in the next


class Cbeta(DocumentFormat):
    is_binary = False

    def matches(self, file: InputFile) -> bool:
        lines = file.decoded.filled_head_lines()
        if sum(bool(_LINE_NUMBER.match(line)) for line in lines) > len(lines) / 2:
            return True
        return "CBETA" in file.decoded.head and any(map(_CATALOGUE_ENTRY.match, lines[:5]))

    def extract(self, file: InputFile) -> Iterator[str]:
        opening = _cleaned(file.decoded.head_lines, Omissions())
        lengths = [len(text) for text, is_printed_line in opening if is_printed_line and text]
        full_length = _FULL_SHARE * median(lengths or [0])
        omissions = Omissions()
        is_first = True
        goes_on = False
        for text, is_printed_line in _cleaned(file.decoded.lines(), omissions):
            if text:
                if not is_first and (not goes_on or text[0].isspace()):
                    yield "\n"
                yield text.strip()
                is_first = False
            goes_on = is_printed_line and bool(text) and len(text) >= full_length
        omissions.report(file)


def _cleaned(lines: Iterable[str], omissions: Omissions) -> Iterator[tuple[str, bool]]:
    """Yield each line's own text, and whether it is a printed line rather than a paragraph."""
    for line in lines:
        if line.startswith("#") or _CATALOGUE_ENTRY.match(line):
            continue
        if _NOTE.match(line):
            omissions[DocumentMessage.NOTES_LEFT_OUT] += 1
            continue
        text, line_numbers = _LINE_NUMBER.subn("", line)
        text, paragraph_numbers = _PARAGRAPH_NUMBER.subn("", text)
        text, marks = _NOTE_MARK.subn("", text)
        text, spelt = _SPELT_CHARACTER.subn(MISSING_CHARACTER, text)
        text, corrections = _CORRECTION.subn(r"\1", text)
        omissions[DocumentMessage.LINE_NUMBERS_LEFT_OUT] += line_numbers + paragraph_numbers
        omissions[DocumentMessage.APPARATUS_LEFT_OUT] += marks + corrections
        omissions[DocumentMessage.RARE_CHARACTERS] += spelt
        yield text.rstrip(), bool(line_numbers)
