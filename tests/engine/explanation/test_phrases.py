import numpy as np
import pytest

from classifier.engine.explanation.phrases import clues, supporting_phrases
from classifier.services.trained_models import built_in
from tests.samples import PEACH_BLOSSOM, REGISTERS


@pytest.mark.parametrize("name", built_in.PATHS)
def test_a_files_evidence_leads_with_the_strongest_phrase_for_the_verdict(name):
    model, texts = built_in.load(name), [PEACH_BLOSSOM, *(text for _, text in REGISTERS)]
    judgement = model.assess(texts)
    every = clues(model, texts, judgement.favoured, 1 - judgement.favoured, 50)
    best = [found[np.argmax([clue.bits for clue in found])] for found in every]
    leading = [phrases.split(" / ")[0] for phrases in supporting_phrases(model, texts, judgement)]
    assert leading == [text[start:end] for text, (start, end, _) in zip(texts, best, strict=True)]
