"""Release 0.2.0 wrote some weights in column order, and then refused them.

Its code made column_order/: a few-labels model of `headlines(700, classes=10)`, as a file and in a backup.
expected.json was taken from the model in memory, before it was written.
"""

import io
import json
import zipfile
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

from classifier.engine.scoring import model_file
from tests.processes import manage

FOLDER = Path(__file__).parent / "column_order"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))


def test_its_file_opens_with_the_weights_that_were_trained():
    with zipfile.ZipFile(FOLDER / "few-labels.wenbai") as archive:
        assert np.load(io.BytesIO(archive.read("weights.npy"))).flags.fnc
    model = model_file.loads((FOLDER / "few-labels.wenbai").read_bytes())
    assert sha256(model.weights.stored.tobytes()).hexdigest() == EXPECTED["weights_sha256"]


def test_its_backup_restores_to_a_model_with_the_probabilities_that_were_trained(tmp_path):
    assert manage("restore", FOLDER / "backup.zip", NBSITE_DATA_DIR=str(tmp_path)).returncode == 0
    texts = "\n".join(EXPECTED["probabilities"]).encode()
    done = manage("classify", "--model", EXPECTED["model"], stdin=texts, NBSITE_DATA_DIR=str(tmp_path))
    found = [json.loads(line)["probabilities"] for line in done.stdout.splitlines()]
    assert found == [pytest.approx(each, abs=1e-6) for each in EXPECTED["probabilities"].values()]
