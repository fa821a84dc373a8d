"""Where a work's style changes: in words, as a chart and as tables."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from django.utils.translation import gettext as _

from classifier.engine.study.style import Style, WorkStyle
from classifier.presenters.charts.axes import number_axis
from classifier.presenters.charts.canvas import WIDE
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.lines import Lines, Marker, Series
from classifier.presenters.study.chapter_numbers import ChapterNumbers
from classifier.presenters.study.exhibit import Column, ExhibitTable
from classifier.presenters.tones import tone

_CHARTED_WORKS = 6
_NEARLY = 0.75  # A control this strong, against the work's own split, is named in the findings.


def split_findings(style: Style, numbers: ChapterNumbers) -> list[str]:
    """Return a paragraph for each of the first works that were studied."""
    studied = [work for work in style.works if not work.is_control]
    return [_finding(work, style, numbers) for work in studied[:_CHARTED_WORKS]]


def _finding(work: WorkStyle, style: Style, numbers: ChapterNumbers) -> str:
    values = {
        "work": work.work,
        "after": numbers.of(work.work, work.best_split),
        "strength": f"{work.strength:.1f}",
        "chance": f"{work.by_chance:.1f}",
    }
    if work.strength <= work.by_chance:
        text = _("%(work)s has no change of style beyond what its chapters would give in a random order.")
        return text % values
    text = _(
        "%(work)s changes most after chapter %(after)s, with a strength of %(strength)s. "
        "In a random order, its chapters seldom reach %(chance)s."
    )
    sentences = [text % values]
    if work.within:
        sentences.append(_strongest_inner_split(work, numbers))
    others = [other for other in style.works if other is not work]
    rivals = [other for other in others if other.strength > other.by_chance]
    if rivals:
        sentences.append(_comparison(work, max(rivals, key=attrgetter("strength")), numbers))
    elif others:
        sentences.append(_("No other work here changes by more than chance would give it."))
    return " ".join(sentences)


def _strongest_inner_split(work: WorkStyle, numbers: ChapterNumbers) -> str:
    split = max(work.within, key=attrgetter("strength"))
    text = _("Within chapters %(first)s–%(last)s, the strongest change is after %(after)s, at %(strength)s.")
    return text % {
        "first": numbers.of(work.work, split.first),
        "last": numbers.of(work.work, split.last),
        "after": numbers.of(work.work, split.after),
        "strength": f"{split.strength:.1f}",
    }


def _comparison(work: WorkStyle, rival: WorkStyle, numbers: ChapterNumbers) -> str:
    if rival.strength >= _NEARLY * work.strength:
        text = _(
            "But %(work)s reaches %(strength)s, after chapter %(after)s, so such a change is "
            "not peculiar to it."
        )
    else:
        text = _("No other work here comes near: the next is %(work)s, at %(strength)s.")
    after = numbers.of(rival.work, rival.best_split)
    return text % {"work": rival.work, "after": after, "strength": f"{rival.strength:.1f}"}


def _curve(work: WorkStyle, numbers: ChapterNumbers) -> list[tuple[float, float]]:
    """Return each chapter's number with the strength of a split after it. The last chapter has none."""
    return [
        (numbers.of(work.work, position), strength)
        for position, strength in zip(work.numbers, work.curve, strict=False)
    ]


def split_chart(style: Style, numbers: ChapterNumbers) -> Chart:
    works = style.works[:_CHARTED_WORKS]
    series = [
        Series(work.work, _curve(work, numbers), tone(place), figure=f"{work.strength:.1f}")
        for place, work in enumerate(works)
    ]
    ends = [
        numbers.of(work.work, position) for work in works for position in (work.numbers[0], work.numbers[-1])
    ]
    x = number_axis(_("Split after chapter"), ends, whole=True)
    y = number_axis(_("Strength of the change"), [0, *(max(work.curve) for work in works)])
    first = works[0]
    marker = Marker(
        _("Strongest split of %(work)s") % {"work": first.work},
        (numbers.of(first.work, first.best_split), first.strength),
    )
    hint = _(
        "How much the chapters before each point differ from those after it. Longer works reach higher. "
        "A peak in the first or last tenth of a work is not taken as its split."
    )
    return Chart("change", _("Where style changes"), hint, Lines(x, y, series, marker=marker, width=WIDE))


def strongest_splits_table(style: Style, numbers: ChapterNumbers) -> ExhibitTable:
    def rows() -> Iterator[list[Any]]:
        for work in style.works:
            chapters = numbers.span(work.work, work.numbers[0], work.numbers[-1])
            yield [work.work, chapters, numbers.of(work.work, work.best_split), work.strength, work.by_chance]
            if not work.is_control:
                for split in work.within:
                    chapters = numbers.span(work.work, split.first, split.last)
                    yield [work.work, chapters, numbers.of(work.work, split.after), split.strength, None]

    columns = [
        Column(_("Work")),
        Column(_("Chapters")),
        Column(_("Split after chapter"), ","),
        Column(_("Strength of the change"), ".1f"),
        Column(_("By chance"), ".1f"),
    ]
    hint = _("Each work's strongest split, the strongest on either side of it, and those of the other books.")
    return ExhibitTable("splits", _("Splits and their controls"), hint, columns, rows)


def every_split_table(style: Style, numbers: ChapterNumbers) -> ExhibitTable:
    def rows() -> Iterator[list[Any]]:
        for work in style.works:
            for number, strength in _curve(work, numbers):
                yield [work.work, number, strength]

    columns = [
        Column(_("Work")),
        Column(_("Split after chapter"), ","),
        Column(_("Strength of the change"), ".2f"),
    ]
    return ExhibitTable("every-split", _("Every split"), "", columns, rows, is_folded=True)
