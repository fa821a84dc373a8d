"""A table's other columns, which stay with its rows."""

from classifier.common.messages import Message, TableMessage
from classifier.formats.tables.columns import Columns

MAX_KEPT_COLUMNS = 200
MAX_NAME_LENGTH = 100
_ROOM_FOR_NUMBER = 10  # characters at the end of a name, for the (12) that tells it from another
OWN_NAMES = "label", "text", "title", "source"  # An export's first columns, so no kept one may have them.


def kept_columns(
    columns: Columns, used: set[int], renamed: set[int], notices: list[Message]
) -> dict[str, int]:
    """Return the place of each column that is not `used`, by a name of its own.

    Unnamed columns past the header's end are not among them. Those in `renamed` get their number after
    their name.
    """
    named = [place for place, name in enumerate(columns.header) if name]
    end = max(*named, *used) + 1 if named else len(columns.header)
    kept: dict[str, int] = {}
    for place in range(end):
        if place in used:
            continue
        name = " ".join(columns.header[place].split())[: MAX_NAME_LENGTH - _ROOM_FOR_NUMBER] or str(place + 1)
        if len(kept) == MAX_KEPT_COLUMNS:
            notices.append(Message(TableMessage.TOO_MANY_KEPT_COLUMNS, limit=MAX_KEPT_COLUMNS, column=name))
            break
        if place in renamed:
            name = f"{name} ({place + 1})"
        while name in kept or name.lower() in OWN_NAMES:
            name = f"{name} ({place + 1})"
        kept[name] = place
    return kept
