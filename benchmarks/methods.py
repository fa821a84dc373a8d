"""What each event model and each preset scores on every task: the table in docs/benchmarks.md."""

from collections.abc import Sequence
from typing import Any

from benchmarks import data
from benchmarks.tasks import TARGETS
from classifier.engine.examples import Example
from classifier.engine.scoring.event_models.registry import EVENT_MODELS
from classifier.engine.scoring.model import Model
from classifier.engine.training import presets

WENYAN_ROWS = 100_000
_LANGUAGE: dict[str, Any] = {"event_model": "language-model"}
CHANGES: dict[str, dict[str, Any]] = {
    **{name: {"event_model": name} for name in EVENT_MODELS if name != "language-model"},
    "language model, character trigrams, Kneser-Ney": _LANGUAGE,
    "language model, character bigrams, add-0.1": _LANGUAGE
    | {"order": 2, "kneser_ney": False, "smoothing": 0.1},
    "language model, word bigrams, Kneser-Ney": _LANGUAGE | {"order": 2, "by_word": True},
}
RECIPES = {name: presets.adjusted(presets.FAST, changes) for name, changes in CHANGES.items()}
RECIPES |= {
    f"preset `{name}`": presets.recipes(name, {})[name]
    for name in ("classic", "spam", "sentiment", "news", "language")
}


def _accuracy(model: Model, rows: Sequence[Example]) -> str:
    verdicts = model.classify([text for _, text in rows])
    return (
        f"{100 * sum(v.label == label for v, (label, _) in zip(verdicts, rows, strict=True)) / len(rows):.1f}"
    )


def main() -> None:
    tasks = {name: (data.task(name, "train"), data.task(name, "test")) for name in TARGETS}
    tasks["文言/白话"] = data.wenyan_train()[:WENYAN_ROWS], data.wenyan_dev("independent")
    print(f"| Method | {' | '.join(tasks)} |\n|{' --- |' * (len(tasks) + 1)}")
    for name, recipe in RECIPES.items():
        # The classic recipe knows only Chinese words.
        usable = [task for task in tasks if name != "preset `classic`" or task not in ("sms", "langid")]
        cells = (
            _accuracy(presets.train_best(rows, {name: recipe}), test) if task in usable else "–"
            for task, (rows, test) in tasks.items()
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
