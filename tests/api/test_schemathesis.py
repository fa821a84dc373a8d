"""Generated calls, valid and not, against the API's own description."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from classifier.services.accounts import tokens


@pytest.fixture
def application():
    """Keeps the test's transaction open between requests, as Django's own client does."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_call_gets_a_server_error_or_an_undescribed_answer(team, things, application):
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application)
    headers = {"Authorization": f"Bearer {tokens.issue(team.owner, name='Test')}"}
    checks, succeeded = [not_a_server_error, response_schema_conformance, status_code_conformance], set()
    for operation in (each.ok() for each in schema.get_all_operations()):
        modes = (operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)

        @settings(max_examples=25, suppress_health_check=list(HealthCheck))
        @given(st.one_of(*modes), st.integers(0, 3))
        def call(case, keeps_its_ids):
            if keeps_its_ids < 3 and case.path_parameters:
                case.path_parameters = {
                    name: things[name.removesuffix("_id")] for name in case.path_parameters
                }
            with transaction.atomic():
                if case.call_and_validate(headers=headers, checks=checks).status_code < 300:
                    succeeded.add(case.operation.label)
                transaction.set_rollback(True)

        call()
    assert len(succeeded) > 30
