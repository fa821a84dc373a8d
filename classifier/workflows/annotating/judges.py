"""Chooses the judge that suits a model. Nothing else in the pipeline asks what kind of model it has."""

from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
from classifier.workflows.annotating import judging, multi_label
from classifier.workflows.annotating.annotations import AnnotationColumns, AnnotationParams
from classifier.workflows.annotating.multi_label import MultiLabelParams


def fitted(model: AnyModel, asked: AnnotationParams) -> AnnotationParams:
    """Return the user's settings fitted to the model, or raise if they do not fit."""
    if isinstance(model, MultiLabelModel):
        return MultiLabelParams.fitted(model, asked)
    return asked.checked(model)


def judge_chunk(model: AnyModel, texts: list[str], params: AnnotationParams) -> AnnotationColumns:
    """Return one chunk's annotations, under settings that `fitted` has given for this model."""
    if isinstance(model, MultiLabelModel):
        assert isinstance(params, MultiLabelParams)
        return multi_label.judge(model, texts, params)
    return judging.judge(model, texts, params)
