"""The product's settings, with a data folder that is thrown away afterwards."""

import os
import tempfile

_data_dir = tempfile.TemporaryDirectory(prefix="wenbai-tests-", ignore_cleanup_errors=True)
os.environ["NBSITE_DATA_DIR"] = _data_dir.name
# The tests empty their database and queue, so they must never be given real ones.
os.environ.pop("DATABASE_URL", None)
os.environ.pop("CELERY_BROKER_URL", None)

from nbsite.settings import *  # noqa: E402, F403

# A file, so that a real worker can share it.
DATABASES["default"]["TEST"] = {"NAME": f"{_data_dir.name}/tests.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
