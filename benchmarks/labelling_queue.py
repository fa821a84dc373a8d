"""A labeller who knows every answer, and works through the queue of a real site over the API."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import httpx

from benchmarks.saved_models import single_label
from benchmarks.site import running_site
from classifier.engine.examples import Example
from classifier.library.classifiers import Classifier

STEP = 20  # labels after which the labeller waits for the queue to catch up
_ROWS_IN_A_CALL = 10_000


def through_queue(rows: Sequence[Example], labels: int) -> Classifier:
    """Return the model that the queue saves after this many labels, as downloaded from the site."""
    truth = {text: label for label, text in rows}
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder)) as (user, _):
        api = user.api()
        labelling = _begin(api, rows)
        for count in range(1, labels + 1):
            turn = _post(api, f"{labelling}/next")["item"]
            label = truth[turn["text"]]
            _post(api, f"{labelling}/answers", row_id=turn["row_id"], version=turn["version"], label=label)
            while count % STEP == 0 and _get(api, labelling)["is_learning"]:
                time.sleep(0.2)
        job = _post(api, f"{labelling}/model")
        while job["status"] in ("queued", "running"):
            time.sleep(0.2)
            job = _get(api, f"jobs/{job['id']}")
        assert job["model_id"], job["error"]
        saved = Path(folder, "model.wenbai")
        saved.write_bytes(api.get(f"models/{job['model_id']}/file").raise_for_status().content)
        return single_label(saved)


def _begin(api: httpx.Client, rows: Sequence[Example]) -> str:
    """Return the address of the labelling of a new corpus, which has the rows' texts and no labels."""
    project = _post(api, "projects", name="Queue")["id"]
    corpus = _post(api, f"projects/{project}/corpora", name="Corpus")["id"]
    for start in range(0, len(rows), _ROWS_IN_A_CALL):
        part = rows[start : start + _ROWS_IN_A_CALL]
        _post(api, f"corpora/{corpus}/rows", rows=[{"text": text} for _, text in part])
    address = f"corpora/{corpus}/labelling"
    classes = [{"label": label} for label in sorted({label for label, _ in rows})]
    api.put(address, json={"classes": classes, "overlap": 0}).raise_for_status()
    return address


def _get(api: httpx.Client, address: str) -> Any:
    return api.get(address).raise_for_status().json()


def _post(api: httpx.Client, address: str, **body: object) -> Any:
    return api.post(address, json=body).raise_for_status().json()
