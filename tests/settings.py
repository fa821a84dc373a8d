"""The product's settings, with a data folder that is thrown away afterwards.

With WENBAI_TEST_SERVICES=1, the tests start PostgreSQL and Redis of their own and run on those.
"""

import atexit
import os
import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import replace

from tests.servers import Postgres, Redis

_data_dir = tempfile.mkdtemp(prefix="wenbai-tests-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)  # Windows keeps the files that are still open.
os.environ["NBSITE_DATA_DIR"] = _data_dir
# The tests empty their database and queue, so they must never be given real ones.
os.environ.pop("DATABASE_URL", None)
os.environ.pop("CELERY_BROKER_URL", None)

if os.environ.get("WENBAI_TEST_SERVICES") == "1":
    _servers = ExitStack()
    atexit.register(_servers.close)
    POSTGRES, REDIS = _servers.enter_context(Postgres()), _servers.enter_context(Redis())
    os.environ |= {"DATABASE_URL": POSTGRES.url, "CELERY_BROKER_URL": REDIS.url}

from nbsite.settings import *  # noqa: E402, F403

# Processes that tests start get an embedded set-up of their own, unless they are given this one.
os.environ.pop("DATABASE_URL", None)
os.environ.pop("CELERY_BROKER_URL", None)
if not BROKER_URL:  # noqa: F405
    # A file, so that a real worker can share it.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data_dir}/tests.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LIMITS = replace(LIMITS, visitor_requests_per_minute=10**9)  # noqa: F405
