"""A register profile of some corpora."""

from classifier.common.errors import InputError
from classifier.common.messages import Message, StudyMessage
from classifier.engine.study.profile import Profile, profile
from classifier.models import Project
from classifier.services.study.params import StudyParams
from classifier.services.study.reading import Reading
from classifier.services.trained_models import candidates


class ProfileParams(StudyParams, frozen=True, tag="profile"):
    model: str = "default"

    def check(self, project: Project) -> None:
        candidates.trained(project, self.model)

    def analyse(self, reading: Reading) -> tuple[Profile, Message]:
        candidate = candidates.trained(reading.run.job.project, self.model)
        assert candidate.model
        result = profile(candidate.model, (row.passage for row in reading.rows()), reading.contents)
        if not result.works:
            raise InputError(StudyMessage.NO_ROWS)
        return result, candidate.name
