"""Two groups compared, as tables and a chart."""

from collections.abc import Callable

from django.utils.translation import gettext as _

from classifier.engine.study.keyness import KEPT, MIN_COUNT, STRETCH, GroupSize, Keyness, KeyWord
from classifier.presenters.charts.axes import number_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.dots import Dot, Dots
from classifier.presenters.study.exhibit import Column, Exhibit, ExhibitTable
from classifier.presenters.study.group_chart import some_names
from classifier.presenters.study.group_names import group_names
from classifier.services.study.comparisons import KeynessParams

_SHOWN = 40
_CHARTED = 10


Search = Callable[[str, str], str]  # from a word and "a" or "b" to the address of its hits in that group


def keyness_exhibit(keyness: Keyness, params: KeynessParams, release: str, search: Search) -> Exhibit:
    names = dict(zip("ab", group_names(params), strict=True))
    method = _(
        "Group A (%(a)s) was compared with group B (%(b)s) in Wenbai %(release)s, by %(unit)s, with both "
        "scripts folded together and without front matter. For each that occurs %(least)s times or more, we "
        "give its rate per 10,000 tokens, log-likelihood (Rayson and Garside 2000), log ratio (Hardie 2014, "
        "with 0.5 for a count of 0), and the number of parts that have it. They are ranked by Welch's t on "
        "the parts' rates (Lijffijt et al. 2016), weighted by length, so that one which crowds into a few "
        "parts does not lead."
    ) % {**names, "release": release, "unit": unit_name(params.unit), "least": MIN_COUNT}
    size_a, size_b = keyness.groups
    findings = [_group_finding("A", names["a"], size_a), _group_finding("B", names["b"], size_b)]
    commoner_in_a = [word for word in keyness.words if word.log_ratio > 0]
    commoner_in_b = [word for word in keyness.words if word.log_ratio < 0]
    notices = []
    if keyness.words and keyness.words[0].t is None:
        notices.append(
            _("A group is too short to have parts, so the words are ranked by log-likelihood alone.")
        )
    for letter, group, size in zip("AB", params.groups, keyness.groups, strict=True):
        if (group.first or group.last) and not group.work and len(size.works) > 1:
            text = _(
                "Group %(letter)s has those chapters of several works: %(works)s. Name a work to narrow it."
            )
            notices.append(text % {"letter": letter, "works": some_names(size.works)})
    if keyness.unmatched:
        notices.append(_("No row has these values: %(values)s.") % {"values": ", ".join(keyness.unmatched)})
    exhibit = Exhibit(method, findings, notices)
    charted = [*commoner_in_a[:_CHARTED], *reversed(commoner_in_b[:_CHARTED])]
    if charted:
        exhibit.parts.append(_chart(charted, names))
    exhibit.parts += [
        _table("A", commoner_in_a, keyness, search),
        _table("B", commoner_in_b, keyness, search),
    ]
    return exhibit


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
        text = _(
            "Group %(letter)s is %(name)s. It has %(tokens)s tokens, and its parts are its "
            "%(parts)s chapters."
        )
    else:
        text = _(
            "Group %(letter)s is %(name)s. It has %(tokens)s tokens, in %(parts)s parts of about %(size)s "
            "characters."
        )
    if size.by_chapter and size.parts == size.rows:
        return text % values
    documents = _("Documents in it: %(count)s.") % {"count": f"{size.rows:,}"}
    return f"{text % values} {documents}"


def _table(letter: str, words: list[KeyWord], keyness: Keyness, search: Search) -> ExhibitTable:
    addresses = {group: [search(word.word, group.lower()) for word in words[:_SHOWN]] for group in "AB"}
    columns = [
        Column(_("Word")),
        *(
            Column(_("Count in %(group)s") % {"group": group}, ",", addresses=addresses[group])
            for group in "AB"
        ),
        *(Column(_("Per 10,000 in %(group)s") % {"group": group}, ",.1f") for group in "AB"),
        *(
            Column(_("Parts of %(group)s (of %(parts)s)") % {"group": group, "parts": size.parts}, ",")
            for group, size in zip("AB", keyness.groups, strict=True)
        ),
        Column(_("Log ratio"), "+.2f"),
        Column(_("Log-likelihood"), ",.1f"),
        Column("t", "+.1f"),
    ]
    return ExhibitTable(
        f"group-{letter.lower()}",
        _("Commoner in %(group)s") % {"group": letter},
        _(
            "A log ratio of +1 means twice as common in A. t is large where the difference holds across the "
            "parts. The downloads have the %(count)s strongest by t and by log-likelihood."
        )
        % {"count": KEPT},
        columns,
        lambda: (
            [word.word, *word.counts, *word.rates, *word.spread, word.log_ratio, word.log_likelihood, word.t]
            for word in words
        ),
        addresses[letter],
        shown=_SHOWN,
    )


def _chart(words: list[KeyWord], names: dict[str, str]) -> Chart:
    dots = [
        Dot(
            word.word,
            word.log_ratio,
            (min(word.log_ratio, 0), max(word.log_ratio, 0)),
            f"{word.rates[0]:,.1f} : {word.rates[1]:,.1f}",
        )
        for word in words
    ]
    x = number_axis(_("Log ratio"), [0, *(word.log_ratio for word in words)])
    hint = _("To the right is commoner in A, and to the left in B. The figures are rates per 10,000.")
    plot = Dots(x, dots, _("Word"), "A : B")
    return Chart(
        "log-ratios", _("The steadiest differences"), hint, plot, note=_("A is %(a)s. B is %(b)s.") % names
    )
