"""The product's settings, with a data folder that is thrown away afterwards."""

import os
import tempfile

_data_dir = tempfile.TemporaryDirectory(prefix="wenbai-tests-", ignore_cleanup_errors=True)
os.environ["NBSITE_DATA_DIR"] = _data_dir.name

from nbsite.settings import *  # noqa: E402, F403
