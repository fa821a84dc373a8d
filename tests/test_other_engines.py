"""The model on datatrove's and Dask's own worker processes."""

import json
import subprocess
import sys

import classifier
from tests.needs import ROOT
from tests.samples import CLASSICAL, GARBLED, VERNACULAR

DATATROVE = """
import sys
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter
from classifier.datatrove import WenbaiFilter

folder = sys.argv[1]
step = WenbaiFilter(min_probability=0.9, exclusion_writer=JsonlWriter(f"{folder}/no", compression=None))
steps = [JsonlReader(f"{folder}/in"), step, JsonlWriter(f"{folder}/out", compression=None)]
LocalPipelineExecutor(steps, tasks=2, workers=2, logging_dir=f"{folder}/logs").run()
"""


def test_datatrove_filters_on_two_workers(tmp_path):
    (tmp_path / "in").mkdir()
    for name, texts in {"a": [CLASSICAL, VERNACULAR], "b": [GARBLED, CLASSICAL]}.items():
        (tmp_path / f"in/{name}.jsonl").write_text(
            "".join(json.dumps({"text": text}) + "\n" for text in texts)
        )
    subprocess.run([sys.executable, "-c", DATATROVE, tmp_path], cwd=ROOT, check=True)
    kept, rejected = (
        [json.loads(path.read_bytes()) for path in sorted((tmp_path / name).iterdir())]
        for name in ("out", "no")
    )
    assert [(row["text"], row["metadata"]["wenbai_label"]) for row in kept] == [(CLASSICAL, "文言")] * 2
    assert [row["metadata"]["filter_reason"] for row in rejected] == ["other_class", "garbled"]


def test_dask_gets_a_model_by_its_name_or_its_bytes(tmp_path):
    import cloudpickle
    import dask.bag

    (path := tmp_path / "model").write_bytes((ROOT / "classifier/data/classic.wenbai").read_bytes())
    models, texts = [classifier.load(), classifier.load(path)], [CLASSICAL, VERNACULAR]
    path.unlink()
    assert len(cloudpickle.dumps(models[0])) < 1_000
    bag = dask.bag.from_sequence(texts, npartitions=2).map(
        lambda text: [m.classify(text).label for m in models]
    )
    assert bag.compute(scheduler="processes", num_workers=2) == [["文言"] * 2, ["白话"] * 2]


def test_arrays_say_what_verdicts_say():
    model, texts = classifier.load(), [CLASSICAL, VERNACULAR, GARBLED, ""]
    found = model.predict(texts)
    assert list(zip(*(each.tolist() for each in found), strict=True)) == [
        (each.label or "", each.decided, list(each.probabilities.values()), each.reason or "")
        for each in model.classify_many(texts)
    ]
    assert model.predict([]).probabilities.shape == (0, 2)
