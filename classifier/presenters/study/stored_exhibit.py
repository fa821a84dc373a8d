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
from classifier.presenters.study.style_exhibit import StyleExhibit
from classifier.services.study import studies


def chapter_address(project_id: int, model: str = "") -> ChapterAddress:
    start, query = (
        reverse("chapter", args=[project_id, 0]).removesuffix("0/"),
        f"?{urlencode({'model': model})}" * bool(model),
    )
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
    params, result = studies.params_of(study), studies.result_of(study)
    tool = Message.from_json(study.tool).render(_) if study.tool else ""
    search = concordance_address(study.project_id, params.corpus_ids)
    if study.kind == Study.Kind.PROFILE:
        exhibit = ProfileExhibit(result, chapter_address(study.project_id, params.model)).exhibit(
            tool, study.wenbai
        )
    elif study.kind == Study.Kind.STYLE:
        exhibit = StyleExhibit(result, params, chapter_address(study.project_id), search).exhibit(
            tool, study.wenbai
        )
    else:
        exhibit = keyness_exhibit(result, params, study.wenbai, search)
    exhibit.notices += [cut_notice()] * study.is_cut
    return exhibit
