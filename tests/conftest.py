import dataclasses
import os

import pytest
from hypothesis import settings as hypothesis_settings

from tests.everything import one_of_everything
from tests.teams import Team
from tests.workers import running_worker

hypothesis_settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
hypothesis_settings.load_profile("quick")
os.environ.pop("PYTHONIOENCODING", None)  # Commands must write UTF-8 without being told to.


@pytest.fixture
def limit(settings):
    """Lowers some of the site's limits for one test."""

    def lower(**limits):
        settings.LIMITS = dataclasses.replace(settings.LIMITS, **limits)

    return lower


@pytest.fixture
def team(db):
    return Team()


@pytest.fixture
def things(team):
    return one_of_everything(team)


@pytest.fixture
def worker(transactional_db):
    """A real Celery worker on the embedded broker, sharing the tests' database."""
    with running_worker() as process:
        yield process
