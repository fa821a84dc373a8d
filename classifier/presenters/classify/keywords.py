"""Each class's keywords, for their page and their CSV file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier.engine.explanation.keywords import Keyword, keywords_of
from classifier.engine.scoring.model import Model
from classifier.engine.text.features import FeatureKind
from classifier.forms.classify.keywords import KIND_NAMES, KeywordsForm
from classifier.presenters.tones import tone

_CHARTED = 20


# Programs read the CSV file, so it keeps its released English: these, and Reliability for the z-score.
_CSV_KIND_NAMES = {
    FeatureKind.UNIGRAM: gettext_lazy("One character"),
    FeatureKind.BIGRAM: gettext_lazy("Two characters"),
    FeatureKind.TRIGRAM: gettext_lazy("Three characters"),
    FeatureKind.WORD_NGRAM: gettext_lazy("Runs of words"),
}


@dataclass(frozen=True)
class ShownKeywords:
    label: str
    tone: int
    keywords: list[Keyword]

    @property
    def charted(self) -> list[Keyword]:
        return [keyword for keyword in self.keywords if keyword.weight > 0][:_CHARTED]


def class_keywords(model: Model, form: KeywordsForm, columns: Sequence[int]) -> Iterator[ShownKeywords]:
    chosen = form.cleaned_data
    lists = keywords_of(
        model, columns, chosen["k"], query=chosen["q"], kind=chosen["kind"], ranking=chosen["ranking"]
    )
    for column, keywords in zip(columns, lists, strict=True):
        yield ShownKeywords(model.labels[column], tone(column), keywords)


def csv_lines(model: Model, form: KeywordsForm) -> Iterator[Sequence[object]]:
    header = [_("Class"), _("Feature"), _("Kind of feature"), _("Weight"), _("Reliability")]
    header += [_("Count"), _("In other classes")]
    kinds = {kind: str(name) for kind, name in (KIND_NAMES | _CSV_KIND_NAMES).items()}
    rows = (
        (
            listed.label,
            keyword.text,
            kinds[keyword.kind],
            round(keyword.weight, 4),
            round(keyword.reliability, 4),
            keyword.count,
            keyword.count_elsewhere,
        )
        for listed in class_keywords(model, form, range(len(model.labels)))
        for keyword in listed.keywords
    )
    return chain([header], rows)
