"""Notices classes that are stretches of one work, such as chapters 1–40 and 41–80 of a novel."""

from collections import defaultdict
from collections.abc import Sequence

from classifier.engine.text.positions import TITLE_END
from classifier.structure.headings import numbered_heading

_MIN_ROWS = 10


def stretched_work(labels: Sequence[str], sources: Sequence[str], texts: Sequence[str]) -> str | None:
    """The largest source in which each of several classes is one unbroken run of rows, if such are most rows.

    Rows with no source count as one, named "", if their titles are chapters' headings.
    """
    runs, sizes = defaultdict[str, list[str]](list), defaultdict[str, int](int)
    for label, source, text in zip(labels, sources, texts, strict=True):
        if source or (TITLE_END in text[:81] and numbered_heading(0, text.partition(TITLE_END)[0])):
            sizes[source] += 1
            if runs[source][-1:] != [label]:
                runs[source].append(label)
    found = [work for work, its in runs.items() if 1 < len(its) == len(set(its)) and sizes[work] >= _MIN_ROWS]
    return max(found, key=sizes.__getitem__) if 2 * sum(map(sizes.__getitem__, found)) > len(labels) else None
