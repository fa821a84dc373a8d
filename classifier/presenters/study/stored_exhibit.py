"""A project's study as an exhibit, with links into the project."""

from collections.abc import Callable

from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from classifier.common.messages import Message
from classifier.engine.study.grouped_profile import GroupedProfile
from classifier.engine.study.passages import MAX_CHAPTERS, MAX_WORKS, OTHERS
from classifier.engine.study.tokens import Unit
from classifier.engine.text.normalise import Kind, character_tables
from classifier.models import Study
from classifier.presenters.study.exhibit import ChapterAddress, Exhibit
from classifier.presenters.study.keyness_exhibit import Search, keyness_exhibit
from classifier.presenters.study.profile_by_column import GroupedExhibit
from classifier.presenters.study.profile_exhibit import ProfileExhibit
from classifier.presenters.study.style_exhibit import style_exhibit
from classifier.services.study import studies
from classifier.services.study.styles import StyleParams


def chapter_address(project_id: int, model: str = "") -> ChapterAddress:
    start = reverse("chapter", args=[project_id, 0]).removesuffix("0/")
    query = f"?{urlencode({'model': model})}" if model else ""
    return lambda key: f"{start}{key}/{query}#result"


def concordance_address(project_id: int, **fields: str | int) -> Callable[[str], str]:
    """Return a function from a word to the address of its hits, with these fields of the form filled in."""
    start = reverse("concordance", args=[project_id])
    return lambda word: f"{start}?{urlencode({'q': word, **fields})}"


def _feature_search(project_id: int, params: StyleParams) -> Callable[[str], str]:
    fields: dict[str, str | int] = {}
    if params.work:
        fields["work"] = params.work
    if len(params.corpus_ids) == 1:
        fields["corpus"] = params.corpus_ids[0]
    if params.unit == "words" and not params.word_list:
        fields["mode"] = "word"
    return concordance_address(project_id, **fields)


def _compared_word_search(study: Study, unit: Unit) -> Search:
    def address(word: str, side: str) -> str:
        is_character = unit == "characters" and character_tables().kinds[ord(word[0])] == Kind.HAN
        mode = "either" if is_character else "word"
        return concordance_address(study.project_id, mode=mode, study=study.pk, side=side)(word)

    return address


def cut_notice() -> str:
    return _(
        "Only %(chapters)s chapters and %(works)s works are listed one by one. The rest are together, as "
        "“%(others)s”."
    ) % {
        "chapters": f"{MAX_CHAPTERS:,}",
        "works": MAX_WORKS,
        "others": OTHERS,
    }


def exhibit_of(study: Study) -> Exhibit:
    params = studies.params_of(study)
    result = studies.result_of(study)
    tool = Message.from_json(study.tool).render(_) if study.tool else ""
    if isinstance(result, GroupedProfile):
        exhibit = _grouped(study, result).exhibit(tool, study.wenbai)
    elif study.kind == Study.Kind.PROFILE:
        address = chapter_address(study.project_id, params.model)
        exhibit = ProfileExhibit(result, address).exhibit(tool, study.wenbai)
    elif study.kind == Study.Kind.STYLE:
        address = chapter_address(study.project_id)
        search = _feature_search(study.project_id, params)
        exhibit = style_exhibit(
            result, params, word_list=tool, release=study.wenbai, address=address, search=search
        )
    else:
        exhibit = keyness_exhibit(result, params, study.wenbai, _compared_word_search(study, params.unit))
    if studies.is_outdated(study):
        exhibit.notices.insert(
            0, _("The rows have changed since. These figures are of the rows as they were.")
        )
    if study.is_cut:
        exhibit.notices.append(cut_notice())
    return exhibit


def group_exhibit_of(study: Study, number: int) -> Exhibit | None:
    """Return the documents of one group of a profile by columns, or None if it has no such group."""
    result = studies.result_of(study)
    if not isinstance(result, GroupedProfile):
        return None
    model = Message.from_json(study.tool).render(_)
    return _grouped(study, result).group_exhibit(number, model, study.wenbai)


def _grouped(study: Study, result: GroupedProfile) -> GroupedExhibit:
    documents = reverse("study_document", args=[study.project_id, 0]).removesuffix("0/")
    query = urlencode({"model": studies.params_of(study).model})
    return GroupedExhibit(
        result,
        group_address=lambda number: reverse("study_group", args=[study.pk, number]),
        document_address=lambda key: f"{documents}{key}/?{query}#result",
    )
