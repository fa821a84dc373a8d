"""A register profile of some corpora: by work and chapter, or by columns."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from classifier.common.errors import InputError
from classifier.common.messages import Message, StudyMessage
from classifier.engine.scoring.model import Model
from classifier.engine.study.document_counts import TableDocument
from classifier.engine.study.group_by import GroupBy
from classifier.engine.study.grouped_profile import GroupedProfile, grouped_profile
from classifier.engine.study.passages import Contents, Passage
from classifier.engine.study.profile import Profile, profile
from classifier.formats.books import CHAPTER_COLUMN, MATTER
from classifier.models import Corpus, Project
from classifier.models.cells import unpacked
from classifier.services.study.corpus_passages import study_columns
from classifier.services.study.params import StudyParams
from classifier.services.study.reading import Reading
from classifier.services.trained_models import candidates
from classifier.workflows.degree_scale import degree_scale


class ProfileParams(StudyParams, frozen=True, tag="profile"):
    model: str = "default"
    by: tuple[str, ...] = ()
    bin: str = ""
    interval_unit: str = ""

    @property
    def group_by(self) -> GroupBy:
        return GroupBy(self.by, self.bin, self.interval_unit)

    def name(self, sources: Iterable[Corpus]) -> str:
        return " · ".join([super().name(sources), *self.by])

    def check(self, project: Project) -> None:
        candidates.trained(project, self.model)
        if self.interval_unit and not self.by:
            raise InputError(StudyMessage.NO_COLUMN_TO_GROUP_BY)
        self.group_by.check(study_columns(project.corpora.filter(pk__in=self.corpus_ids)))

    def analyse(self, reading: Reading) -> tuple[Profile | GroupedProfile, Message]:
        candidate = candidates.trained(reading.run.job.project, self.model)
        assert candidate.model
        if self.by:
            return _by_columns(reading, candidate.model, self.group_by), candidate.name
        return _by_chapters(reading, candidate.model), candidate.name

    def form_values(self) -> dict[str, Any]:
        values = super().form_values()
        return values | dict(zip(("by", "and_by"), values.pop("by"), strict=False))


def _by_chapters(reading: Reading, model: Model) -> Profile:
    common_cells: dict[int, dict[str, str]] = {}

    def passages() -> Iterator[Passage]:
        for row in reading.rows():
            cells = unpacked(row.cells)
            earlier = common_cells.get(row.passage.place, cells)
            common_cells[row.passage.place] = {
                name: cell
                for name, cell in earlier.items()
                if cells.get(name) == cell and name != CHAPTER_COLUMN
            }
            yield row.passage

    result = profile(model, degree_scale(), passages(), reading.contents)
    if not result.works:
        raise InputError(StudyMessage.NO_ROWS)
    by_key = {reading.contents.places[place].key: cells for place, cells in common_cells.items()}
    for chapter in (*result.chapters, *result.front_matter):
        chapter.columns = by_key[chapter.key]
    return result


def _by_columns(reading: Reading, model: Model, by: GroupBy) -> GroupedProfile:
    front_matter = 0

    def documents() -> Iterator[TableDocument]:
        nonlocal front_matter
        # These contents are thrown away, so that their limit on chapters does not mark the study as cut.
        for row in replace(reading, contents=Contents()).rows():
            columns = row.columns
            if columns.get(CHAPTER_COLUMN) == str(MATTER):
                front_matter += 1
            else:
                yield TableDocument(row.passage.text, row.heading, columns, row.passage.key)

    result = grouped_profile(model, degree_scale(), documents(), by)
    result.front_matter = front_matter
    return result
