import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from classifier.services.accounts import admission
from classifier.services.accounts.admission import BusyError, Ticket, WaitingRoom
from tests.processes import eventually

VISITORS = None


@pytest.fixture
def room():
    return WaitingRoom()


def admitted(room, user, cost, has_left=lambda: False):
    ticket = Ticket(room, user, has_left)
    ticket.expect(cost)
    return ticket


def test_one_costly_visitor_fills_the_visitors_share_and_nobody_elses(room):
    first = admitted(room, VISITORS, 12)
    with pytest.raises(BusyError):
        admitted(room, VISITORS, 1)
    assert not admitted(room, VISITORS, 0.01).is_running
    assert admitted(room, 1, 12).is_running
    first.leave()
    assert admitted(room, VISITORS, 12).is_running


def test_cheap_requests_wait_their_turn_and_give_it_up_when_their_client_leaves(room):
    first, gone = admitted(room, VISITORS, 1), []
    with ThreadPoolExecutor() as threads:
        second = threads.submit(admitted, room, VISITORS, 1)
        eventually(lambda: len(room.tickets) == 2)
        third = threads.submit(admitted, room, VISITORS, 1, lambda: bool(gone))
        eventually(lambda: len(room.tickets) == 3)
        assert not second.done()
        first.leave()
        assert second.result(5).is_running
        gone.append(True)
        assert isinstance(third.exception(5), BusyError)


def test_places_are_limited_however_cheap_the_requests_are(room):
    room.tickets += [Ticket(room, user, lambda: False) for user in range(admission.MAX_PLACES)]
    with pytest.raises(BusyError):
        admitted(room, 99, 0.1)


def test_a_request_that_only_looked_light_is_counted_once_it_has_worked_a_while(room, monkeypatch):
    admitted(room, VISITORS, 12)
    small_zip = admitted(room, VISITORS, 0.01)
    small_zip.check()
    monkeypatch.setattr(admission, "_MAX_LIGHT_SECONDS", 0)
    monkeypatch.setattr(admission, "MAX_LIGHT_COST", 0)
    began = time.thread_time()
    while time.thread_time() == began:  # On Windows, this clock ticks only 64 times a second.
        pass
    with pytest.raises(BusyError):
        small_zip.check()
