"""The charts of a register profile: along each work, and of the works side by side."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from classifier.engine.study.intervals import Interval
from classifier.engine.study.profile import ChapterProfile, Profile, WorkProfile
from classifier.presenters.charts.axes import Axis, number_axis, share_axis
from classifier.presenters.charts.canvas import WIDE, ChartLink
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.dots import Dot, Dots
from classifier.presenters.charts.lines import Lines, Series
from classifier.presenters.numbers import percent
from classifier.presenters.study.chapter_numbers import ChapterNumbers
from classifier.presenters.study.exhibit import ChapterAddress, chapter_name
from classifier.presenters.study.profile_columns import degree_axis, in_points
from classifier.presenters.tones import tone

_COMPARED_WORKS = 40
_MIN_VOICE = 50  # characters of a chapter's narration, speech or verse, for a point


class _ChapterPoint(NamedTuple):
    chapter: ChapterProfile
    value: float
    figure: str
    interval: Interval | None = None


def voice_names() -> dict[str, str]:
    return {"narration": _("Narration"), "speech": _("Quoted speech"), "verse": _("Verse")}


def _shares_axis() -> Axis:
    return share_axis(_("Share of characters"), [0, 1])


def charts_along(
    number: int, work: WorkProfile, profile: Profile, charted: Sequence[str], address: ChapterAddress
) -> list[Chart]:
    """Return the charts of a work's chapters: their shares, their degrees, and their voices."""
    chapters = [chapter for chapter in profile.chapters if chapter.work == work.work and chapter.judged]
    x_title = _("Chapter of %(work)s") % {"work": work.work[:30]}
    numbers = ChapterNumbers(chapter for chapter in profile.chapters if chapter.work == work.work)
    x = number_axis(x_title, [numbers.of(work.work, chapter.number) for chapter in chapters], whole=True)
    band_hint = _("The band is the 95 percent interval.")
    click_hint = _("A point opens its chapter.")

    shares = [
        _series(label, tone(profile.labels.index(label)), _share_points(chapters, label), numbers, address)
        for label in charted
    ]
    title = _("Shares along %(work)s") % {"work": work.work}
    plot = Lines(x, _shares_axis(), shares, width=WIDE)
    charts = [Chart(f"along-{number}", title, band_hint, plot, click_hint=click_hint)]

    degrees = [
        _ChapterPoint(chapter, chapter.degree, in_points(chapter.degree), chapter.degree_interval)
        for chapter in chapters
        if chapter.degree is not None
    ]
    if len(degrees) > 1:
        plot = Lines(
            x, degree_axis(), [_series(_("Degree of 文言"), tone(0), degrees, numbers, address)], width=WIDE
        )
        title = _("The degree of 文言 along %(work)s") % {"work": work.work}
        charts.append(Chart(f"degree-{number}", title, band_hint, plot, click_hint=click_hint))

    label = charted[0]
    by_voice = {name: _voice_points(chapters, voice, label) for voice, name in voice_names().items()}
    voices = [
        _series(name, tone(place + 2), points, numbers, address, is_joined=False)
        for place, (name, points) in enumerate(by_voice.items())
        if points
    ]
    if len(voices) > 1:
        title = _("%(label)s in the narration, speech and verse of %(work)s")
        hint = _("A part of under %(count)s characters has no point.")
        plot = Lines(x, _shares_axis(), voices, width=WIDE)
        charts.append(
            Chart(
                f"voices-{number}",
                title % {"label": label, "work": work.work},
                hint % {"count": _MIN_VOICE},
                plot,
                click_hint=click_hint,
            )
        )
    return charts


def _share_points(chapters: Sequence[ChapterProfile], label: str) -> list[_ChapterPoint]:
    return [
        _ChapterPoint(
            chapter, chapter.shares[label], percent(chapter.shares[label], 1), chapter.intervals[label]
        )
        for chapter in chapters
    ]


def _voice_points(chapters: Sequence[ChapterProfile], voice: str, label: str) -> list[_ChapterPoint]:
    points = []
    for chapter in chapters:
        part = chapter.by_voice[voice]
        if part.characters >= _MIN_VOICE and part.shares:
            points.append(_ChapterPoint(chapter, part.shares[label], percent(part.shares[label], 1)))
    return points


def _series(
    label: str,
    colour: int,
    points: Sequence[_ChapterPoint],
    numbers: ChapterNumbers,
    address: ChapterAddress,
    *,
    is_joined: bool = True,
) -> Series:
    return Series(
        label,
        [(numbers.of(point.chapter.work, point.chapter.number), point.value) for point in points],
        colour,
        dots=[2.6] * len(points),
        links=[
            ChartLink(f"{chapter_name(point.chapter)} · {point.figure}", address(point.chapter.key))
            for point in points
        ],
        band=[point.interval for point in points if point.interval],
        is_joined=is_joined,
    )


def shares_side_by_side(number: int, label: str, works: Sequence[WorkProfile]) -> Chart:
    dots = [
        Dot(work.work, work.shares[label], work.intervals[label], percent(work.shares[label], 1))
        for work in works[:_COMPARED_WORKS]
    ]
    return Chart(
        f"works-{number}",
        _("Works side by side: %(label)s") % {"label": label},
        _("Lines are 95 percent intervals."),
        Dots(_shares_axis(), dots, _("Work"), label[:8]),
    )


def degrees_side_by_side(works: Sequence[WorkProfile]) -> Chart:
    dots = [
        Dot(work.work, work.degree, work.degree_interval, in_points(work.degree))
        for work in works
        if work.degree is not None
    ]
    return Chart(
        "works-degree",
        _("Works side by side: %(label)s") % {"label": _("Degree of 文言")},
        _("Lines are 95 percent intervals."),
        Dots(degree_axis(), dots[:_COMPARED_WORKS], _("Work"), ""),
    )
