"""A study of style as charts, tables and plain words."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from classifier.engine.study.passages import Place
from classifier.engine.study.style import MIN_TOKENS, Style, WorkStyle, delta_table, deltas
from classifier.presenters.charts.axes import number_axis
from classifier.presenters.charts.canvas import WIDE, ChartLink
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.lines import Lines, Marker, Series
from classifier.presenters.charts.tree import Leaf, Tree
from classifier.presenters.numbers import percent
from classifier.presenters.study.exhibit import ChapterAddress, Column, Exhibit, Table, chapter_name
from classifier.presenters.study.keyness_exhibit import unit_name
from classifier.presenters.tones import tone
from classifier.services.study.params import StudyParams

_CHARTED_WORKS, _MAX_LEAVES = 6, 400
_NEARLY = 0.75  # A control this strong, against the work's own split, is named in the findings.


class StyleExhibit:
    def __init__(
        self, style: Style, params: StudyParams, address: ChapterAddress, search: Callable[[str], str]
    ) -> None:
        self._style, self._params, self._address, self._search = style, params, address, search
        self._scores = np.array(style.z_scores)
        self._studied = [each for each in style.works if not each.is_control]
        self._delta = _("Burrows's Delta") if params.delta == "burrows" else _("Cosine Delta")

    def exhibit(self, word_list: str, release: str) -> Exhibit:
        style = self._style
        values = {"count": len(style.features), "unit": unit_name(self._params.unit), "list": word_list}
        features = (
            _("%(count)s entries of the list “%(list)s”")
            if word_list
            else _("the %(count)s commonest %(unit)s")
        ) % values
        method = _(
            "Style was measured with Wenbai %(release)s on %(features)s, with both scripts folded together "
            "and without headings or front matter. Each chapter's rates were turned into z-scores. The tree "
            "joins chapters by %(delta)s (Burrows 2002; Evert et al. 2017) with average linkage, and the "
            "map shows the first two principal components. A split after k of n chapters has the strength "
            "k(n − k)/n times the mean squared difference of the two sides' z-scores, computed within each "
            "work. The strongest that leaves a tenth of the chapters on either side is reported, with the "
            "95th percentile of that figure over 199 random orders of the chapters."
        ) % {"release": release, "features": features, "delta": self._delta}
        findings = [text for work in self._studied[:_CHARTED_WORKS] for text in self._findings(work)]
        findings.append(
            _(
                "These figures show where wording differs, and not why. Topic, plot, speakers and editors "
                "all move style, so a split or a cluster is no proof of a second author."
            )
        )
        notices = []
        if style.left_out:
            text = _("Chapters that are left out for having under %(size)s characters or words: %(count)s.")
            notices.append(text % {"size": MIN_TOKENS, "count": len(style.left_out)})
        if len(style.works) == 1:
            notices.append(
                _(
                    "There is no other work to serve as a control. Add a book by one author, of like length "
                    "and kind."
                )
            )
        splits: list[Chart | Table] = (
            [self._curve(), self._splits(), self._curve_table()] if style.works else []
        )
        tree = [self._tree()] if len(style.chapters) <= _MAX_LEAVES else []
        if not tree:
            notices.append(
                _("A tree is drawn for at most %(limit)s chapters. Choose one work.") % {"limit": _MAX_LEAVES}
            )
        tables = [self._between_groups(), self._chapters(), self._features(), self._matrix()]
        return Exhibit(method, findings, notices, [*splits, self._map(), *tree, *tables])

    def _findings(self, work: WorkStyle) -> Iterator[str]:
        values = {
            "work": work.work,
            "after": work.best_split,
            "strength": f"{work.strength:.1f}",
            "chance": f"{work.by_chance:.1f}",
        }
        if work.strength <= work.by_chance:
            yield (
                _("%(work)s has no change of style beyond what its chapters would give in a random order.")
                % values
            )
            return
        text = (
            _(
                "%(work)s changes most after chapter %(after)s, with a strength of %(strength)s. Chance "
                "gives up to %(chance)s."
            )
            % values
        )
        if inner := max(work.within, key=lambda each: each.strength, default=None):
            values = {
                "first": inner.first,
                "last": inner.last,
                "after": inner.after,
                "strength": f"{inner.strength:.1f}",
            }
            text += (
                " " + _("Chapters %(first)s–%(last)s alone split after %(after)s, at %(strength)s.") % values
            )
        rival = max(
            (each for each in self._style.works if each is not work),
            key=lambda each: each.strength,
            default=None,
        )
        if rival:
            values = {"work": rival.work, "after": rival.best_split, "strength": f"{rival.strength:.1f}"}
            if rival.strength >= _NEARLY * work.strength:
                text += (
                    " "
                    + _(
                        "But %(work)s reaches %(strength)s, after chapter %(after)s, so such a change is "
                        "not peculiar to it."
                    )
                    % values
                )
            else:
                text += (
                    " " + _("No other work here comes near: the next is %(work)s, at %(strength)s.") % values
                )
        yield text

    @cached_property
    def _groups(self) -> dict[str, list[int]]:
        """The works; or a lone work's two sides."""

        def name(place: Place) -> str:
            if (split := self._style.best_split) is None:
                return place.work
            return (
                _("Up to chapter %(number)s") if place.number <= split else _("After chapter %(number)s")
            ) % {"number": split}

        chapters = self._style.chapters
        return {key: list(its) for key, its in groupby(range(len(chapters)), lambda n: name(chapters[n]))}

    def _link(self, place: Place) -> ChartLink:
        return ChartLink(f"{place.work} · {chapter_name(place)}", self._address(place.key))

    def _curve(self) -> Chart:
        works = self._style.works[:_CHARTED_WORKS]
        series = [
            Series(w.work, list(zip(w.numbers, w.curve, strict=False)), tone(n), f"{w.strength:.1f}")
            for n, w in enumerate(works)
        ]
        x = number_axis(_("Split after chapter"), [0, *(each.numbers[-1] for each in works)], whole=True)
        y = number_axis(_("Strength of the change"), [0, *(max(each.curve) for each in works)])
        marker = Marker(
            _("Strongest split of %(work)s") % {"work": works[0].work},
            (works[0].best_split, works[0].strength),
        )
        hint = _(
            "How much the chapters before each point differ from those after it. Longer works reach higher. "
            "A peak in the first or last tenth of a work is not taken as its split."
        )
        return Chart("change", _("Where style changes"), hint, Lines(x, y, series, marker=marker, width=WIDE))

    def _splits(self) -> Table:
        def rows() -> Iterator[list[Any]]:
            for w in self._style.works:
                yield [w.work, f"{w.numbers[0]}–{w.numbers[-1]}", w.best_split, w.strength, w.by_chance]
                for each in () if w.is_control else w.within:
                    yield [w.work, f"{each.first}–{each.last}", each.after, each.strength, None]

        figures = (
            Column(_("Split after chapter"), ","),
            Column(_("Strength of the change"), ".1f"),
            Column(_("By chance"), ".1f"),
        )
        hint = _(
            "Each work's strongest split, the strongest on either side of it, and those of the other books."
        )
        return Table(
            "splits",
            _("Splits and their controls"),
            hint,
            [Column(_("Work")), Column(_("Chapters")), *figures],
            rows,
        )

    def _curve_table(self) -> Table:
        return Table(
            "every-split",
            _("Every split"),
            "",
            [
                Column(_("Work")),
                Column(_("Split after chapter"), ","),
                Column(_("Strength of the change"), ".2f"),
            ],
            lambda: (
                [w.work, *pair] for w in self._style.works for pair in zip(w.numbers, w.curve, strict=False)
            ),
            is_folded=True,
        )

    def _map(self) -> Chart:
        style, groups = self._style, list(self._groups.items())
        if len(groups) > 2 * _CHARTED_WORKS:
            groups = [(_("Works"), list(range(len(style.chapters))))]
        series = [
            Series(
                name,
                [(style.coordinates[n][0], style.coordinates[n][1]) for n in members],
                tone(number),
                dots=[3.2] * len(members),
                links=[self._link(style.chapters[n]) for n in members],
                is_joined=False,
            )
            for number, (name, members) in enumerate(groups)
        ]
        title = _("Component %(number)s (%(share)s of the variance)")
        x, y = (
            number_axis(
                title % {"number": n + 1, "share": percent(share, 0)}, [each[n] for each in style.coordinates]
            )
            for n, share in enumerate(style.explained)
        )
        hint = _("Chapters that lie close are alike in style. A point opens its chapter.")
        return Chart("map", _("Map of the chapters (PCA)"), hint, Lines(x, y, series, width=WIDE))

    def _tree(self) -> Chart:
        from scipy.cluster.hierarchy import leaves_list, linkage

        merges, chapters = linkage(deltas(self._scores, self._params.delta), "average"), self._style.chapters
        leaves = [
            Leaf(f"{chapters[n].work} {chapters[n].number}", tone(number), self._link(chapters[n]))
            for number, members in enumerate(self._groups.values())
            for n in members
        ]
        tree = Tree(
            number_axis(self._delta, [0, merges[-1, 2]]),
            leaves,
            leaves_list(merges).tolist(),
            merges.tolist(),
        )
        return Chart(
            "tree",
            _("Tree of the chapters"),
            _("Chapters that join further to the left are more alike."),
            tree,
        )

    def _between_groups(self) -> Table:
        def rows() -> Iterator[list[Any]]:
            squares, groups = (
                [delta_table(self._scores, kind) for kind in ("burrows", "cosine")],
                list(self._groups.items()),
            )
            for place, (name, first) in enumerate(groups):
                for other, second in groups[place:]:
                    if pairs := len(first) * (len(second) - (first is second)):
                        yield [
                            name,
                            other,
                            *(round(float(each[np.ix_(first, second)].sum() / pairs), 4) for each in squares),
                        ]

        columns = [
            Column("A"),
            Column("B"),
            Column(_("Burrows's Delta"), ".3f"),
            Column(_("Cosine Delta"), ".3f"),
        ]
        hint = _("The mean Delta between a chapter of A and another of B. Smaller is more alike.")
        return Table("delta", _("Delta"), hint, columns, rows, shown=60)

    def _chapters(self) -> Table:
        def rows() -> Iterator[list[Any]]:
            square = delta_table(self._scores, self._params.delta) + np.diag(np.full(len(chapters), np.inf))
            for place, own, point in zip(chapters, square, self._style.coordinates, strict=True):
                nearest = chapters[own.argmin()]
                yield [
                    chapter_name(place),
                    place.work,
                    f"{nearest.work} {nearest.number}",
                    round(float(own.min()), 4),
                    *point,
                ]

        chapters = self._style.chapters
        names = Column(_("Heading")), Column(_("Work")), Column(_("Nearest chapter"))
        columns = [*names, Column(self._delta, ".3f"), Column("PC1", ".2f"), Column("PC2", ".2f")]
        return Table(
            "chapters",
            _("Chapters"),
            "",
            columns,
            rows,
            [self._address(each.key) for each in chapters],
            is_folded=True,
        )

    def _features(self) -> Table:
        groups, features = list(self._groups.items()), self._style.features
        means = (
            np.array([self._scores[members].mean(axis=0) for _name, members in groups]).T.round(4).tolist()
        )
        return Table(
            "features",
            _("The words that were counted"),
            _("Their mean z-scores. Above 0 is commoner than in the other chapters."),
            [
                Column(_("Word")),
                *(Column(name, "+.2f", n < _CHARTED_WORKS) for n, (name, _members) in enumerate(groups)),
            ],
            lambda: ([word, *own] for word, own in zip(features, means, strict=True)),
            list(map(self._search, features)),
            is_folded=True,
        )

    def _matrix(self) -> Table:
        names = [f"{each.work} {each.number}" for each in self._style.chapters]
        return Table(
            "matrix",
            _("%(delta)s between all chapters") % {"delta": self._delta},
            "",
            [Column(""), *map(Column, names)],
            lambda: (
                [name, *row]
                for name, row in zip(
                    names, delta_table(self._scores, self._params.delta).round(4).tolist(), strict=True
                )
            ),
            shown=0,
        )
