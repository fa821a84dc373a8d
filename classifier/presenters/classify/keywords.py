"""Each class's keywords, for their page and their CSV file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier.engine.explanation.keywords import Keyword, keywords_of, label_keywords
from classifier.engine.explanation.seed_words import words_by_label
from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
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

    @cached_property
    def whole_words_listed_twice(self) -> list[Keyword]:
        """Return the Chinese words that are also in the list as characters, and would look like repeats."""
        others = {keyword.text for keyword in self.keywords if keyword.kind != FeatureKind.JIEBA_WORD}
        return [each for each in self.keywords if each.kind == FeatureKind.JIEBA_WORD and each.text in others]


def class_keywords(model: AnyModel, form: KeywordsForm, labels: Sequence[str]) -> Iterator[ShownKeywords]:
    """Yield a list for each class. A multi-label model has two for each label: for it, and against it."""
    seed_words = words_by_label(model.recipe.features, model.labels)
    k, query, kind, ranking = (form.cleaned_data[name] for name in ("k", "q", "kind", "ranking"))
    if isinstance(model, MultiLabelModel):
        for label in labels:
            found = label_keywords(model, label, k, query=query, kind=kind, ranking=ranking)
            yield ShownKeywords(label, tone(0), _shown(found.in_favour), seed_words.get(label, ()))
            yield ShownKeywords(absence_name(label), tone(1), _shown(found.against))
    else:
        columns = [model.labels.index(label) for label in labels]
        lists = keywords_of(model, columns, k, query=query, kind=kind, ranking=ranking)
        for label, column, keywords in zip(labels, columns, lists, strict=True):
            yield ShownKeywords(label, tone(column), _shown(keywords), seed_words.get(label, ()))


def _shown(keywords: Sequence[Keyword]) -> list[Keyword]:
    return [_in_words(keyword) for keyword in keywords]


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
