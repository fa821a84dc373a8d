"""A book that is imported under the name of a work that the project already has.

Studies take all the rows with one source for one work, so the two would be counted together. The book
therefore replaces that work, or takes another name.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from django.conf import settings
from django.db.models import QuerySet
from msgspec import Struct

from classifier.common.errors import InputError
from classifier.common.messages import ActivityMessage, CorpusMessage
from classifier.formats import ReadOptions, Source
from classifier.formats.books import CHAPTER_COLUMN, MATTER
from classifier.models import Corpus, Import, Label, Project, Row, Split
from classifier.models.cells import has_cell
from classifier.models.corpora import Edit
from classifier.services.corpora import kept_columns, label_sets, row_counts, rows
from classifier.services.imports.reading import ReadLog
from classifier.services.projects import activity
from classifier.workflows.studying.books import unused_name

SameWorkPolicy = Literal["refuse", "replace", "keep"]
_PASSED_ON = Edit.LABEL | Edit.SPLIT | Edit.CELLS


class ChapterSummary(Struct, frozen=True, array_like=True):
    number: str
    heading: str
    digest: str  # of its text

    @classmethod
    def of(cls, columns: Mapping[str, str], heading: str, text: str) -> "ChapterSummary":
        digest = sha256(text.encode(errors="replace")).hexdigest()[:16]
        return cls(columns.get(CHAPTER_COLUMN, ""), heading, digest)


IncomingBooks = dict[str, list[ChapterSummary]]  # by the work's name


def incoming_books(sources: Sequence[Source], options: ReadOptions) -> IncomingBooks:
    """Return the chapters of each book in the files, or nothing if they are not read as books."""
    books: IncomingBooks = defaultdict(list)
    if options.plain == "chapters":
        with suppress(InputError):  # The import's own reading reports it.
            for record in ReadLog().records(sources, options, settings.LIMITS):
                if CHAPTER_COLUMN in record.columns:
                    books[record.source].append(ChapterSummary.of(record.columns, record.title, record.text))
    return dict(books)


@dataclass
class SameWork:
    """A work of the project, with the chapters of the book that comes under its name."""

    name: str
    old_rows: list[Row]
    old: list[ChapterSummary]
    new: list[ChapterSummary]

    @property
    def corpora(self) -> list[Corpus]:
        return list(dict.fromkeys(row.corpus for row in self.old_rows))

    def successors(self) -> dict[int, int]:
        """Return the place in `new` of the chapter that corresponds to each place in `old`, if any does.

        Chapters are paired by their text, then by their heading, and then by their number if both books
        have as many chapters. A value that several chapters share pairs none of them.
        """
        parts = ["digest", "heading"]
        if _chapter_count(self.old) == _chapter_count(self.new):
            parts.append("number")
        pairs: dict[int, int] = {}
        for part in parts:
            old = _unique_places(self.old, part, taken=pairs.keys())
            new = _unique_places(self.new, part, taken=pairs.values())
            pairs |= {old[value]: new[value] for value in old.keys() & new.keys()}
        return pairs

    def losses(self) -> list[Row]:
        """Return the rows whose edits or labels would not outlive the replacement."""
        successors = self.successors()
        lost = []
        for place, row in enumerate(self.old_rows):
            if place in successors:
                old, new = self.old[place], self.new[successors[place]]
                loses_text = row.edits & Edit.TEXT and old.digest != new.digest
                loses_heading = row.edits & Edit.TITLE and old.heading != new.heading
                if loses_text or loses_heading:
                    lost.append(row)
            elif row.edits or row.has_persons_label:
                lost.append(row)
        return lost

    def labelled_count(self) -> int:
        """Return how many labels pass to the new chapters."""
        return sum(self.old_rows[place].label_id is not None for place in self.successors())


def _chapter_count(chapters: list[ChapterSummary]) -> int:
    return sum(chapter.number != str(MATTER) for chapter in chapters)


def _unique_places(chapters: list[ChapterSummary], part: str, taken: Iterable[int]) -> dict[str, int]:
    """Return the place of each chapter that is not taken, by a part of it that no other such one shares."""
    taken = set(taken)
    values = {place: getattr(chapter, part) for place, chapter in enumerate(chapters) if place not in taken}
    counts = Counter(values.values())
    return {value: place for place, value in values.items() if counts[value] == 1}


class SameWorks:
    """The project's works that have the names of these books, as they are now."""

    def __init__(self, project: Project, corpus: Corpus | None, books: IncomingBooks) -> None:
        self._books = books
        self._taken: set[str] = set()
        by_name: dict[str, SameWork] = {}
        book_corpora = project.corpora.filter(kept_columns__name=CHAPTER_COLUMN) if books else ()
        for holder in book_corpora:
            chapters = holder.rows.filter(has_cell(CHAPTER_COLUMN))
            names = set(chapters.values_list("source", flat=True).distinct())
            self._taken |= names
            for name in sorted(names & books.keys()):
                work = by_name.setdefault(name, SameWork(name, [], [], books[name]))
                _add_rows(work, holder, chapters.filter(source=name))
        # A book that its corpus already has, word for word, is left to the rule for duplicates.
        self.works = [work for work in by_name.values() if work.old != work.new or work.corpora != [corpus]]

    @property
    def names(self) -> set[str]:
        return {work.name for work in self.works}

    @property
    def token(self) -> str:
        """Return a digest that changes whenever any of these works does. It is empty if there are none."""
        versions = [(row.pk, row.version) for work in self.works for row in work.old_rows]
        return sha256(repr(versions).encode()).hexdigest()[:16] if versions else ""

    def home(self) -> Corpus | None:
        """Return the corpus that has an earlier copy of every one of the books, if one does."""
        holders = {corpus for work in self.works for corpus in work.corpora}
        return holders.pop() if len(holders) == 1 and self.names == self._books.keys() else None

    def new_names(self, policy: SameWorkPolicy) -> dict[str, str]:
        """Return an unused name for each book that would otherwise be stored beside its namesake."""
        replaced = self.names if policy == "replace" else set()
        taken = self._taken | self._books.keys()
        names = {}
        for name in sorted((self._taken & self._books.keys()) - replaced):
            names[name] = unused_name(name, taken)
            taken.add(names[name])
        return names

    def replace(self, import_: Import) -> None:
        """Remove the works, and pass what people gave their chapters to the committed import's."""
        if self.works:  # This is all that outlasts the preview, for an undo to warn of.
            Import.objects.filter(pk=import_.pk).update(preview={"replaced": sorted(self.names)})
        for work in self.works:
            new_rows = list(import_.rows.filter(source=work.name).order_by("pk").defer("text"))
            for old_place, new_place in work.successors().items():
                _pass_on(work.old_rows[old_place], new_rows[new_place])
            for corpus in work.corpora:
                for part in rows.with_ids(corpus.rows, [row.pk for row in work.old_rows]):
                    rows.remove(corpus, part)
                kept_columns.drop_unused(corpus)
            activity.record(
                import_.project,
                import_.author,
                ActivityMessage.REPLACED_WORK,
                work=work.name,
                count=len(work.old_rows),
            )


def _add_rows(work: SameWork, corpus: Corpus, chapters: QuerySet[Row]) -> None:
    for row in chapters.select_related("label").order_by("pk").iterator(50):
        work.old.append(ChapterSummary.of(row.columns, row.title, row.text))
        row.corpus = corpus
        del row.text  # A shelf of books is not held in memory.
        work.old_rows.append(row)


def _pass_on(old: Row, new: Row) -> None:
    """Give the new row the old one's set and kept columns, and its label unless the files know better."""
    corpus = new.corpus
    stored = corpus.rows.filter(pk=new.pk)
    before = row_counts.count(stored)
    takes_label = new.label_id is None or old.edits & Edit.LABEL
    if takes_label:
        new.label = _same_label(old, corpus)
        new.labeller = old.labeller
        new.was_picked = old.was_picked
    if takes_label or old.split != Split.MODEL:
        new.split = old.split
    new.columns = old.columns | new.columns
    new.edits = old.edits & _PASSED_ON
    new.save()
    kept_columns.add(corpus, new.columns)
    row_counts.adjust(corpus, added=row_counts.count(stored), removed=before)


def _same_label(old: Row, corpus: Corpus) -> Label | None:
    """Return the row's label as the corpus has it. Only a multi-label corpus can take a set of labels."""
    if old.label and old.label.is_set and not corpus.is_multi_label:
        raise InputError(CorpusMessage.NEEDS_SINGLE_LABEL_CORPUS, corpus=old.corpus.name)
    return label_sets.named(corpus, old.label_names)
