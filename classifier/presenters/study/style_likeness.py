"""Which chapters are alike in style: a map, a tree and tables of Delta."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import combinations_with_replacement, groupby
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from classifier.engine.study.passages import ChapterPlace
from classifier.engine.study.style import Style, delta_table, deltas
from classifier.presenters.charts.axes import Axis, number_axis
from classifier.presenters.charts.canvas import WIDE, ChartLink
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.lines import Lines, Series
from classifier.presenters.charts.tree import Leaf, Tree
from classifier.presenters.numbers import percent
from classifier.presenters.study.chapter_numbers import ChapterNumbers
from classifier.presenters.study.exhibit import (
    ChapterAddress,
    Column,
    ExhibitTable,
    chapter_name,
)
from classifier.presenters.tones import tone
from classifier.services.study.styles import Delta

_MAX_MAPPED_GROUPS = 12
_SHOWN_GROUPS = 6  # in the table of features; the downloads have them all


class ChapterLikeness:
    def __init__(self, style: Style, delta: Delta, numbers: ChapterNumbers, address: ChapterAddress) -> None:
        self._style = style
        self._delta = delta
        self._numbers = numbers
        self._address = address
        self._scores = np.array(style.z_scores)
        self.delta_name = _("Burrows's Delta") if delta == "burrows" else _("Cosine Delta")

    @cached_property
    def _groups(self) -> dict[str, list[int]]:
        """Return each group's name and chapters. The groups are the works, or a lone work's two sides."""
        names = [self._group_name(chapter) for chapter in self._style.chapters]
        return {name: list(members) for name, members in groupby(range(len(names)), names.__getitem__)}

    def _group_name(self, chapter: ChapterPlace) -> str:
        split = self._style.best_split
        if split is None:
            return chapter.work
        if chapter.number <= split:
            return _("Up to chapter %(number)s") % {"number": self._numbers.of(chapter.work, split)}
        return _("After chapter %(number)s") % {"number": self._numbers.of(chapter.work, split)}

    def _short_name(self, chapter: ChapterPlace) -> str:
        """Return the work and the number, or the heading where the number means nothing to a reader."""
        name = self._numbers.of(chapter.work, chapter.number) if chapter.is_ordered else chapter_name(chapter)
        return f"{chapter.work} {name}"

    def _subject(self) -> str:
        """Say which work the two sides belong to, where the groups are not the works themselves."""
        if self._style.best_split is None:
            return _("Each colour is a work.") if len(self._groups) <= _MAX_MAPPED_GROUPS else ""
        text = _("The colours are the two sides of the strongest split of %(work)s.")
        return text % {"work": self._style.chapters[0].work}

    def _link(self, chapter: ChapterPlace) -> ChartLink:
        return ChartLink(f"{chapter.work} · {chapter_name(chapter)}", self._address(chapter.key))

    def map_chart(self) -> Chart:
        style = self._style
        groups = list(self._groups.items())
        if len(groups) > _MAX_MAPPED_GROUPS:
            groups = [(_("Works"), list(range(len(style.chapters))))]
        series = [
            Series(
                name,
                [(style.coordinates[member][0], style.coordinates[member][1]) for member in members],
                tone(number),
                dots=[3.2] * len(members),
                links=[self._link(style.chapters[member]) for member in members],
                is_joined=False,
            )
            for number, (name, members) in enumerate(groups)
        ]
        hint = _("Chapters that lie close are alike in style.")
        click_hint = _("A point opens its chapter.")
        plot = Lines(self._component_axis(0), self._component_axis(1), series, width=WIDE)
        return Chart(
            "map", _("Map of the chapters (PCA)"), hint, plot, note=self._subject(), click_hint=click_hint
        )

    def _component_axis(self, component: int) -> Axis:
        share = percent(self._style.explained[component], 0)
        title = _("Component %(number)s (%(share)s of the variance)") % {
            "number": component + 1,
            "share": share,
        }
        return number_axis(title, [point[component] for point in self._style.coordinates])

    def tree_chart(self) -> Chart:
        from scipy.cluster.hierarchy import leaves_list, linkage

        chapters = self._style.chapters
        merges = linkage(deltas(self._scores, self._delta), "average")
        _first, _second, greatest_height, _size = merges[-1]
        leaves = [
            Leaf(
                self._short_name(chapters[member]),
                tone(number),
                self._link(chapters[member]),
            )
            for number, members in enumerate(self._groups.values())
            for member in members
        ]
        tree = Tree(
            number_axis(self.delta_name, [0, greatest_height]),
            leaves,
            leaves_list(merges).tolist(),
            merges.tolist(),
            legend=self._legend(),
        )
        return Chart(
            "tree",
            _("Tree of the chapters"),
            _("Chapters that join further to the left are more alike."),
            tree,
            note=self._subject(),
        )

    def _legend(self) -> dict[str, int]:
        """Return each group's tone. Many groups need no legend, since each leaf names its work."""
        if len(self._groups) > _MAX_MAPPED_GROUPS:
            return {}
        return {name: tone(number) for number, name in enumerate(self._groups)}

    def groups_table(self) -> ExhibitTable:
        def rows() -> Iterator[list[Any]]:
            matrices = [delta_table(self._scores, kind) for kind in ("burrows", "cosine")]
            for (name, first), (other_name, second) in combinations_with_replacement(self._groups.items(), 2):
                pairs = len(first) * len(second)
                if name == other_name:  # A chapter is not compared with itself.
                    pairs -= len(first)
                if pairs:
                    means = [matrix[np.ix_(first, second)].sum() / pairs for matrix in matrices]
                    yield [name, other_name, *(round(float(mean), 4) for mean in means)]

        columns = [
            Column("A"),
            Column("B"),
            Column(_("Burrows's Delta"), ".3f"),
            Column(_("Cosine Delta"), ".3f"),
        ]
        hint = _("The mean Delta between a chapter of A and another of B. Smaller is more alike.")
        return ExhibitTable("delta", _("Delta"), hint, columns, rows, shown=60)

    def chapters_table(self) -> ExhibitTable:
        chapters = self._style.chapters

        def rows() -> Iterator[list[Any]]:
            # Infinity on the diagonal keeps a chapter from being its own nearest.
            matrix = delta_table(self._scores, self._delta) + np.diag(np.full(len(chapters), np.inf))
            for chapter, distances, point in zip(chapters, matrix, self._style.coordinates, strict=True):
                nearest = chapters[distances.argmin()]
                distance = round(float(distances.min()), 4)
                yield [
                    chapter_name(chapter),
                    chapter.work,
                    self._short_name(nearest),
                    distance,
                    *point,
                ]

        columns = [
            Column(_("Heading")),
            Column(_("Work")),
            Column(_("Nearest chapter")),
            Column(self.delta_name, ".3f"),
            Column("PC1", ".2f"),
            Column("PC2", ".2f"),
        ]
        addresses = [self._address(chapter.key) for chapter in chapters]
        return ExhibitTable("chapters", _("Chapters"), "", columns, rows, addresses, is_folded=True)

    def features_table(self, search: Callable[[str], str]) -> ExhibitTable:
        features = self._style.features
        by_group = np.array([self._scores[members].mean(axis=0) for members in self._groups.values()])
        by_feature = by_group.T.round(4).tolist()
        group_columns = [
            Column(name, "+.2f", is_shown=place < _SHOWN_GROUPS) for place, name in enumerate(self._groups)
        ]
        return ExhibitTable(
            "features",
            _("The words that were counted"),
            _("Their mean z-scores. Above 0 is commoner than in the other chapters."),
            [Column(_("Word")), *group_columns],
            lambda: ([word, *means] for word, means in zip(features, by_feature, strict=True)),
            [search(word) for word in features],
            is_folded=True,
        )

    def matrix_table(self) -> ExhibitTable:
        """Return the Delta between every two chapters, which is only downloaded."""
        names = [self._short_name(chapter) for chapter in self._style.chapters]

        def rows() -> Iterator[list[Any]]:
            matrix = delta_table(self._scores, self._delta).round(4).tolist()
            for name, distances in zip(names, matrix, strict=True):
                yield [name, *distances]

        title = _("%(delta)s between all chapters") % {"delta": self.delta_name}
        return ExhibitTable("matrix", title, "", [Column(""), *map(Column, names)], rows, shown=0)
