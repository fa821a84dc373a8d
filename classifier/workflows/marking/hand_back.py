"""What goes back to a class: a Word file for each pupil, and the table. It needs no Django."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BytesIO
from typing import BinaryIO
from zipfile import ZipFile

from classifier.common.checkpoints import checkpoint
from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS, Limits
from classifier.common.messages import Message, ProofreadingMessage, gettext_noop
from classifier.formats import Source, read_text
from classifier.formats.base import InputFile
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.types.prose.docx_comments import CannotCommentError, Comment, commented, plain_docx
from classifier.formats.types.workbook_writer import fitted_cell, write_workbook
from classifier.workflows.marking.marked_compositions import Mark, MarkedComposition, commonest_slips

Translate = Callable[[str], str]
Originals = Callable[[], Iterable[Source]]  # the files that the compositions came from

TABLE = "class.xlsx"
_PRODUCT = "文白 Wenbai"
_UNSAFE_NAME = re.compile(r'[<>:"/\\|?*\0-\x1f]|^[. ]|(?i:^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)))')
_MAX_NAME_LENGTH = 60


def advice(mark: Mark) -> Message:
    if mark.is_clause:
        return Message(ProofreadingMessage.VERNACULAR_CLAUSE)
    if mark.flag and mark.flag.suggestions:
        suggestions = "、".join(mark.flag.suggestions)
        return Message(ProofreadingMessage.VERNACULAR_WORD, word=mark.text, suggestions=suggestions)
    return Message(ProofreadingMessage.VERNACULAR_WORD_WITHOUT_SUGGESTION, word=mark.text)


class HandBack:
    def __init__(
        self,
        compositions: Sequence[MarkedComposition],
        notices: Sequence[Message],
        originals: Originals,
        translate: Translate,
        limits: Limits,
    ) -> None:
        self.compositions, self.notices = compositions, list(notices)
        self._originals, self._translate, self._limits = originals, translate, limits

    def write(self, kind: str, out: BinaryIO) -> None:
        """As a zip of everything, the xlsx table, or a lone composition's docx."""
        if kind == "xlsx":
            self._write_table(out)
        elif kind == "zip":
            with ZipFile(out, "w") as archive:
                for name, content in self.files():
                    archive.writestr(name, content)
        elif len(self.compositions) == 1:
            out.write(self._word_file(self.compositions[0]))
        else:
            raise InputError(ProofreadingMessage.ONE_COMPOSITION_A_FILE)

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Each one's name and content. The table is last."""
        taken = set[str]()
        for each in self.compositions:
            checkpoint()
            stem = name = _UNSAFE_NAME.sub("_", each.composition.name)[:_MAX_NAME_LENGTH]
            while name.lower() in taken:
                name = f"{stem} ({len(taken)})" if name == stem else f"{name}_"
            taken.add(name.lower())
            yield f"{name}.docx", self._word_file(each)
        self._write_table(table := BytesIO())
        yield TABLE, table.getvalue()

    def _word_file(self, marked: MarkedComposition) -> bytes:
        text, name, comments = marked.composition.text, marked.composition.docx, list(self._comments(marked))
        if name:
            original = next(
                (each for each in self._originals() if each.name == name and self._holds(each, text)), None
            )
            if not original:
                raise InputError(ProofreadingMessage.ORIGINAL_NEEDED, file=name)
            try:
                return commented(_as_file(original, self._limits), comments)
            except CannotCommentError:
                self.notices.append(notice := Message(ProofreadingMessage.CANNOT_WRITE_BACK, file=name))
                comments.append(Comment(0, 1, _PRODUCT, notice.render(self._translate)))
        plain = plain_docx(text)
        return commented(_as_file(Source("plain.docx", lambda: BytesIO(plain)), DEFAULT_LIMITS), comments)

    def _holds(self, source: Source, text: str) -> bool:
        try:
            return read_text(source, limits=self._limits) == text
        except InputError:
            return False

    def _comments(self, marked: MarkedComposition) -> Iterator[Comment]:
        teacher, text = self._translate(gettext_noop("Teacher")), marked.composition.text
        for mark in marked.marks:
            if mark.stands:
                yield Comment(mark.start, mark.end, _PRODUCT, advice(mark).render(self._translate))
            if mark.remark:
                yield Comment(mark.start, mark.end, teacher, mark.remark)
        if marked.remark:
            yield Comment(len(text.rstrip()) - 1, len(text.rstrip()), teacher, marked.remark)

    def _write_table(self, out: BinaryIO) -> None:
        sheets = {
            gettext_noop("The class"): self._pupils(),
            gettext_noop("Commonest slips"): self._slips(),
            gettext_noop("Marks"): self._marks(),
        }
        if self.notices:
            sheets[gettext_noop("Worth checking")] = ([each.render(self._translate)] for each in self.notices)
        fitted = {
            self._translate(name): ([*map(fitted_cell, row)] for row in rows) for name, rows in sheets.items()
        }
        write_workbook(fitted, out)

    def _header(self, *names: str) -> list[object]:
        return [*map(self._translate, names)]

    def _pupils(self) -> Iterator[list[object]]:
        figures = (
            gettext_noop("Characters written"),
            gettext_noop("Marks"),
            gettext_noop("Percentage of 文言"),
        )
        yield self._header(gettext_noop("Pupil"), *figures, gettext_noop("Remark"))
        for each in self.compositions:
            found = each.result
            share = found.share and round(100 * found.share, 1)
            yield [each.composition.name, found.characters, len(found.flags), share, each.remark]

    def _slips(self) -> Iterator[list[object]]:
        counts = gettext_noop("Pupils"), gettext_noop("Times")
        yield self._header(gettext_noop("Word"), *counts, gettext_noop("Suggestions"))
        for word, pupils, times, suggestions in commonest_slips(self.compositions):
            yield [word, pupils, times, "、".join(suggestions)]

    def _marks(self) -> Iterator[list[object]]:
        about = gettext_noop("Probability"), gettext_noop("Suggestions"), gettext_noop("Remark")
        yield self._header(gettext_noop("Pupil"), gettext_noop("Text"), *about)
        for each in self.compositions:
            for mark in (mark for mark in each.marks if mark.stands or mark.remark):
                flag = mark.flag if mark.stands else None
                found = [flag.probability, "、".join(flag.suggestions)] if flag else [None, None]
                yield [each.composition.name, mark.text, *found, mark.remark]


def _as_file(source: Source, limits: Limits) -> InputFile:
    return InputFile(source, Plan(ReadOptions(), is_document=True), limits)
