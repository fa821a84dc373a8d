"""What `classifier.degree` and `classifier.degrees` give."""

from collections.abc import Iterable

from classifier.engine.degree.scale import Degree
from classifier.library.classifiers import as_list
from classifier.workflows.degree_scale import degree_scale


def degrees_of(texts: Iterable[str]) -> list[Degree | None]:
    if isinstance(texts, str):
        raise TypeError("degrees takes several texts. Give one text to degree.")
    return degree_scale().measure_texts(as_list(texts))
