"""How much one given file may unpack to."""

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.common.messages import FileMessage
from classifier.formats import problems


class UnpackBudget:
    """Counts the bytes that one given file unpacks to, with everything inside it."""

    def __init__(self, file: str, limits: Limits) -> None:
        self.file = file
        self.limits = limits
        self._sizes: dict[object, int] = {}
        self._total = 0

    def record(self, part: object, size: int) -> None:
        """Note that `part` unpacks to at least `size` bytes. Reading it again costs nothing."""
        growth = size - self._sizes.get(part, 0)
        if growth > 0:
            self._sizes[part] = size
            self._total += growth
        if self._total > self.limits.unpacked_bytes:
            raise problems.unpacks_too_large(self.file, self.limits)

    def check_file_count(self, count: int) -> None:
        if count > self.limits.unpacked_files:
            raise InputError(
                FileMessage.TOO_MANY_MEMBERS, file=self.file, limit=f"{self.limits.unpacked_files:,}"
            )
