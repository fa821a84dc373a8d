"""Each class's keywords, for their page and their CSV file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier.engine.explanation.keywords import Keyword, keyword_model, keywords_of
from classifier.engine.explanation.seed_words import words_by_label
from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
from classifier.engine.scoring.model import Model
from classifier.engine.text.features import FeatureKind
from classifier.forms.classify.keywords import KIND_NAMES, KeywordsForm
from classifier.presenters.classify.label_sets import absence_name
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
    seed_words: Sequence[str] = ()

    @property
    def charted(self) -> list[Keyword]:
        return [keyword for keyword in self.keywords if keyword.weight > 0][:_CHARTED]


def class_keywords(model: AnyModel, form: KeywordsForm, labels: Sequence[str]) -> Iterator[ShownKeywords]:
    """Yield a list for each class. A multi-label model has two for each label: for it, and against it."""
    seed_words = words_by_label(model.recipe.features, model.labels)
    if isinstance(model, MultiLabelModel):
        for label in labels:
            in_favour, against = _lists(keyword_model(model, label), form, [0, 1])
            yield ShownKeywords(label, tone(0), in_favour, seed_words.get(label, ()))
            yield ShownKeywords(absence_name(label), tone(1), against)
    else:
        columns = [model.labels.index(label) for label in labels]
        for label, column, keywords in zip(labels, columns, _lists(model, form, columns), strict=True):
            yield ShownKeywords(label, tone(column), keywords, seed_words.get(label, ()))


def _lists(model: Model, form: KeywordsForm, columns: Sequence[int]) -> Iterator[list[Keyword]]:
    chosen = form.cleaned_data
    for keywords in keywords_of(
        model, columns, chosen["k"], query=chosen["q"], kind=chosen["kind"], ranking=chosen["ranking"]
    ):
        yield [_in_words(keyword) for keyword in keywords]


def _in_words(keyword: Keyword) -> Keyword:
    """Return the keyword as it is shown. A seed feature's own text is a label, which no text need hold."""
    if not keyword.is_seed_feature:
        return keyword
    return replace(keyword, text=_("Seed words of %(label)s") % {"label": keyword.text})


def csv_lines(model: AnyModel, form: KeywordsForm) -> Iterator[Sequence[object]]:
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
        for listed in class_keywords(model, form, form.labels())
        for keyword in listed.keywords
    )
    return chain([header], rows)
