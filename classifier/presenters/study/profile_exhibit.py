"""A register profile as charts and tables."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from classifier.engine.study.profile import UNITS, ChapterProfile, Measured, Profile, WorkProfile
from classifier.presenters.charts.axes import number_axis, share_axis
from classifier.presenters.charts.canvas import WIDE, ChartLink
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.dots import Dot, Dots
from classifier.presenters.charts.lines import Lines, Series
from classifier.presenters.numbers import percent
from classifier.presenters.study.exhibit import (
    ChapterAddress,
    Column,
    Exhibit,
    ExhibitTable,
    chapter_name,
)
from classifier.presenters.tones import tone

_CHARTED_CLASSES = 4
_CHARTED_WORKS = 8
_COMPARED_WORKS = 40


def _in_percent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 2)


def _charted_classes(profile: Profile) -> list[str]:
    """Return the classes with the most characters, in the model's order."""
    if len(profile.labels) == 2:  # One's share says it all.
        return profile.labels[:1]
    sizes = {
        label: sum(work.judged * work.shares.get(label, 0) for work in profile.works)
        for label in profile.labels
    }
    largest = sorted(sizes, key=lambda label: -sizes[label])[:_CHARTED_CLASSES]
    return [label for label in profile.labels if label in largest]


class ProfileExhibit:
    def __init__(self, profile: Profile, address: ChapterAddress) -> None:
        self._profile = profile
        self._address = address
        self._charted = _charted_classes(profile)

    def exhibit(self, model: str, release: str) -> Exhibit:
        method = _(
            "Shares were measured with Wenbai %(release)s and the model “%(model)s”. Each chapter was cut "
            "into sentences, and each sentence given the class that it favours, with its neighbours "
            "informing it through a hidden Markov model. A class's share is that of the characters, without "
            "white space, in its sentences. Intervals are Wilson's at 95%%, with the effective sample size "
            "of Korn and Graubard (1998); they allow for the text's unevenness, and not for the model's "
            "errors. Headings and front matter were left out. Speech is what stands in quotation marks, and "
            "verse is known by its metre."
        ) % {"release": release, "model": model}
        profile = self._profile
        tables = [
            self._works(),
            self._voices(),
            self._units(),
            self._chapters("chapters", _("Chapters"), profile.chapters),
        ]
        if profile.front_matter:
            tables.append(self._chapters("front-matter", _("Front and back matter"), profile.front_matter))
        findings = [self._finding(work) for work in profile.works[:_CHARTED_WORKS] if work.judged]
        return Exhibit(method, findings, self._notices(), [*self._charts(), *tables])

    def _notices(self) -> list[str]:
        works = self._profile.works
        text = _(
            "No sentence of %(work)s favours any class. Is this the right model, and the right encoding?"
        )
        notices = [text % {"work": work.work} for work in works[:_CHARTED_WORKS] if not work.judged]
        unquoted = [work.work for work in works if work.judged and not work.has_quotation_marks]
        if unquoted:
            names = "、".join(unquoted[:_CHARTED_WORKS])
            if len(unquoted) > _CHARTED_WORKS:
                names += "…"
            text = _(
                "There are no quotation marks to go by in %(works)s, so speech counts as narration there."
            )
            notices.append(text % {"works": names})
        return notices

    def _charts(self) -> list[Chart]:
        works = self._profile.works
        charts = [
            self._along(number, work)
            for number, work in enumerate(works[:_CHARTED_WORKS], 1)
            if work.chapters > 1 and work.judged
        ]
        judged = [work for work in works if work.judged]
        if len(judged) > 1:
            charts += [self._side_by_side(number, label) for number, label in enumerate(self._charted, 1)]
        return charts

    def _finding(self, work: WorkProfile) -> str:
        label = max(self._charted, key=work.shares.__getitem__)
        by_unit = [shares[label] for shares in work.by_unit.values() if shares]
        low, high = work.intervals[label]
        figures = {
            "share": work.shares[label],
            "low": low,
            "high": high,
            "least": min(by_unit),
            "most": max(by_unit),
        }
        values = {name: percent(figure, 1) for name, figure in figures.items()}
        return _(
            "%(work)s is %(share)s %(label)s (%(low)s to %(high)s). "
            "With other units it is from %(least)s to %(most)s, so compare only like with like."
        ) % {"work": work.work, "label": label, **values}

    def _share_columns(self) -> Iterator[Column]:
        """Yield three columns for each class: its share, and the ends of its interval."""
        for label in self._profile.labels:
            shows_share = label in self._charted or len(self._profile.labels) == 2
            shows_interval = self._charted == [label]
            yield Column(f"{label} (%)", ".1f", shows_share)
            yield Column(_("%(label)s, low") % {"label": label}, ".1f", shows_interval)
            yield Column(_("%(label)s, high") % {"label": label}, ".1f", shows_interval)

    def _shares(self, measured: Measured) -> list[float | None]:
        """Return the cells that go under `_share_columns`."""
        shares = []
        for label in self._profile.labels:
            low, high = measured.intervals.get(label, (None, None))
            shares += [measured.shares.get(label), low, high]
        return [_in_percent(share) for share in shares]

    def _works(self) -> ExhibitTable:
        sizes = (
            Column(_("Chapters"), ","),
            Column(_("Characters written"), ","),
            Column(_("Of those, judged"), ",", is_shown=False),
        )
        return ExhibitTable(
            "works",
            _("Works"),
            _("Low and high are the ends of the 95 percent interval."),
            [Column(_("Work")), *sizes, *self._share_columns()],
            lambda: (
                [work.work, work.chapters, work.characters, work.judged, *self._shares(work)]
                for work in self._profile.works
            ),
        )

    def _chapters(self, name: str, title: str, chapters: list[ChapterProfile]) -> ExhibitTable:
        names = Column(_("Number"), ",", is_shown=name == "chapters"), Column(_("Heading"))
        sizes = (
            Column(_("Characters written"), ","),
            Column(_("Of those, judged"), ",", is_shown=False),
        )
        return ExhibitTable(
            name,
            title,
            _("A heading opens its text, coloured.")
            if name == "chapters"
            else _("These count for no work's share."),
            [
                *names,
                Column(_("Work"), is_shown=len(self._profile.works) > 1),
                *sizes,
                *self._share_columns(),
            ],
            lambda: (
                [
                    chapter.number,
                    chapter_name(chapter),
                    chapter.work,
                    chapter.characters,
                    chapter.judged,
                    *self._shares(chapter),
                ]
                for chapter in chapters
            ),
            [self._address(chapter.key) for chapter in chapters],
        )

    def _voices(self) -> ExhibitTable:
        names = {"narration": _("Narration"), "speech": _("Quoted speech"), "verse": _("Verse")}
        labels = self._profile.labels
        return ExhibitTable(
            "voices",
            _("Narration, speech and verse"),
            _("Verse is found by its metre, so some irregular 词 and 曲 count as narration."),
            [
                Column(_("Work")),
                Column(_("Part")),
                Column(_("Characters written"), ","),
                *(Column(f"{label} (%)", ".1f", label in self._charted) for label in labels),
            ],
            lambda: (
                [
                    work.work,
                    names[voice],
                    measured.characters,
                    *(_in_percent(measured.shares.get(label)) for label in labels),
                ]
                for work in self._profile.works
                for voice, measured in work.by_voice.items()
            ),
        )

    def _units(self) -> ExhibitTable:
        names = (
            _("Sentences, with neighbours"),
            _("Sentences alone"),
            _("Clauses, with neighbours"),
            _("Clauses alone"),
        )
        return ExhibitTable(
            "units",
            _("How the unit moves the share"),
            _(
                "In percent. The first is the definition. A short piece says little alone, so shares then "
                "drift together."
            ),
            [
                Column(_("Work")),
                Column(_("Class")),
                *(Column(name, ".1f") for name in names),
            ],
            lambda: (
                [work.work, label, *(_in_percent(work.by_unit[unit].get(label)) for unit in UNITS)]
                for work in self._profile.works
                for label in self._charted
            ),
        )

    def _along(self, number: int, work: WorkProfile) -> Chart:
        chapters = [
            chapter for chapter in self._profile.chapters if chapter.work == work.work and chapter.judged
        ]
        series = [
            Series(
                label,
                [(chapter.number, chapter.shares[label]) for chapter in chapters],
                tone(self._profile.labels.index(label)),
                dots=[2.6] * len(chapters),
                links=[
                    ChartLink(
                        f"{chapter_name(chapter)} · {percent(chapter.shares[label], 1)}",
                        self._address(chapter.key),
                    )
                    for chapter in chapters
                ],
                band=[chapter.intervals[label] for chapter in chapters],
            )
            for label in self._charted
        ]
        x = number_axis(
            _("Chapter of %(work)s") % {"work": work.work[:30]},
            [chapter.number for chapter in chapters],
            whole=True,
        )
        return Chart(
            f"along-{number}",
            _("Along %(work)s") % {"work": work.work},
            _("The band is the 95 percent interval. A point opens its chapter."),
            Lines(x, share_axis(_("Share of characters"), [0, 1]), series, width=WIDE),
        )

    def _side_by_side(self, number: int, label: str) -> Chart:
        works = [work for work in self._profile.works if work.judged][:_COMPARED_WORKS]
        dots = [
            Dot(work.work, work.shares[label], work.intervals[label], percent(work.shares[label], 1))
            for work in works
        ]
        return Chart(
            f"works-{number}",
            _("Works side by side: %(label)s") % {"label": label},
            _("Lines are 95 percent intervals."),
            Dots(share_axis(_("Share of characters"), [0, 1]), dots, _("Work"), label[:8]),
        )
