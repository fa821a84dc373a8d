"""A register profile as findings and tables, with its charts."""

from django.utils.translation import gettext as _

from classifier.engine.study.profile import UNITS, ChapterProfile, Profile, WorkProfile
from classifier.presenters.charts.chart import Chart
from classifier.presenters.numbers import percent
from classifier.presenters.study.chapter_numbers import ChapterNumbers
from classifier.presenters.study.exhibit import (
    ChapterAddress,
    Column,
    Exhibit,
    ExhibitTable,
    chapter_name,
)
from classifier.presenters.study.group_chart import some_names
from classifier.presenters.study.profile_charts import (
    charts_along,
    degrees_side_by_side,
    shares_side_by_side,
    voice_names,
)
from classifier.presenters.study.profile_columns import (
    FigureColumns,
    column_names,
    degree_method,
    in_percent,
    in_points,
)

_CHARTED_WORKS = 8


class ProfileExhibit:
    def __init__(self, profile: Profile, address: ChapterAddress) -> None:
        self._profile = profile
        self._address = address
        self._figures = FigureColumns(profile.labels, profile.works)
        self._charted = self._figures.charted
        # A position that differs from the heading's number is only for the downloads.
        self._shows_positions = not ChapterNumbers(profile.chapters).renumbered_works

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
        if self._figures.has_degree:
            method += f" {degree_method()}"
        profile = self._profile
        tables = [
            self._works(),
            self._voices(),
            self._units(),
            self._chapters("chapters", _("Chapters"), profile.chapters),
            self._voices_by_chapter(),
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
        unordered = [work.work for work in works if work.chapters > 1 and not work.is_ordered]
        if unordered:
            text = _(
                "The rows of %(works)s have no chapter numbers, so nothing is drawn along them. Group the "
                "profile by a column, such as the year."
            )
            notices.append(text % {"works": some_names(unordered)})
        return notices

    def _charts(self) -> list[Chart]:
        works = self._profile.works
        charts = []
        for number, work in enumerate(works[:_CHARTED_WORKS], 1):
            if work.chapters > 1 and work.judged and work.is_ordered:
                charts += charts_along(number, work, self._profile, self._charted, self._address)
        judged = [work for work in works if work.judged]
        if len(judged) > 1:
            charts += [
                shares_side_by_side(number, label, judged) for number, label in enumerate(self._charted, 1)
            ]
        if sum(work.degree is not None for work in works) > 1:
            charts.append(degrees_side_by_side(works))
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
        finding = _(
            "%(work)s is %(share)s %(label)s (%(low)s to %(high)s). "
            "Cut into sentences or clauses, and judged with or without neighbours, it is from %(least)s to "
            "%(most)s, so compare only shares that were measured alike."
        ) % {"work": work.work, "label": label, **values}
        if work.degree is None or work.degree_interval is None:
            return finding
        low, high = work.degree_interval
        points = {"degree": in_points(work.degree), "low": in_points(low), "high": in_points(high)}
        degree = _("Its degree of 文言 is %(degree)s (%(low)s to %(high)s).") % points
        return f"{finding} {degree}"

    def _works(self) -> ExhibitTable:
        return ExhibitTable(
            "works",
            _("Works"),
            _("Low and high are the ends of the 95 percent interval."),
            [Column(_("Work")), Column(_("Chapters"), ","), *self._figures.headings()],
            lambda: ([work.work, work.chapters, *self._figures.cells(work)] for work in self._profile.works),
        )

    def _chapters(self, name: str, title: str, chapters: list[ChapterProfile]) -> ExhibitTable:
        kept = column_names(chapter.columns for chapter in chapters)
        return ExhibitTable(
            name,
            title,
            _("A heading opens its text, coloured.")
            if name == "chapters"
            else _("These count for no work's share."),
            [
                Column(_("Number"), ",", is_shown=name == "chapters" and self._shows_positions),
                Column(_("Heading")),
                Column(_("Work"), is_shown=len(self._profile.works) > 1),
                *self._figures.headings(),
                *(Column(column, is_shown=False) for column in kept),
            ],
            lambda: (
                [
                    chapter.number,
                    chapter_name(chapter),
                    chapter.work,
                    *self._figures.cells(chapter),
                    *map(chapter.columns.get, kept),
                ]
                for chapter in chapters
            ),
            [self._address(chapter.key) for chapter in chapters],
        )

    def _voices_by_chapter(self) -> ExhibitTable:
        chapters = self._profile.chapters
        labels = self._profile.labels
        kept = column_names(chapter.columns for chapter in chapters)
        columns = [
            Column(_("Number"), ",", is_shown=self._shows_positions),
            Column(_("Heading")),
            Column(_("Work"), is_shown=len(self._profile.works) > 1),
        ]
        for name in voice_names().values():
            columns.append(Column(_("%(voice)s, characters") % {"voice": name}, ","))
            columns += [Column(f"{name} · {label} (%)", ".1f", label in self._charted) for label in labels]
        columns += [Column(column, is_shown=False) for column in kept]

        def row(chapter: ChapterProfile) -> list[str | float | None]:
            cells: list[str | float | None] = [chapter.number, chapter_name(chapter), chapter.work]
            for voice in voice_names():
                measured = chapter.by_voice[voice]
                cells += [measured.characters, *(in_percent(measured.shares.get(label)) for label in labels)]
            return [*cells, *map(chapter.columns.get, kept)]

        return ExhibitTable(
            "chapter-voices",
            _("Narration, speech and verse, by chapter"),
            _("Each share is of that part of the chapter alone."),
            columns,
            lambda: map(row, chapters),
            [self._address(chapter.key) for chapter in chapters],
        )

    def _voices(self) -> ExhibitTable:
        names = voice_names()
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
                    *(in_percent(measured.shares.get(label)) for label in labels),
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
                [work.work, label, *(in_percent(work.by_unit[unit].get(label)) for unit in UNITS)]
                for work in self._profile.works
                for label in self._charted
            ),
        )
