"""A group of rows, which is compared with another or searched alone."""

from collections.abc import Collection
from difflib import SequenceMatcher

from msgspec import Struct
from msgspec.structs import replace

from classifier.common.errors import InputError
from classifier.common.messages import StudyMessage
from classifier.engine.study.group_by import require_column
from classifier.engine.study.value_lists import ValueList, listed
from classifier.engine.text.normalise import normalise
from classifier.models import Corpus, Label
from classifier.services.study.corpus_passages import PlacedRow, in_works, study_columns

_COMPARED_WORKS = 1_000  # in each corpus, with a name that none has
_SUGGESTED_WORKS = 5


class Group(Struct, frozen=True, omit_defaults=True):
    """The rows that meet every condition that is set."""

    label: str = ""
    work: str = ""  # or a list of works
    first: int | None = None  # This and `last` are chapter numbers.
    last: int | None = None
    column: str = ""
    value: str = ""  # or a list of values and ranges
    label_ids: tuple[int, ...] = ()  # what `label` stands for in each corpus, whatever it is called later

    @property
    def works(self) -> set[str]:
        """Return the names that `work` may mean. One name may have a comma of its own."""
        return {self.work, *listed(self.work)} if self.work else set()

    def with_present_label(self, corpus_ids: Collection[int]) -> "Group":
        """Return the group with its label's present ids and name, after any renaming or merging."""
        if not self.label:
            return self
        labels = Label.objects.filter(corpus__in=corpus_ids).select_related("replaced_by").order_by("pk")
        if self.label_ids:
            meant = labels.filter(pk__in=self.label_ids)
        else:  # A present name in one corpus counts before a former name in another.
            meant = labels.filter(name=self.label, replaced_by=None) or labels.filter(name=self.label)
        present = [label.replaced_by or label for label in meant]
        present = [label for label in present if not label.is_set]  # A class may have been split.
        if not present:
            return self
        return replace(self, label=present[0].name, label_ids=tuple(label.pk for label in present))

    def check(self, corpora: Collection[Corpus]) -> None:
        """Refuse a work or a column that the corpora lack, and a range that runs backwards."""
        if self.work and not _has_work(corpora, self.work):
            for work in listed(self.work) or [self.work]:
                require_work(corpora, work)
        if self.first and self.last and self.first > self.last:
            raise InputError(StudyMessage.BACKWARD_RANGE, range=f"{self.first}–{self.last}")
        if self.column:
            require_column(self.column, study_columns(corpora))
        ValueList(self.value)


class Members:
    """Tells which rows are in a group. The group must have its present label."""

    def __init__(self, group: Group) -> None:
        self._group = group
        self._works = group.works
        self.values = ValueList(group.value)

    def has_work(self, row: PlacedRow) -> bool:
        return not self._works or row.work in self._works

    def has(self, row: PlacedRow) -> bool:
        group = self._group
        return (
            (not group.label or not row.label_ids.isdisjoint(group.label_ids))
            and self.has_work(row)
            and (group.first or 0) <= row.number <= (group.last or row.number)
            and (not group.column or self.values.has(row.columns.get(group.column, "")))
        )


def require_work(corpora: Collection[Corpus], work: str) -> None:
    """Refuse a work that the corpora lack, and name those that are most like it."""
    if _has_work(corpora, work):
        return
    names = {
        source or corpus.name
        for corpus in corpora
        for source in corpus.rows.values_list("source", flat=True).distinct()[:_COMPARED_WORKS]
    }
    if not names:
        raise InputError(StudyMessage.NO_ROWS)

    def likeness(name: str) -> float:
        return SequenceMatcher(None, normalise(work), normalise(name[:100])).ratio()

    nearest = sorted(sorted(names), key=likeness, reverse=True)[:_SUGGESTED_WORKS]
    raise InputError(StudyMessage.NO_SUCH_WORK, work=work, works=", ".join(nearest))


def _has_work(corpora: Collection[Corpus], work: str) -> bool:
    return any(corpus.rows.filter(in_works([work])).exists() for corpus in corpora)
