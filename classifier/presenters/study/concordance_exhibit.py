"""A concordance's lines, rates, dispersion and collocates."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

import classifier
from classifier.engine.study.concordance import CONTEXT, WINDOW, Distribution, Hit
from classifier.engine.study.passages import ChapterPlace
from classifier.presenters.charts.axes import share_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.strips import Strips
from classifier.presenters.study.chapter_numbers import ChapterNumbers
from classifier.presenters.study.exhibit import (
    ChapterAddress,
    Column,
    Exhibit,
    ExhibitTable,
    chapter_name,
)
from classifier.presenters.study.group_names import conditions, group_names
from classifier.services.corpora import kept_columns
from classifier.services.study.concordances import Concordance, Scope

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


def scope_sentence(scope: Scope) -> str:
    """Say which rows were searched, unless that was all the rows of the corpora."""
    limits = [conditions(scope.group)]
    if scope.comparison:
        first, second = group_names(scope.comparison)
        limits.insert(0, first if scope.side == "a" else second)
    rows = " · ".join(filter(None, limits))
    return _("The search was limited to: %(rows)s.") % {"rows": rows} if rows else ""


def front_matter_notice(count: int) -> str:
    text = _("Hits in front matter, such as a preface, which are left out: %(count)s.")
    return text % {"count": f"{count:,}"} if count else ""


def _method(concordance: Concordance) -> str:
    query, scope = concordance.query, concordance.scope
    ways = {
        "either": _("in either script"),
        "exact": _("exactly as typed"),
        "word": _("as a whole word, cut by jieba,"),
        "pattern": _("as a regular expression"),
    }
    if scope.comparison:
        where = _("without headings or front matter")
    elif scope.with_front_matter:
        where = _("in headings, text and front matter")
    else:
        where = _("in headings and text, without front matter")
    method = _(
        "“%(query)s” was searched for %(way)s with Wenbai %(release)s, %(where)s. Hits do not "
        "overlap. Rates are per 10,000 characters, without white space. Collocates are the characters "
        "within %(window)s of a hit, ranked by log-likelihood (Dunning 1993)."
    ) % {
        "query": query.text,
        "way": ways[query.mode],
        "release": classifier.__version__,
        "where": where,
        "window": WINDOW,
    }
    return f"{method} {scope_sentence(scope)}".strip()


def lines_exhibit(concordance: Concordance) -> Exhibit:
    """Return a table of every hit, with its row's kept columns, for downloading."""
    names = (name for corpus in concordance.scope.corpora for name in kept_columns.names_of(corpus))
    kept = list(dict.fromkeys(names))

    def rows() -> Iterator[list[str]]:
        for hit, cells in concordance.hits_with_columns():
            line = Line(hit, concordance.contents.places[hit.place])
            own = [line.place.work, line.place.heading, line.left, hit.text, line.right]
            yield own + [cells.get(name, "") for name in kept]

    columns = [Column(title) for title in (_("Work"), _("Heading"), _("Before"), _("Hit"), _("After"), *kept)]
    return Exhibit(_method(concordance), parts=[ExhibitTable("hits", _("Concordance"), "", columns, rows)])


def distribution_exhibit(
    concordance: Concordance,
    distribution: Distribution,
    address: ChapterAddress,
    search: Callable[[str], str],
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
    shows_positions = not ChapterNumbers(distribution.chapters).renumbered_works
    by_chapter = ExhibitTable(
        "chapters",
        _("Rates by chapter"),
        "",
        [
            Column(_("Number"), ",", is_shown=shows_positions),
            Column(_("Heading")),
            Column(_("Work")),
            *figures,
        ],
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
    exhibit = Exhibit(_method(concordance), [total])
    if not distribution.hits:
        return exhibit
    exhibit.parts = [by_work, by_chapter, collocates]
    if distribution.dispersion:
        exhibit.parts.insert(0, _dispersion_chart(concordance, distribution))
    if len(distribution.dispersion) < len(distribution.works):
        exhibit.notices.append(
            _("Rows without chapter numbers have no order, so nothing is plotted along them.")
        )
    return exhibit


def _dispersion_chart(concordance: Concordance, distribution: Distribution) -> Chart:
    ordered = [work for work in distribution.works if work.work in distribution.dispersion]
    with_most_hits = sorted(ordered, key=lambda work: -work.hits)[:_CHARTED_WORKS]
    strips = {work.work: distribution.dispersion[work.work] for work in ordered if work in with_most_hits}
    scope = scope_sentence(concordance.scope)
    axis_title = _("How far through the searched rows") if scope else _("How far through the work")
    return Chart(
        "dispersion",
        _("Dispersion of “%(query)s”") % {"query": concordance.query.text},
        _("A stroke is one hit or more."),
        Strips(share_axis(axis_title, [0, 1]), strips),
        note=scope,
    )
