"""A project's study as an exhibit, with links into the project."""

from collections.abc import Callable, Sequence

from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from classifier.common.messages import Message
from classifier.engine.study.passages import MAX_CHAPTERS, MAX_WORKS, OTHERS
from classifier.models import Study
from classifier.presenters.study.exhibit import ChapterAddress, Exhibit
from classifier.presenters.study.keyness_exhibit import keyness_exhibit
from classifier.presenters.study.profile_exhibit import ProfileExhibit
from classifier.presenters.study.style_exhibit import style_exhibit
from classifier.services.study import studies


def chapter_address(project_id: int, model: str = "") -> ChapterAddress:
    start = reverse("chapter", args=[project_id, 0]).removesuffix("0/")
    query = f"?{urlencode({'model': model})}" if model else ""
    return lambda key: f"{start}{key}/{query}#result"


def concordance_address(project_id: int, corpus_ids: Sequence[int] = ()) -> Callable[[str], str]:
    start = reverse("concordance", args=[project_id])
    scope = f"&corpus={corpus_ids[0]}" if len(corpus_ids) == 1 else ""
    return lambda word: f"{start}?{urlencode({'q': word})}{scope}"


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
    search = concordance_address(study.project_id, params.corpus_ids)
    if study.kind == Study.Kind.PROFILE:
        address = chapter_address(study.project_id, params.model)
        exhibit = ProfileExhibit(result, address).exhibit(tool, study.wenbai)
    elif study.kind == Study.Kind.STYLE:
        address = chapter_address(study.project_id)
        exhibit = style_exhibit(
            result, params, word_list=tool, release=study.wenbai, address=address, search=search
        )
    else:
        exhibit = keyness_exhibit(result, params, study.wenbai, search)
    if study.is_cut:
        exhibit.notices.append(cut_notice())
    return exhibit
