"""A study of style as charts, tables and plain words."""

from collections.abc import Callable

from django.utils.translation import gettext as _

from classifier.engine.study.passages import ordered_works
from classifier.engine.study.style import MIN_TOKENS, Style
from classifier.presenters.study import style_splits
from classifier.presenters.study.chapter_numbers import ChapterNumbers
from classifier.presenters.study.exhibit import ChapterAddress, Exhibit
from classifier.presenters.study.group_chart import some_names
from classifier.presenters.study.keyness_exhibit import unit_name
from classifier.presenters.study.style_likeness import ChapterLikeness
from classifier.services.study.styles import StyleParams

_MAX_LEAVES = 400


def style_exhibit(
    style: Style,
    params: StyleParams,
    *,
    word_list: str,
    release: str,
    address: ChapterAddress,
    search: Callable[[str], str],
) -> Exhibit:
    numbers = ChapterNumbers(chapter for chapter in [*style.chapters, *style.left_out] if chapter.is_ordered)
    likeness = ChapterLikeness(style, params.delta, numbers, address)
    caution = _(
        "These figures show where wording differs, and not why. Topic, plot, speakers and editors "
        "all move style, so a split or a cluster is no proof of a second author."
    )
    exhibit = Exhibit(
        method=_method(_features_in_words(style, params, word_list), likeness.delta_name, release),
        findings=[*style_splits.split_findings(style, numbers), caution],
        notices=_notices(style, numbers),
    )
    if any(not work.is_control for work in style.works):
        exhibit.parts += [
            style_splits.split_chart(style, numbers),
            style_splits.strongest_splits_table(style, numbers),
            style_splits.every_split_table(style, numbers),
        ]
    exhibit.parts.append(likeness.map_chart())
    if len(style.chapters) <= _MAX_LEAVES:
        exhibit.parts.append(likeness.tree_chart())
    else:
        notice = _("A tree is drawn for at most %(limit)s chapters. Choose one work.")
        exhibit.notices.append(notice % {"limit": _MAX_LEAVES})
    exhibit.parts += [
        likeness.groups_table(),
        likeness.chapters_table(),
        likeness.features_table(search),
        likeness.matrix_table(),
    ]
    return exhibit


def _features_in_words(style: Style, params: StyleParams, word_list: str) -> str:
    count = len(style.features)
    if word_list:
        return _("%(count)s entries of the list “%(list)s”") % {"count": count, "list": word_list}
    return _("the %(count)s commonest %(unit)s") % {"count": count, "unit": unit_name(params.unit)}


def _method(features: str, delta: str, release: str) -> str:
    return _(
        "Style was measured with Wenbai %(release)s on %(features)s, with both scripts folded together "
        "and without headings or front matter. Each chapter's rates were turned into z-scores. The tree "
        "joins chapters by %(delta)s (Burrows 2002; Evert et al. 2017) with average linkage, and the "
        "map shows the first two principal components. A split after k of n chapters has the strength "
        "k(n − k)/n times the mean squared difference of the two sides' z-scores, computed within each "
        "work. The strongest that leaves a tenth of the chapters on either side is reported, with the "
        "95th percentile of that figure over 199 random orders of the chapters."
    ) % {"release": release, "features": features, "delta": delta}


def _notices(style: Style, numbers: ChapterNumbers) -> list[str]:
    notices = []
    if numbers.renumbered_works:
        text = _(
            "The chapters of %(works)s have the book's own numbers here. A comparison of two groups counts "
            "them from 1 instead."
        )
        notices.append(text % {"works": some_names(numbers.renumbered_works)})
    if style.left_out:
        text = _("Chapters that are left out for having under %(size)s characters or words: %(count)s.")
        notices.append(text % {"size": MIN_TOKENS, "count": len(style.left_out)})
    if {chapter.work for chapter in style.chapters} - ordered_works(style.chapters):
        notices.append(_("Rows without chapter numbers have no order, so no split is sought among them."))
    if len(style.works) == 1 and not style.works[0].is_control:
        notices.append(
            _(
                "There is no other work to serve as a control. "
                "Add a book by one author, of like length and kind."
            )
        )
    return notices
