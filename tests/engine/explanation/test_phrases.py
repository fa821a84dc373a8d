import numpy as np
import pytest

from classifier.engine.explanation.phrases import runners_up, supporting_phrases, top_phrases
from classifier.engine.text.features import prepared
from classifier.workflows import built_in
from tests.samples import PEACH_BLOSSOM, REGISTERS


@pytest.mark.parametrize("name", built_in.PATHS)
def test_a_files_evidence_leads_with_the_strongest_phrase_for_the_verdict(name):
    model, texts = built_in.load(name), [PEACH_BLOSSOM, *(text for _, text in REGISTERS)]
    predictions = model.predict(texts)
    behind = runners_up(predictions.scores, predictions.favoured)
    every = top_phrases(model, texts, predictions.favoured, behind, 50)
    best = [found[np.argmax([phrase.bits for phrase in found])] for found in every]
    found = supporting_phrases(model, prepared(texts, model.recipe.features), predictions)
    leading = [phrases.split(" / ")[0] for phrases in found]
    assert leading == [text[start:end] for text, (start, end, _) in zip(texts, best, strict=True)]
