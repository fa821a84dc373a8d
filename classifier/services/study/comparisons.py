"""The words that set two groups of rows apart."""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec.structs import replace

from classifier.common.errors import InputError
from classifier.common.messages import StudyMessage
from classifier.engine.study.keyness import Keyness, keyness
from classifier.engine.study.passages import Passage
from classifier.engine.study.tokens import Unit
from classifier.models import Project
from classifier.services.study.corpus_passages import PlacedRow
from classifier.services.study.groups import Group, Members
from classifier.services.study.params import StudyParams
from classifier.services.study.reading import Reading

Rest = Literal["work", "all"]
_NOTED_WORKS = 10


class KeynessParams(StudyParams, frozen=True, tag="keyness"):
    unit: Unit = "characters"
    # If the second sets nothing, it is the rest.
    groups: tuple[Group, Group] = (Group(), Group())
    # Where the first is part of a work, the rest is that work's or everything's. Studies stored without
    # this setting took everything.
    rest: Rest = "all"

    @property
    def is_rest_of_work(self) -> bool:
        first, second = self.groups
        is_part_of_work = bool(first.work) and first != Group(work=first.work)
        return self.rest == "work" and second == Group() and is_part_of_work

    def as_now(self) -> "KeynessParams":
        first, second = (group.with_present_label(self.corpus_ids) for group in self.groups)
        return replace(self, groups=(first, second))

    def check(self, project: Project) -> None:
        if self.groups[0] == Group():
            raise InputError(StudyMessage.NO_FIRST_GROUP)
        for group in self.groups:
            group.check(list(project.corpora.filter(pk__in=self.corpus_ids)))

    def form_values(self) -> dict[str, Any]:
        values = super().form_values()
        for prefix, group in zip("ab", values.pop("groups"), strict=True):
            values |= {f"{prefix}-{name}": value for name, value in group.items() if name != "label_ids"}
        return values

    def analyse(self, reading: Reading) -> tuple[Keyness, None]:
        sides = Sides(self)
        works: tuple[list[str], list[str]] = ([], [])

        def members() -> Iterator[tuple[int, Passage]]:
            for row in reading.rows():
                side = sides.of(row)
                if side is not None:
                    if len(works[side]) < _NOTED_WORKS and row.work not in works[side]:
                        works[side].append(row.work)
                    yield side, row.passage

        result = keyness(members(), self.unit)
        for size, names in zip(result.groups, works, strict=True):
            size.works = names
        result.unmatched = sides.unmatched
        return result, None


class Sides:
    """Sorts rows into the two groups of a comparison."""

    def __init__(self, params: KeynessParams) -> None:
        self._first, self._second = map(Members, params.groups)
        self._is_rest = params.groups[1] == Group()
        self._is_rest_of_work = params.is_rest_of_work

    def of(self, row: PlacedRow) -> int | None:
        """Return 0 for a row of the first group, 1 for one of the second, and None for any other."""
        if not row.number:  # It is front matter.
            return None
        if self._is_rest_of_work and not self._first.has_work(row):
            return None
        in_first = self._first.has(row)
        in_second = not in_first if self._is_rest else self._second.has(row)
        if in_first and in_second:
            raise InputError(StudyMessage.GROUPS_OVERLAP)
        if in_first:
            return 0
        return 1 if in_second else None

    @property
    def unmatched(self) -> list[str]:
        """Return the listed values and ranges that no row has had so far."""
        return self._first.values.unmatched + self._second.values.unmatched
