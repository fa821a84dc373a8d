"""Whatever a user may combine, on whatever rows: a clear refusal, or a model that keeps every promise."""

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from classifier.common.errors import InputError
from classifier.engine.explanation.keywords import top_keywords
from classifier.engine.scoring import model_file
from classifier.engine.scoring.event_models.registry import EVENT_MODELS
from classifier.engine.training import presets
from classifier.presenters.classify.evidence import Evidence

texts = st.text("之乎我们的a b1。，'│\n\x1e\ud800", max_size=14)
changes = st.fixed_dictionaries(
    {"event_model": st.sampled_from(list(EVENT_MODELS))},
    optional={
        "smoothing": st.sampled_from([0, 0.5]),
        "edges": st.booleans(),
        "any_script": st.booleans(),
        "punctuation": st.booleans(),
        "min_count": st.just(2),
        "stopwords": st.just(["的", "b"]),
        "name": st.sampled_from(["best", "ratio", "top-k", "vote"]),
    },
)
bag_changes = st.fixed_dictionaries(
    {},
    optional={
        "character_orders": st.sampled_from([(), (2,), (1, 3)]),
        "jieba": st.sampled_from(["precise", "full", "search"]),
        "word_order": st.sampled_from([2, 3]),
        "patterns": st.just([r"\d", "之."]),
        "keywords": st.just(["我们的", "a b"]),
        "strongest": st.just(3),
        "title_weight": st.just(2),
    },
)
language_changes = st.fixed_dictionaries(
    {"by_word": st.booleans(), "order": st.integers(1, 3), "kneser_ney": st.booleans()}
)


@settings(max_examples=400)
@given(changes, st.lists(st.tuples(st.sampled_from("xyz"), texts), min_size=2, max_size=8), texts, st.data())
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_model_sums_to_one_explains_itself_and_survives_saving(chosen, rows, text, data):
    chosen |= data.draw(language_changes if chosen["event_model"] == "language-model" else bag_changes)
    try:
        choices = presets.recipes("fast", chosen)
        model = presets.train_best(rows, choices, max_classes=3, on_stage=lambda stage: None)
    except InputError:
        reject()
    verdicts = model.classify(["", text, rows[0][1]])
    assert sum(verdicts[1].probabilities.values()) == pytest.approx(1)
    assert model_file.loads(model_file.dumps(model)).classify(["", text, rows[0][1]]) == verdicts
    evidence = Evidence(model, text, prior=None, rule=model.recipe.rule)
    assert (evidence.verdict.label, evidence.verdict.decided) == (verdicts[1].label, verdicts[1].decided)
    assert [float(side.total) for side in evidence.sides] == pytest.approx(
        model.predict([text]).scores[0], abs=0.00051
    )
    assert "".join(mark.text for mark in evidence.painting) == text.replace("\x1e", "\n")
    assert len(evidence.rows) >= evidence.feature_count
    assert (evidence.steps is None) == (model.recipe.rule.name not in ("top-k", "vote"))
    assert not np.isnan([keyword.weight for keyword in top_keywords(model, 0, 5)]).any()
