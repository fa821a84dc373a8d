"""What some tests need from the machine. Its absence skips them, or fails them in CI."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
IS_WINDOWS = sys.platform == "win32"


def missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def posix(what):
    """Return a mark that skips a test on Windows, which lacks the thing named."""
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows has no {what}")


def shared_data(relative):
    path = ROOT.parent / "shared" / "data" / relative
    if not path.exists():
        missing(f"needs the public data set at ../shared/data/{relative}")
    return path
