"""Shares a web server's time, so that heavy requests leave threads and a core for light ones.

A cost is in estimated seconds. Each user's heavy requests run one at a time, and all visitors are one user.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Condition

MAX_LIGHT_COST = 0.05
# A request that looked light is taken for heavy once it has used this much of the processor.
_MAX_LIGHT_SECONDS = 0.5
# A heavy request has a place while it waits or runs, and each place holds one of the server's threads.
MAX_PLACES = 12
_MAX_PLACES_PER_USER = 6
_MAX_RUNNING = 3
# A request is refused if its user's earlier ones, waiting or running, cost more than this.
_MAX_VISITORS_COST_AHEAD = 5
_MAX_USER_COST_AHEAD = 60
_SECONDS_BETWEEN_LOOKS = 0.5


class BusyError(Exception):
    """There is no room for the request, or its client has left."""


@dataclass
class WaitingRoom:
    """The heavy requests that are waiting or running in one web server."""

    tickets: list["Ticket"] = field(default_factory=list)  # in order of arrival
    changed: Condition = field(default_factory=Condition)


@dataclass(eq=False)
class Ticket:
    """One request's claim on the server's time."""

    room: WaitingRoom
    user_id: int | None  # None for a visitor
    has_left: Callable[[], bool]  # whether the client has closed its connection
    cost: float = 0
    is_running: bool = False
    _thread_time_at_start: float = field(default_factory=time.thread_time)

    def expect(self, cost: float) -> None:
        """Note the request's cost. If that is heavy, wait for its turn, or raise BusyError."""
        self.cost = max(self.cost, cost)
        if self.cost > MAX_LIGHT_COST and not self.is_running:
            with self.room.changed:
                self._join()
                while not self._is_next():
                    self.room.changed.wait(_SECONDS_BETWEEN_LOOKS)
                    self._require_client()
                self.is_running = True
                self.room.changed.notify_all()  # There may be room for the one after it too.

    def check(self) -> None:
        """Treat the request as heavy once it has run for long, as a small zip of large files may."""
        used_seconds = time.thread_time() - self._thread_time_at_start
        if used_seconds > _MAX_LIGHT_SECONDS:
            self._require_client()
            self.expect(used_seconds)

    def leave(self) -> None:
        with self.room.changed:
            if self in self.room.tickets:
                self.room.tickets.remove(self)
                self.room.changed.notify_all()

    def _join(self) -> None:
        """Take a place in the room, or raise BusyError if there is none for this user."""
        user_tickets = [ticket for ticket in self.room.tickets if ticket.user_id == self.user_id]
        budget = _MAX_VISITORS_COST_AHEAD if self.user_id is None else _MAX_USER_COST_AHEAD
        is_full = len(self.room.tickets) >= MAX_PLACES or len(user_tickets) >= _MAX_PLACES_PER_USER
        if is_full or sum(ticket.cost for ticket in user_tickets) > budget:
            raise BusyError
        self.room.tickets.append(self)

    def _is_next(self) -> bool:
        """Return whether another request may run, and this is the first whose user has none running."""
        running_users = {ticket.user_id for ticket in self.room.tickets if ticket.is_running}
        ready = (ticket for ticket in self.room.tickets if ticket.user_id not in running_users)
        return len(running_users) < _MAX_RUNNING and next(ready, None) is self

    def _require_client(self) -> None:
        if self.has_left():
            raise BusyError
