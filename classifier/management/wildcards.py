"""Wildcards in a command's files, such as *.txt. The shells of Windows leave them for the command."""

import glob
from argparse import Action, ArgumentParser, Namespace
from pathlib import Path
from typing import Any


class ExpandWildcards(Action):
    """Stores an argument's files as paths, with the matches of * and ? in name order."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: Any, option_string: str | None = None
    ) -> None:
        setattr(namespace, self.dest, [Path(match) for name in values for match in _matches(name)])


def _matches(name: str) -> list[str]:
    """Return the names that match. Without any, return the name itself, for the reader to report."""
    if not Path(name).exists():
        pattern = name.replace("[", "[[]")  # Brackets are ordinary in names, as in [清]红楼梦.txt.
        return sorted(glob.glob(pattern)) or [name]  # noqa: PTH207
    return [name]
