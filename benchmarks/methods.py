"""What each event model and each preset scores on every task, as a Markdown table."""

from benchmarks import data
from benchmarks.saved_models import accuracy_on, trained
from classifier.engine.scoring.event_models.registry import EVENT_MODELS

WENYAN_ROWS = 100_000
_LANGUAGE = "--event-model language-model"
FLAGS = {
    **{name: f"--event-model {name}" for name in EVENT_MODELS if name != "language-model"},
    "language model, character trigrams, Kneser-Ney": _LANGUAGE,
    "language model, character bigrams, add-0.1": f"{_LANGUAGE} --order 2 --kneser-ney no --smoothing 0.1",
    "language model, word bigrams, Kneser-Ney": f"{_LANGUAGE} --order 2 --by-word yes",
    **{
        f"preset `{name}`": f"--preset {name}"
        for name in ("classic", "spam", "sentiment", "news", "language")
    },
}


def main() -> None:
    tasks = {name: (data.task(name, "train"), data.task(name, "test")) for name in data.TASKS}
    tasks["文言/白话"] = data.wenyan_train()[:WENYAN_ROWS], data.wenyan_dev("independent")
    print(f"| Method | {' | '.join(tasks)} |\n|{' --- |' * (len(tasks) + 1)}")
    for name, flags in FLAGS.items():
        # The classic recipe knows only Chinese words.
        usable = [task for task in tasks if name != "preset `classic`" or task not in ("sms", "langid")]
        cells = (
            f"{accuracy_on(trained(rows, *flags.split()), test):.1f}" if task in usable else "–"
            for task, (rows, test) in tasks.items()
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
