"""Notices classes that are stretches of one work, such as chapters 1–40 and 41–80 of a novel."""

from collections import defaultdict
from collections.abc import Sequence

from classifier.engine.text.positions import TITLE_END
from classifier.structure.headings import numbered_heading

_MIN_ROWS = 10
_MAX_TITLE_LENGTH = 80


def stretched_work(labels: Sequence[str], sources: Sequence[str], texts: Sequence[str]) -> str | None:
    """Return the largest source in which each of several classes is one unbroken run of rows.

    Return None unless such sources hold most of the rows. Rows with no source count as one source, named "",
    if their titles are chapters' headings.
    """
    runs: dict[str, list[str]] = defaultdict(list)  # by source: the label of each run of rows
    sizes: dict[str, int] = defaultdict(int)
    for label, source, text in zip(labels, sources, texts, strict=True):
        if source or _has_chapter_title(text):
            sizes[source] += 1
            if not runs[source] or runs[source][-1] != label:
                runs[source].append(label)
    stretched = {
        source: sizes[source]
        for source, run_labels in runs.items()
        if len(run_labels) > 1 and len(set(run_labels)) == len(run_labels) and sizes[source] >= _MIN_ROWS
    }
    if sum(stretched.values()) <= len(labels) / 2:
        return None
    return max(stretched, key=lambda source: stretched[source])


def _has_chapter_title(text: str) -> bool:
    title, title_end, _ = text[: _MAX_TITLE_LENGTH + 1].partition(TITLE_END)
    return bool(title_end and numbered_heading(0, title))
