"""What some tests need from the machine. Its absence skips them, or fails them in CI."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def shared_data(relative):
    path = ROOT.parent / "shared" / "data" / relative
    if not path.exists():
        missing(f"needs the public data set at ../shared/data/{relative}")
    return path
