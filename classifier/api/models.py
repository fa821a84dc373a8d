from datetime import datetime
from typing import Annotated, Any

import msgspec
from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models import QuerySet
from django.http import FileResponse
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile
from ninja.errors import HttpError
from ninja.pagination import paginate
from pydantic import StrictBool

from classifier.api.common import Body, ById, Id, Name, Named, Search, Text
from classifier.api.jobs import JobOut
from classifier.engine.explanation.keywords import Ranking, keywords_of, label_keywords
from classifier.engine.multi_label.model import MultiLabelModel
from classifier.engine.multi_label.recipe import PRESET as MULTI_LABEL_PRESET
from classifier.engine.text.features import FeatureKind
from classifier.engine.training.presets import PRESETS
from classifier.forms.training.trained_models import train_form_for
from classifier.models import Role, TrainedModel
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.downloads import stored_attachment
from classifier.services.trained_models import trained_models
from classifier.services.training import training

router = Router()
_MAX_KEYWORDS = 50_000


class TrainingIn(Named):
    corpora: list[Id] = Field(min_length=1, max_length=1000)
    lists: list[Id] = Field([], max_length=1000)
    preset: str = Field(
        "fast",
        description="Multi-label corpora have one method, so leave it out for them.",
        json_schema_extra={"enum": list(PRESETS)},
    )
    keywords_only: StrictBool = False
    settings: dict[str, StrictBool | int | float | Text] = Field(
        {}, description="As the train command's flags, with _ for -.", examples=[{"event_model": "mixed"}]
    )


class ModelChange(Body):
    published: StrictBool


class ModelEntry(Schema):
    id: int
    project_id: int
    name: str
    version: int
    preset: str
    rows: int
    held_out_accuracy: float | None = Field(description="Null unless at least 30 random rows measured it.")
    is_multi_label: bool
    held_out_micro_f1: float | None = Field(
        description="A multi-label model's micro-F1, in place of the accuracy."
    )
    picked_left_out: int | None = Field(
        validation_alias="picked_rows", description="Training rows that were picked, so did not measure it."
    )
    published: bool
    created: datetime


class ModelOut(ModelEntry):
    labels: list[str] = Field(description="Empty only in the reply to withdrawing an unreadable model.")
    label_rows: dict[str, int] = Field(description="How many training rows had each label.")
    recipe: dict[str, Any]

    @staticmethod
    def resolve_label_rows(stored: TrainedModel) -> dict[str, int]:
        model = trained_models.load_if_readable(stored)
        return trained_models.rows_by_label(model) if model else {}

    @staticmethod
    def resolve_labels(stored: TrainedModel) -> list[str]:
        model = trained_models.load_if_readable(stored)
        return list(model.labels) if model else []

    @staticmethod
    def resolve_recipe(stored: TrainedModel) -> dict[str, Any]:
        model = trained_models.load_if_readable(stored)
        return msgspec.to_builtins(model.recipe) if model else {}


class KeywordOut(Schema):
    text: str = Field(description='For the kind "s", the label whose seed words the feature stands for.')
    kind: FeatureKind
    count: int
    count_elsewhere: int
    weight: float | None = Field(description="In bits. Null where it is infinite.")
    reliability: float | None


class ClassKeywords(Schema):
    label: str
    keywords: list[KeywordOut]
    against: list[KeywordOut] | None = Field(None, description="Only from a multi-label model.")


class Keywords(Schema):
    classes: list[ClassKeywords]


@router.post("projects/{project_id}/trainings", response={202: JobOut})
def train(request: SignedInRequest, project_id: Id, body: TrainingIn) -> Status:
    project = access.project(request, project_id, Role.EDITOR)
    form_class = train_form_for(project.corpora.filter(pk__in=body.corpora))
    if form_class.is_multi_label and "preset" in body.model_fields_set and body.preset != MULTI_LABEL_PRESET:
        raise HttpError(400, "preset: a multi-label model has one method, so leave this out.")
    unknown = body.settings.keys() - set(form_class.setting_names)
    if unknown:
        raise HttpError(400, f"settings.{min(unknown)}: not one of {', '.join(form_class.setting_names)}")
    typed = {name: _as_typed(value) for name, value in body.settings.items()}
    form = form_class(body.model_dump() | typed, project=project)
    # A project with no list has no field for them, which would let an unknown id pass.
    for name in {"lists", "keywords_only"} - form.fields.keys():
        if getattr(body, name):
            raise HttpError(400, f"{name}: the project has no such word list.")
    if not form.is_valid():
        problems = [
            f"{'settings' if name == NON_FIELD_ERRORS else name}: {errors[0]}"
            for name, errors in form.errors.items()
        ]
        raise HttpError(400, " ".join(problems))
    return Status(202, training.start_training(project, user=request.user, params=form.training_params()))


def _as_typed(setting: bool | float | str) -> str:
    """Return a setting as a user would type it in the training form."""
    if isinstance(setting, bool):
        return "yes" if setting else "no"
    return str(setting)


@router.get("projects/{project_id}/models", response=list[ModelEntry])
@paginate(ById)
def list_models(request: SignedInRequest, project_id: Id) -> QuerySet[TrainedModel]:
    return access.project(request, project_id).trained_models.all()


@router.post("projects/{project_id}/models", response={201: ModelOut})
def upload_model(
    request: SignedInRequest, project_id: Id, name: Form[Name], file: File[UploadedFile]
) -> Status:
    project = access.project(request, project_id, Role.EDITOR)
    return Status(201, trained_models.upload_model(project, user=request.user, name=name, data=file.read()))


@router.get("models/{model_id}", response=ModelOut)
def get_model(request: SignedInRequest, model_id: Id) -> TrainedModel:
    stored = access.load(request, TrainedModel, model_id)
    trained_models.load_any(stored)  # A refusal has to come before the reply is built.
    return stored


@router.patch("models/{model_id}", response=ModelOut)
def publish_model(request: SignedInRequest, model_id: Id, body: ModelChange) -> TrainedModel:
    stored = access.load(request, TrainedModel, model_id, Role.OWNER)
    trained_models.publish(stored, user=request.user, published=body.published)
    return stored


@router.delete("models/{model_id}", response={204: None})
def delete_model(request: SignedInRequest, model_id: Id) -> None:
    trained_models.delete_model(access.load(request, TrainedModel, model_id, Role.EDITOR), user=request.user)


@router.get(
    "models/{model_id}/file",
    openapi_extra={
        "responses": {200: {"description": "The model file", "content": {"application/octet-stream": {}}}}
    },
)
def download_model(request: SignedInRequest, model_id: Id) -> FileResponse:
    stored = access.load(request, TrainedModel, model_id)
    return stored_attachment(f"{stored.pk}.wenbai", stored.file)


@router.post("models/{model_id}/retrain", response={202: JobOut})
def retrain(request: SignedInRequest, model_id: Id) -> Status:
    stored = access.load(request, TrainedModel, model_id, Role.EDITOR)
    return Status(202, training.retrain(stored, user=request.user))


@router.get("models/{model}/keywords", response=Keywords, exclude_unset=True)
def keywords(
    request: SignedInRequest,
    model: str,
    k: Annotated[int, Field(ge=1, le=1000)] = 20,
    label: str | None = None,
    q: Search = "",
    kind: FeatureKind | None = None,
    ranking: Ranking = "reliability",
) -> dict[str, Any]:
    """Return each class's keywords. `model` is an id, "default", "registers" or "classic"."""
    loaded = access.any_usable_model(request, model, whole=True).model
    columns = [column for column, name in enumerate(loaded.labels) if label in (None, name)]
    if not columns:
        raise HttpError(400, f"label: not one of {', '.join(loaded.labels)}")
    lists_per_label = 2 if isinstance(loaded, MultiLabelModel) else 1
    if k * len(columns) * lists_per_label > _MAX_KEYWORDS:
        raise HttpError(413, f"One call gives at most {_MAX_KEYWORDS:,} keywords. Name a label, or lower k.")
    names = [loaded.labels[column] for column in columns]
    classes = []
    if isinstance(loaded, MultiLabelModel):
        for name in names:
            in_favour, against = label_keywords(loaded, name, k, query=q, kind=kind, ranking=ranking)
            classes.append({"label": name, "keywords": in_favour, "against": against})
    else:
        lists = keywords_of(loaded, columns, k, query=q, kind=kind, ranking=ranking)
        for name, words in zip(names, lists, strict=True):
            classes.append({"label": name, "keywords": words})
    return {"classes": classes}
