"""Wenbai as a step of a datatrove pipeline. It needs the extra: pip install "wenbai[datatrove]"."""

from os import PathLike

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter
from datatrove.pipeline.writers.disk_base import DiskWriter

from classifier.common.limits import DEFAULT_LIMITS
from classifier.library.classifiers import model_in, open_model
from classifier.workflows.annotating.annotations import AnnotationParams, cut_down
from classifier.workflows.annotating.judges import fitted
from classifier.workflows.filtering.pipeline import judge_texts

__all__ = ["WenbaiFilter"]


class WenbaiFilter(BaseFilter):
    """Keeps what `classify --keep` keeps, and gives the same reasons for the rest."""

    name = "文白 Wenbai"

    def __init__(
        self,
        keep: str = "文言",
        *,
        model: str | PathLike[str] = "default",
        min_probability: float | None = None,
        min_share: float | None = None,
        passages: int = 0,
        exclusion_writer: DiskWriter | None = None,
        batch_size: int = 512,
    ) -> None:
        super().__init__(exclusion_writer, batch_size)
        self._classifier = open_model(model)
        wanted = AnnotationParams(
            keep, min_probability, add_columns=False, min_share=min_share, passages=passages
        )
        self._params = fitted(model_in(self._classifier), wanted)

    def filter(self, doc: Document) -> bool | tuple[bool, str]:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool | tuple[bool, str]]:
        texts = [doc.text for doc in batch]
        columns = judge_texts(model_in(self._classifier), texts, self._params, DEFAULT_LIMITS)
        # The labels are text, since a Parquet writer cannot tell the type of an empty list.
        annotations = columns.with_labels_as_text().rows()
        results: list[bool | tuple[bool, str]] = []
        for doc, text, annotation in zip(batch, texts, annotations, strict=True):
            # Never None, which a Parquet writer would take for the column's type.
            doc.metadata["wenbai_label"] = annotation.label or ""
            doc.metadata["wenbai_probability"] = annotation.probability or 0.0
            if annotation.labels is not None:
                doc.metadata["wenbai_labels"] = annotation.labels
            if annotation.reason:
                results.append((False, annotation.reason))
                continue
            if annotation.passages:
                doc.text = cut_down(text, annotation.passages)
                doc.metadata["wenbai_passages"] = annotation.passages
            results.append(True)
        return results
