"""The words that set two groups of rows apart."""

from collections.abc import Iterator
from typing import Any

from classifier.common.errors import InputError
from classifier.common.messages import StudyMessage
from classifier.engine.study.keyness import Keyness, keyness
from classifier.engine.study.passages import Passage
from classifier.engine.study.tokens import Unit
from classifier.models import Project
from classifier.services.study.groups import Group
from classifier.services.study.params import StudyParams
from classifier.services.study.reading import Reading


class KeynessParams(StudyParams, frozen=True, tag="keyness"):
    unit: Unit = "characters"
    # If the second sets nothing, it is all the other rows.
    groups: tuple[Group, Group] = (Group(), Group())

    def check(self, project: Project) -> None:
        if self.groups[0] == Group():
            raise InputError(StudyMessage.NO_FIRST_GROUP)

    def form_values(self) -> dict[str, Any]:
        values = super().form_values()
        for prefix, group in zip("ab", values.pop("groups"), strict=True):
            values |= {f"{prefix}-{name}": value for name, value in group.items()}
        return values

    def analyse(self, reading: Reading) -> tuple[Keyness, None]:
        def members() -> Iterator[tuple[int, Passage]]:
            """Yield each passage of either group, with 0 for the first group and 1 for the second."""
            first, second = self.groups
            is_rest = second == Group()
            for row in reading.rows():
                if not row.number:  # It is front matter.
                    continue
                in_first = first.has(row)
                in_second = not in_first if is_rest else second.has(row)
                if in_first and in_second:
                    raise InputError(StudyMessage.GROUPS_OVERLAP)
                if in_first or in_second:
                    yield (0 if in_first else 1), row.passage

        return keyness(members(), self.unit), None
