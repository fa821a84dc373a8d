"""A concordance's lines, rates, dispersion and collocates."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _

import classifier
from classifier.engine.study.concordance import CONTEXT, WINDOW, Distribution, Hit, Query
from classifier.engine.study.passages import Contents, Place
from classifier.presenters.charts.axes import share_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.strips import Strips
from classifier.presenters.study.exhibit import ChapterAddress, Column, Exhibit, Table, chapter_name

_CHARTED_WORKS = 30


class Line(NamedTuple):
    hit: Hit
    place: Place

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
    """For downloading every hit."""
    table = Table(
        "hits",
        _("Concordance"),
        "",
        [Column(title) for title in (_("Work"), _("Heading"), _("Before"), _("Hit"), _("After"))],
        lambda: (
            [line.place.work, line.place.heading, line.left, hit.text, line.right]
            for hit in hits()
            for line in [Line(hit, contents.places[hit.place])]
        ),
    )
    return Exhibit(_method(query), parts=[table])


def distribution_exhibit(
    query: Query, found: Distribution, address: ChapterAddress, search: Callable[[str], str]
) -> Exhibit:
    figures = [Column(_("Characters written"), ","), Column(_("Hits"), ","), Column(_("Per 10,000"), ",.2f")]
    by_work = Table(
        "works",
        _("Rates by work"),
        "",
        [Column(_("Work")), *figures],
        lambda: ([each.work, each.characters, each.hits, each.rate] for each in found.works),
    )
    by_chapter = Table(
        "chapters",
        _("Rates by chapter"),
        "",
        [Column(_("Number"), ","), Column(_("Heading")), Column(_("Work")), *figures],
        lambda: ([c.number, chapter_name(c), c.work, c.characters, c.hits, c.rate] for c in found.chapters),
        [address(each.key) for each in found.chapters],
        is_folded=True,
    )
    counts = [Column(_("Before"), ","), Column(_("After"), ","), Column(_("Expected"), ",.1f")]
    collocates = Table(
        "collocates",
        _("Collocates"),
        _("Characters that stand near it more often than chance would have them."),
        [Column(_("Word")), *counts, Column(_("Log-likelihood"), ",.1f")],
        lambda: ([c.character, c.left, c.right, c.expected, c.log_likelihood] for c in found.collocates),
        [search(each.character) for each in found.collocates],
        shown=20,
    )
    total = _("Hits: %(hits)s, in %(characters)s characters.") % {
        "hits": f"{found.hits:,}",
        "characters": f"{found.characters:,}",
    }
    exhibit = Exhibit(_method(query), [total])
    if found.hits:
        most = sorted(found.works, key=lambda each: -each.hits)[:_CHARTED_WORKS]
        strips = {each.work: found.dispersion[each.work] for each in found.works if each in most}
        plot = Strips(share_axis(_("How far through the work"), [0, 1]), strips)
        chart = Chart(
            "dispersion",
            _("Dispersion of “%(query)s”") % {"query": query.text},
            _("A stroke is one hit or more."),
            plot,
        )
        exhibit.parts = [chart, by_work, by_chapter, collocates]
    return exhibit
