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
MAX_PLACES, _MAX_OWN_PLACES, _MAX_RUNNING = 12, 6, 3
_MAX_VISITORS_COST_AHEAD, _MAX_OWN_COST_AHEAD = 5, 60


class BusyError(Exception):
    """There is no room for the request, or its client has left."""


@dataclass
class WaitingRoom:
    tickets: list["Ticket"] = field(default_factory=list)  # in order of arrival
    changed: Condition = field(default_factory=Condition)


@dataclass(eq=False)
class Ticket:
    room: WaitingRoom
    user_id: int | None
    has_left: Callable[[], bool]
    cost: float = 0
    is_running: bool = False
    _began: float = field(default_factory=time.thread_time)

    def expect(self, cost: float) -> None:
        """Unless the cost is light, it waits for the request's turn or raises at once."""
        self.cost = max(self.cost, cost)
        if self.cost > MAX_LIGHT_COST and not self.is_running:
            with self.room.changed:
                self._join()
                while not self._is_next():
                    self.room.changed.wait(0.5)
                    self._require_client()
                self.is_running = True

    def check(self) -> None:
        """For work whose cost could not be told beforehand, such as a small zip of large files."""
        if (used := time.thread_time() - self._began) > _MAX_LIGHT_SECONDS:
            self._require_client()
            self.expect(used)

    def leave(self) -> None:
        with self.room.changed:
            if self in self.room.tickets:
                self.room.tickets.remove(self)
                self.room.changed.notify_all()

    def _join(self) -> None:
        own = [each for each in self.room.tickets if each.user_id == self.user_id]
        budget = _MAX_VISITORS_COST_AHEAD if self.user_id is None else _MAX_OWN_COST_AHEAD
        is_full = len(self.room.tickets) >= MAX_PLACES or len(own) >= _MAX_OWN_PLACES
        if is_full or sum(each.cost for each in own) > budget:
            raise BusyError
        self.room.tickets.append(self)

    def _is_next(self) -> bool:
        running = {each.user_id for each in self.room.tickets if each.is_running}
        first = next((each for each in self.room.tickets if each.user_id not in running), None)
        if first is self and len(running) < _MAX_RUNNING:
            self.room.changed.notify_all()  # There may be room for the one after it too.
            return True
        return False

    def _require_client(self) -> None:
        if self.has_left():
            raise BusyError
