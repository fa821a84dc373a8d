"""Two groups compared, as tables and a chart."""

from collections.abc import Callable

from django.utils.translation import gettext as _

from classifier.engine.study.keyness import KEPT, MIN_COUNT, STRETCH, GroupSize, Keyness, KeyWord
from classifier.presenters.charts.axes import number_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.dots import Dot, Dots
from classifier.presenters.study.exhibit import Column, Exhibit, Table
from classifier.services.study.params import Group, StudyParams

_SHOWN, _CHARTED = 40, 10


def group_name(group: Group) -> str:
    span = _("chapter %(first)s onwards") % {"first": group.first} if group.first else ""
    if group.last:
        span = _("chapters %(span)s") % {"span": f"{group.first or 1}–{group.last}"}
    parts = [
        group.work,
        span,
        _("label “%(label)s”") % {"label": group.label} if group.label else "",
        f"{group.column} = {group.value}" if group.column else "",
    ]
    return " · ".join(filter(None, parts)) or _("all the other rows")


def keyness_exhibit(
    found: Keyness, params: StudyParams, release: str, search: Callable[[str], str]
) -> Exhibit:
    names = dict(zip("ab", map(group_name, params.groups), strict=True))
    method = _(
        "Group A (%(a)s) was compared with group B (%(b)s) in Wenbai %(release)s, by %(unit)s, with both "
        "scripts folded together and without front matter. For each that occurs %(least)s times or more, we "
        "give its rate per 10,000 tokens, log-likelihood (Rayson and Garside 2000), log ratio (Hardie 2014, "
        "with 0.5 for a count of 0), and the number of parts that have it. They are ranked by Welch's t on "
        "the parts' rates (Lijffijt et al. 2016), weighted by length, so that one which crowds into a few "
        "parts does not lead."
    ) % {**names, "release": release, "unit": unit_name(params.unit), "least": MIN_COUNT}
    findings = [_group_finding(*each) for each in zip("AB", names.values(), found.groups, strict=True)]
    sides = [[word for word in found.words if sign * word.log_ratio > 0] for sign in (1, -1)]
    tables = [_table(letter, words, found, search) for letter, words in zip("AB", sides, strict=True)]
    notices = []
    if found.words and found.words[0].t is None:
        notices.append(
            _("A group is too short to have parts, so the words are ranked by log-likelihood alone.")
        )
    charted = [*sides[0][:_CHARTED], *sides[1][:_CHARTED][::-1]]
    return Exhibit(method, findings, notices, [*([_chart(charted)] if charted else []), *tables])


def unit_name(unit: str) -> str:
    return _("characters") if unit == "characters" else _("words (cut by jieba)")


def _group_finding(letter: str, name: str, size: GroupSize) -> str:
    values = {
        "letter": letter,
        "name": name,
        "tokens": f"{size.tokens:,}",
        "parts": f"{size.parts:,}",
        "size": f"{STRETCH:,}",
    }
    if size.by_chapter:
        return (
            _(
                "Group %(letter)s is %(name)s. It has %(tokens)s tokens, and its parts are its %(parts)s "
                "chapters."
            )
            % values
        )
    return (
        _(
            "Group %(letter)s is %(name)s. It has %(tokens)s tokens, in %(parts)s parts of about %(size)s "
            "characters."
        )
        % values
    )


def _table(letter: str, words: list[KeyWord], found: Keyness, search: Callable[[str], str]) -> Table:
    columns = [
        Column(_("Word")),
        *(Column(_("Count in %(group)s") % {"group": each}, ",", False) for each in "AB"),
        *(Column(_("Per 10,000 in %(group)s") % {"group": each}, ",.1f") for each in "AB"),
        *(
            Column(_("Parts of %(group)s (of %(parts)s)") % {"group": each, "parts": size.parts}, ",")
            for each, size in zip("AB", found.groups, strict=True)
        ),
        Column(_("Log ratio"), "+.2f"),
        Column(_("Log-likelihood"), ",.1f"),
        Column("t", "+.1f"),
    ]
    return Table(
        f"group-{letter.lower()}",
        _("Commoner in %(group)s") % {"group": letter},
        _(
            "A log ratio of +1 means twice as common in A. t is large where the difference holds across the "
            "parts. The downloads have the %(count)s strongest by t and by log-likelihood."
        )
        % {"count": KEPT},
        columns,
        lambda: ([w.word, *w.counts, *w.rates, *w.spread, w.log_ratio, w.log_likelihood, w.t] for w in words),
        [search(each.word) for each in words[:_SHOWN]],
        _SHOWN,
    )


def _chart(words: list[KeyWord]) -> Chart:
    dots = [
        Dot(
            w.word,
            w.log_ratio,
            (min(w.log_ratio, 0), max(w.log_ratio, 0)),
            f"{w.rates[0]:,.1f} : {w.rates[1]:,.1f}",
        )
        for w in words
    ]
    x = number_axis(_("Log ratio"), [0, *(each.log_ratio for each in words)])
    hint = _("To the right is commoner in A, and to the left in B. The figures are rates per 10,000.")
    return Chart("log-ratios", _("The steadiest differences"), hint, Dots(x, dots, _("Word"), "A : B"))
