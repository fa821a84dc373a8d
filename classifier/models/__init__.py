from classifier.models.accounts import ApiToken, BarredUser, FailedLogin, Invitation
from classifier.models.assignments import Assignment, Composition, MarkingRule, Note, Submission
from classifier.models.batch_files import BatchFile, SampledRow
from classifier.models.cards import Answer, Card, Decision, Hold
from classifier.models.corpora import Corpus, Import, KeptColumn, Row, RowCount, SharedRow, Split, Upload
from classifier.models.files import FileChunk, StoredFile
from classifier.models.jobs import Job, Shard, Worker
from classifier.models.lab import LabModel
from classifier.models.labelling import Labelling
from classifier.models.labels import Label, LabelPart
from classifier.models.projects import Activity, Membership, Project, Role
from classifier.models.reports import Report, ReportRow
from classifier.models.reviews import ConfirmedRow, Review
from classifier.models.studies import Study
from classifier.models.trained import TrainedModel
from classifier.models.word_lists import WordList

__all__ = [
    "Activity",
    "Answer",
    "ApiToken",
    "Assignment",
    "BarredUser",
    "BatchFile",
    "Card",
    "Composition",
    "ConfirmedRow",
    "Corpus",
    "Decision",
    "FailedLogin",
    "FileChunk",
    "Hold",
    "Import",
    "Invitation",
    "Job",
    "KeptColumn",
    "LabModel",
    "Label",
    "LabelPart",
    "Labelling",
    "MarkingRule",
    "Membership",
    "Note",
    "Project",
    "Report",
    "ReportRow",
    "Review",
    "Role",
    "Row",
    "RowCount",
    "SampledRow",
    "Shard",
    "SharedRow",
    "Split",
    "StoredFile",
    "Study",
    "Submission",
    "TrainedModel",
    "Upload",
    "WordList",
    "Worker",
]
