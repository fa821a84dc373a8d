"""A concordance's lines, rates, dispersion and collocates."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

import classifier
from classifier.engine.study.concordance import CONTEXT, WINDOW, Distribution, Hit, Query
from classifier.engine.study.passages import ChapterPlace, Contents
from classifier.presenters.charts.axes import share_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.strips import Strips
from classifier.presenters.study.exhibit import (
    ChapterAddress,
    Column,
    Exhibit,
    ExhibitTable,
    chapter_name,
)

_CHARTED_WORKS = 30


class Line(NamedTuple):
    hit: Hit
    place: ChapterPlace

    @property
    def left(self) -> str:
        return one_line(self.hit.left[-CONTEXT:])

    @property
    def right(self) -> str:
        return one_line(self.hit.right[:CONTEXT])


def one_line(text: str) -> str:
    return " ".join(text.split())


def _method(query: Query) -> str:
    ways = {
        "either": _("in either script"),
        "exact": _("exactly as typed"),
        "pattern": _("as a regular expression"),
    }
    return _(
        "“%(query)s” was searched for %(way)s with Wenbai %(release)s, in headings and text. Hits do not "
        "overlap. Rates are per 10,000 characters, without white space. Collocates are the characters "
        "within %(window)s of a hit, ranked by log-likelihood (Dunning 1993)."
    ) % {"query": query.text, "way": ways[query.mode], "release": classifier.__version__, "window": WINDOW}


def lines_exhibit(query: Query, hits: Callable[[], Iterable[Hit]], contents: Contents) -> Exhibit:
    """Return a table of every hit, for downloading."""

    def rows() -> Iterator[list[str]]:
        for hit in hits():
            line = Line(hit, contents.places[hit.place])
            yield [line.place.work, line.place.heading, line.left, hit.text, line.right]

    columns = [Column(title) for title in (_("Work"), _("Heading"), _("Before"), _("Hit"), _("After"))]
    return Exhibit(_method(query), parts=[ExhibitTable("hits", _("Concordance"), "", columns, rows)])


def distribution_exhibit(
    query: Query, distribution: Distribution, address: ChapterAddress, search: Callable[[str], str]
) -> Exhibit:
    figures = [
        Column(_("Characters written"), ","),
        Column(_("Hits"), ","),
        Column(_("Per 10,000"), ",.2f"),
    ]
    by_work = ExhibitTable(
        "works",
        _("Rates by work"),
        "",
        [Column(_("Work")), *figures],
        lambda: ([work.work, work.characters, work.hits, work.rate] for work in distribution.works),
    )
    by_chapter = ExhibitTable(
        "chapters",
        _("Rates by chapter"),
        "",
        [Column(_("Number"), ","), Column(_("Heading")), Column(_("Work")), *figures],
        lambda: (
            [
                chapter.number,
                chapter_name(chapter),
                chapter.work,
                chapter.characters,
                chapter.hits,
                chapter.rate,
            ]
            for chapter in distribution.chapters
        ),
        [address(chapter.key) for chapter in distribution.chapters],
        is_folded=True,
    )
    counts = [
        Column(_("Before"), ","),
        Column(_("After"), ","),
        Column(_("Expected"), ",.1f"),
    ]
    collocates = ExhibitTable(
        "collocates",
        _("Collocates"),
        _("Characters that stand near it more often than chance would have them."),
        [Column(_("Word")), *counts, Column(_("Log-likelihood"), ",.1f")],
        lambda: (
            [
                collocate.character,
                collocate.left,
                collocate.right,
                collocate.expected,
                collocate.log_likelihood,
            ]
            for collocate in distribution.collocates
        ),
        [search(collocate.character) for collocate in distribution.collocates],
        shown=20,
    )
    total = _("Hits: %(hits)s, in %(characters)s characters.") % {
        "hits": f"{distribution.hits:,}",
        "characters": f"{distribution.characters:,}",
    }
    exhibit = Exhibit(_method(query), [total])
    if distribution.hits:
        with_most_hits = sorted(distribution.works, key=lambda work: -work.hits)[:_CHARTED_WORKS]
        strips = {
            work.work: distribution.dispersion[work.work]
            for work in distribution.works
            if work in with_most_hits
        }
        plot = Strips(share_axis(_("How far through the work"), [0, 1]), strips)
        chart = Chart(
            "dispersion",
            _("Dispersion of “%(query)s”") % {"query": query.text},
            _("A stroke is one hit or more."),
            plot,
        )
        exhibit.parts = [chart, by_work, by_chapter, collocates]
    return exhibit
