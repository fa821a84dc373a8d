"""The order in which a member last saw a class's table, which "Next pupil" follows."""

from typing import NamedTuple

from django.http import HttpRequest

from classifier.models import Assignment


class TableOrder(NamedTuple):
    sort: str
    keys: list[int]


def _session_key(assignment: Assignment) -> str:
    return f"table order {assignment.pk}"


def remember(request: HttpRequest, assignment: Assignment, order: TableOrder) -> None:
    if order.sort:
        request.session[_session_key(assignment)] = order
    else:
        request.session.pop(_session_key(assignment), None)


def recalled(request: HttpRequest, assignment: Assignment) -> TableOrder:
    return TableOrder(*request.session.get(_session_key(assignment), ("", [])))
