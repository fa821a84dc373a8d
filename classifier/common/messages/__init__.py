"""Every message that may be stored, such as a job's error or an activity entry."""

from classifier.common.messages.activity import ActivityMessage
from classifier.common.messages.explanations import ExplanationMessage
from classifier.common.messages.files import DocumentMessage, ExportMessage, FileMessage
from classifier.common.messages.filtering import FilterMessage
from classifier.common.messages.lab import LabMessage
from classifier.common.messages.label_sets import LabelSetMessage
from classifier.common.messages.labelling import LabellingMessage
from classifier.common.messages.message import Message
from classifier.common.messages.models import ModelMessage, PatternMessage, ReportMessage, TrainingMessage
from classifier.common.messages.projects import CorpusMessage, ProjectMessage, SiteMessage
from classifier.common.messages.proofreading import ProofreadingMessage
from classifier.common.messages.seed_words import SeedWordMessage
from classifier.common.messages.studies import StudyMessage
from classifier.common.messages.tables import RowMessage, TableMessage
from classifier.common.messages.template import Template, gettext_noop
from classifier.common.messages.titles import TitleMessage

__all__ = [
    "ActivityMessage",
    "CorpusMessage",
    "DocumentMessage",
    "ExplanationMessage",
    "ExportMessage",
    "FileMessage",
    "FilterMessage",
    "LabMessage",
    "LabelSetMessage",
    "LabellingMessage",
    "Message",
    "ModelMessage",
    "PatternMessage",
    "ProjectMessage",
    "ProofreadingMessage",
    "ReportMessage",
    "RowMessage",
    "SeedWordMessage",
    "SiteMessage",
    "StudyMessage",
    "TableMessage",
    "Template",
    "TitleMessage",
    "TrainingMessage",
    "gettext_noop",
]
