"""Evidence as the library and the API give it: a text's few strongest phrases."""

from collections.abc import Sequence

from msgspec import Struct

from classifier.engine.explanation.label_phrases import top_label_phrases
from classifier.engine.explanation.phrases import runners_up, top_phrases
from classifier.engine.explanation.seed_words import seed_spans
from classifier.engine.multi_label.model import MultiLabelModel
from classifier.engine.scoring.model import Model

_PHRASES = 8


class LabelledPhrase(Struct, frozen=True, omit_defaults=True):
    """One occurrence of `text` puts `label` this many bits ahead of the other class, or of its own absence.

    Only a multi-label model gives negative bits, for a phrase that speaks against the label.
    """

    text: str
    start: int
    end: int
    label: str
    bits: float
    seed_word_of: tuple[str, ...] = ()  # the labels whose seed word it is


def strongest_phrases(model: Model, texts: list[str]) -> list[list[LabelledPhrase]]:
    """Return for each text the phrases that most separate its favoured class from the runner-up."""
    predictions = model.predict(texts)
    favoured = predictions.favoured.clip(0)
    runner_up = runners_up(predictions.scores, favoured)
    phrases_by_text = top_phrases(model, texts, favoured, runner_up, _PHRASES)
    seeds = seed_spans(model.recipe.features, texts)
    results = []
    for row, (text, phrases) in enumerate(zip(texts, phrases_by_text, strict=True)):
        labelled = []
        for start, end, bits in phrases:
            label = model.labels[favoured[row] if bits >= 0 else runner_up[row]]
            seed_word_of = tuple(seeds[row].get((start, end), ()))
            labelled.append(LabelledPhrase(text[start:end], start, end, label, abs(bits), seed_word_of))
        results.append(labelled)
    return results


def phrases_of_labels(
    model: MultiLabelModel, texts: list[str], labels_by_text: Sequence[Sequence[str]]
) -> list[list[LabelledPhrase]]:
    """Return for each text the strongest phrases for and against each of its labels, label after label."""
    asked = [(row, label) for row, labels in enumerate(labels_by_text) for label in labels]
    phrases = top_label_phrases(model, texts, asked, _PHRASES)
    seeds = seed_spans(model.recipe.features, texts)
    return [
        [
            LabelledPhrase(text[start:end], start, end, label, bits, tuple(seeds[row].get((start, end), ())))
            for label in labels_by_text[row]
            for start, end, bits in phrases[row, label]
        ]
        for row, text in enumerate(texts)
    ]
