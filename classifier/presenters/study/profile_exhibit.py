"""A register profile as charts and tables."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from classifier.engine.study.profile import UNITS, ChapterProfile, Measured, Profile, WorkProfile
from classifier.presenters.charts.axes import number_axis, share_axis
from classifier.presenters.charts.canvas import WIDE, ChartLink
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.dots import Dot, Dots
from classifier.presenters.charts.lines import Lines, Series
from classifier.presenters.numbers import percent
from classifier.presenters.study.exhibit import ChapterAddress, Column, Exhibit, Table, chapter_name
from classifier.presenters.tones import tone

_CHARTED_CLASSES, _CHARTED_WORKS, _COMPARED_WORKS = 4, 8, 40


def _in_percent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 2)


class ProfileExhibit:
    def __init__(self, profile: Profile, address: ChapterAddress) -> None:
        self._profile, self._address = profile, address
        sizes = {
            label: sum(w.judged * w.shares.get(label, 0) for w in profile.works) for label in profile.labels
        }
        largest = sorted(sizes, key=lambda label: -sizes[label])[:_CHARTED_CLASSES]
        # Of two classes, one's share says it all.
        self._charted = profile.labels[:1] if len(sizes) == 2 else [each for each in sizes if each in largest]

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
        profile, works = self._profile, self._profile.works
        notices = [
            _("No sentence of %(work)s favours any class. Is this the right model, and the right encoding?")
            % {"work": each.work}
            for each in works[:_CHARTED_WORKS]
            if not each.judged
        ]
        if unmarked := [each.work for each in works if each.judged and not each.has_quotation_marks]:
            text = _(
                "There are no quotation marks to go by in %(works)s, so speech counts as narration there."
            )
            notices.append(
                text
                % {"works": "、".join(unmarked[:_CHARTED_WORKS]) + "…" * (len(unmarked) > _CHARTED_WORKS)}
            )
        charts = [
            self._along(n, each)
            for n, each in enumerate(works[:_CHARTED_WORKS], 1)
            if each.chapters > 1 and each.judged
        ]
        if sum(bool(each.judged) for each in works) > 1:
            charts += [self._side_by_side(n, label) for n, label in enumerate(self._charted, 1)]
        tables = [self._voices(), self._units(), self._chapters("chapters", _("Chapters"), profile.chapters)]
        if profile.front_matter:
            tables.append(self._chapters("front-matter", _("Front and back matter"), profile.front_matter))
        findings = [self._finding(each) for each in works[:_CHARTED_WORKS] if each.judged]
        return Exhibit(method, findings, notices, [*charts, self._works(), *tables])

    def _finding(self, work: WorkProfile) -> str:
        label = max(self._charted, key=work.shares.__getitem__)
        by_unit = [each[label] for each in work.by_unit.values() if each]
        figures = work.shares[label], *work.intervals[label], min(by_unit), max(by_unit)
        values = dict(
            zip(
                ("share", "low", "high", "least", "most"), (percent(each, 1) for each in figures), strict=True
            )
        )
        return _(
            "%(work)s is %(share)s %(label)s (%(low)s to %(high)s). "
            "With other units it is from %(least)s to %(most)s, so compare only like with like."
        ) % {"work": work.work, "label": label, **values}

    def _share_columns(self) -> Iterator[Column]:
        for label in self._profile.labels:
            is_charted = label in self._charted
            yield Column(f"{label} (%)", ".1f", is_charted or len(self._profile.labels) == 2)
            yield Column(
                _("%(label)s, low") % {"label": label}, ".1f", is_charted and len(self._charted) == 1
            )
            yield Column(
                _("%(label)s, high") % {"label": label}, ".1f", is_charted and len(self._charted) == 1
            )

    def _shares(self, measured: Measured) -> list[Any]:
        triples = (
            (measured.shares.get(each), *measured.intervals.get(each, (None, None)))
            for each in self._profile.labels
        )
        return [_in_percent(share) for triple in triples for share in triple]

    def _works(self) -> Table:
        sizes = (
            Column(_("Chapters"), ","),
            Column(_("Characters written"), ","),
            Column(_("Of those, judged"), ",", False),
        )
        return Table(
            "works",
            _("Works"),
            _("Low and high are the ends of the 95 percent interval."),
            [Column(_("Work")), *sizes, *self._share_columns()],
            lambda: (
                [w.work, w.chapters, w.characters, w.judged, *self._shares(w)] for w in self._profile.works
            ),
        )

    def _chapters(self, name: str, title: str, chapters: list[ChapterProfile]) -> Table:
        names = Column(_("Number"), ",", name == "chapters"), Column(_("Heading"))
        sizes = Column(_("Characters written"), ","), Column(_("Of those, judged"), ",", False)
        return Table(
            name,
            title,
            _("A heading opens its text, coloured.")
            if name == "chapters"
            else _("These count for no work's share."),
            [*names, Column(_("Work"), "", len(self._profile.works) > 1), *sizes, *self._share_columns()],
            lambda: (
                [c.number, chapter_name(c), c.work, c.characters, c.judged, *self._shares(c)]
                for c in chapters
            ),
            [self._address(each.key) for each in chapters],
        )

    def _voices(self) -> Table:
        names, labels = (
            {"narration": _("Narration"), "speech": _("Quoted speech"), "verse": _("Verse")},
            self._profile.labels,
        )
        return Table(
            "voices",
            _("Narration, speech and verse"),
            _("Verse is found by its metre, so some irregular 词 and 曲 count as narration."),
            [
                *(Column(_("Work")), Column(_("Part")), Column(_("Characters written"), ",")),
                *(Column(f"{label} (%)", ".1f", label in self._charted) for label in labels),
            ],
            lambda: (
                [
                    work.work,
                    names[voice],
                    own.characters,
                    *(_in_percent(own.shares.get(label)) for label in labels),
                ]
                for work in self._profile.works
                for voice, own in work.by_voice.items()
            ),
        )

    def _units(self) -> Table:
        names = (
            _("Sentences, with neighbours"),
            _("Sentences alone"),
            _("Clauses, with neighbours"),
            _("Clauses alone"),
        )
        return Table(
            "units",
            _("How the unit moves the share"),
            _(
                "In percent. The first is the definition. A short piece says little alone, so shares then "
                "drift together."
            ),
            [Column(_("Work")), Column(_("Class")), *(Column(name, ".1f") for name in names)],
            lambda: (
                [work.work, label, *(_in_percent(work.by_unit[unit].get(label)) for unit in UNITS)]
                for work in self._profile.works
                for label in self._charted
            ),
        )

    def _along(self, number: int, work: WorkProfile) -> Chart:
        chapters = [each for each in self._profile.chapters if each.work == work.work and each.judged]
        series = [
            Series(
                label,
                [(each.number, each.shares[label]) for each in chapters],
                tone(self._profile.labels.index(label)),
                dots=[2.6] * len(chapters),
                links=[
                    ChartLink(f"{chapter_name(c)} · {percent(c.shares[label], 1)}", self._address(c.key))
                    for c in chapters
                ],
                band=[each.intervals[label] for each in chapters],
            )
            for label in self._charted
        ]
        x = number_axis(
            _("Chapter of %(work)s") % {"work": work.work[:30]},
            [each.number for each in chapters],
            whole=True,
        )
        return Chart(
            f"along-{number}",
            _("Along %(work)s") % {"work": work.work},
            _("The band is the 95 percent interval. A point opens its chapter."),
            Lines(x, share_axis(_("Share of characters"), [0, 1]), series, width=WIDE),
        )

    def _side_by_side(self, number: int, label: str) -> Chart:
        works = [each for each in self._profile.works if each.judged][:_COMPARED_WORKS]
        dots = [Dot(w.work, w.shares[label], w.intervals[label], percent(w.shares[label], 1)) for w in works]
        return Chart(
            f"works-{number}",
            _("Works side by side: %(label)s") % {"label": label},
            _("Lines are 95 percent intervals."),
            Dots(share_axis(_("Share of characters"), [0, 1]), dots, _("Work"), label[:8]),
        )
