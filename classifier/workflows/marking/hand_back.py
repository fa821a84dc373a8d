"""What goes back to a class: a Word file for each pupil, and the table."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from typing import BinaryIO
from zipfile import ZipFile

from classifier.common.checkpoints import checkpoint
from classifier.common.errors import InputError
from classifier.common.file_names import name_for_windows
from classifier.common.limits import DEFAULT_LIMITS, Limits
from classifier.common.messages import Message, ProofreadingMessage, gettext_noop
from classifier.formats import Source, read_text
from classifier.formats.base import InputFile
from classifier.formats.options import ReadOptions
from classifier.formats.plan import Plan
from classifier.formats.types.prose.docx_comments import (
    CannotCommentError,
    Comment,
    commented,
    plain_docx,
    realigned,
)
from classifier.formats.types.workbook_writer import write_report_workbook
from classifier.workflows.marking.advice import KIND_NAMES, Translate, correction, kind_name, listed
from classifier.workflows.marking.marked_compositions import MarkedComposition, commonest_slips

Originals = Callable[[], Iterable[Source]]  # the files that the compositions came from

TABLE = "class.xlsx"
_PRODUCT = "文白 Wenbai"
_HIDDEN_START = re.compile(r"^[. ]")  # A leading dot would hide the file.
_MAX_NAME_LENGTH = 60
_SECONDS_PER_WORD_FILE = 0.05
_SECONDS_PER_COMMENT = 0.0003


class HandBack:
    def __init__(
        self,
        compositions: Sequence[MarkedComposition],
        notices: Sequence[Message],
        originals: Originals,
        translate: Translate,
        limits: Limits,
        *,
        are_stored: bool = False,
    ) -> None:
        """`are_stored` says that the originals are the right files, even if they now read otherwise."""
        self._are_stored = are_stored
        self.compositions = compositions
        self.notices = list(notices)
        self._originals = originals
        self._translate = translate
        self._limits = limits

    def seconds_for(self, kind: str) -> float:
        """Estimate how long this kind of file, or the pages to print, will take."""
        comments = sum(len(marked.marks) + len(marked.notes) for marked in self.compositions)
        word_files = len(self.compositions) if kind in ("zip", "docx") else 0
        return word_files * _SECONDS_PER_WORD_FILE + comments * _SECONDS_PER_COMMENT

    def write(self, kind: str, out: BinaryIO) -> None:
        """Write a zip of everything, the xlsx table, or a lone composition's docx."""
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
        """Yield each file's name and content. The table is last, since a Word file may add a notice to it."""
        taken = set[str]()
        for marked in self.compositions:
            checkpoint()
            stem = _HIDDEN_START.sub("_", name_for_windows(marked.composition.name))[:_MAX_NAME_LENGTH]
            name = f"{stem} ({len(taken)})" if stem.lower() in taken else stem
            while name.lower() in taken:
                name += "_"
            taken.add(name.lower())
            yield f"{name}.docx", self._word_file(marked)
        table = BytesIO()
        self._write_table(table)
        yield TABLE, table.getvalue()

    def _word_file(self, marked: MarkedComposition) -> bytes:
        """Return the pupil's own Word file with comments added, or a new one if that cannot be done."""
        text = marked.composition.text
        name = marked.composition.docx
        comments = list(self._comments(marked))
        if name:
            try:
                original, its_text = self._original(name, text)
                return commented(_as_file(original, self._limits), realigned(comments, text, its_text))
            except CannotCommentError:
                notice = Message(ProofreadingMessage.CANNOT_WRITE_BACK, file=name)
                self.notices.append(notice)
                comments.append(Comment(0, 1, _PRODUCT, notice.render(self._translate)))
        plain = plain_docx(text)
        return commented(_as_file(Source("plain.docx", lambda: BytesIO(plain)), DEFAULT_LIMITS), comments)

    def _original(self, name: str, text: str) -> tuple[Source, str]:
        """Return the file that a composition came from, and its text. Several may have its name."""
        readings = []
        for source in self._originals():
            with suppress(InputError):
                if source.name == name:
                    its_text = read_text(source, limits=self._limits)
                    if its_text == text:
                        return source, text
                    readings.append((source, its_text))
        if not self._are_stored:
            raise InputError(ProofreadingMessage.ORIGINAL_NEEDED, file=name)
        # An earlier release stored the text, and read such things as automatic numbers differently.
        if len(readings) != 1:
            raise CannotCommentError
        return readings[0]

    def _comments(self, marked: MarkedComposition) -> Iterator[Comment]:
        teacher = self._translate(gettext_noop("Teacher"))
        for mark in marked.marks:
            if mark.flag and mark.stands:
                kind = kind_name(mark.flag.kind, mark.flag.is_modern_thing, self._translate)
                lines = [kind, correction(mark, self._translate), mark.flag.message.render(self._translate)]
                author = teacher if mark.is_teachers else _PRODUCT
                yield Comment(mark.start, mark.end, author, "\n".join(filter(None, lines)))
            if mark.remark:
                yield Comment(mark.start, mark.end, teacher, mark.remark)
        if marked.remark:
            end = len(marked.composition.text.rstrip())
            yield Comment(end - 1, end, teacher, marked.remark)

    def _write_table(self, out: BinaryIO) -> None:
        sheets = {
            gettext_noop("The class"): self._pupils(),
            gettext_noop("Commonest slips"): self._slips(),
            gettext_noop("Marks"): self._marks(),
        }
        if self.notices:
            sheets[gettext_noop("Worth checking")] = (
                [notice.render(self._translate)] for notice in self.notices
            )
        translated = {self._translate(name): rows for name, rows in sheets.items()}
        write_report_workbook(translated, out)

    def _header(self, *names: str) -> list[object]:
        return [*map(self._translate, names)]

    def _pupils(self) -> Iterator[list[object]]:
        yield self._header(
            gettext_noop("Pupil"),
            gettext_noop("Slips per 100 characters"),
            *KIND_NAMES.values(),
            gettext_noop("Slips"),
            gettext_noop("Characters written"),
            gettext_noop("Remark"),
        )
        for marked in self.compositions:
            rates = [marked.slip_rate(), *map(marked.slip_rate, KIND_NAMES)]
            rounded = [None if rate is None else round(rate, 1) for rate in rates]
            name = marked.composition.name
            yield [name, *rounded, marked.slips.total(), marked.result.characters, marked.remark]

    def _slips(self) -> Iterator[list[object]]:
        yield self._header(
            gettext_noop("Word"),
            gettext_noop("Pupils"),
            gettext_noop("Times"),
            gettext_noop("Suggestions"),
            gettext_noop("Kind"),
        )
        for slip in commonest_slips(self.compositions):
            kind = kind_name(slip.kind, slip.is_modern_thing, self._translate)
            yield [slip.word, slip.pupils, slip.times, listed(slip.suggestions, self._translate), kind]

    def _marks(self) -> Iterator[list[object]]:
        yield self._header(
            gettext_noop("Pupil"),
            gettext_noop("Text"),
            gettext_noop("Probability"),
            gettext_noop("Suggestions"),
            gettext_noop("Remark"),
            gettext_noop("Kind"),
            gettext_noop("Marked by"),
            gettext_noop("Explanation"),
        )
        teacher = self._translate(gettext_noop("Teacher"))
        for marked in self.compositions:
            checkpoint()
            pupil = marked.composition.name
            for mark in marked.marks:
                if mark.flag and mark.stands:
                    yield [
                        pupil,
                        mark.text,
                        mark.found.probability if mark.found else None,
                        listed(mark.flag.suggestions, self._translate),
                        mark.remark,
                        kind_name(mark.flag.kind, mark.flag.is_modern_thing, self._translate),
                        teacher if mark.is_teachers else _PRODUCT,
                        mark.flag.message.render(self._translate),
                    ]
                elif mark.remark:
                    yield [pupil, mark.text, None, None, mark.remark, None, teacher]


def _as_file(source: Source, limits: Limits) -> InputFile:
    return InputFile(source, Plan(ReadOptions(), is_document=True), limits)
