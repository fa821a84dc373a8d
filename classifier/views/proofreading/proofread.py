"""Proofreading with no account. The server stores nothing."""

from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from classifier.common.errors import InputError
from classifier.common.messages import Message
from classifier.engine.proofreading.lexicon import MAX_WORD_LENGTH
from classifier.engine.proofreading.reading import renderings_of
from classifier.formats.compositions import open_class
from classifier.forms.proofreading import ProofreadForm
from classifier.presenters.proofreading.class_table import ClassTable, in_table_order, neighbours
from classifier.presenters.proofreading.marked_text import MarkedText
from classifier.requests import access
from classifier.responses.forms import errors_in, posted
from classifier.responses.hand_back import handed_back
from classifier.responses.htmx import page_or_result
from classifier.responses.refusals import refusal
from classifier.services.proofreading import unsaved
from classifier.workflows.marking.built_in_proofreader import built_in_proofreader
from classifier.workflows.marking.hand_back import HandBack
from classifier.workflows.marking.marked_compositions import CHARACTERS_PER_SECOND, MarkedComposition

# The second is by 陶渊明, and in the public domain. The first is model-written.
EXAMPLES = [
    (
        gettext_lazy("A pupil's composition"),
        "游西山记\n是日天朗气清，余与哥哥登西山。山路非常险，余觉得力不能支，兄曰：“行百里者半九十。”"
        "遂复前行。及至山顶，风景真的很好看，余甚高兴，因为文以记之。",
    ),
    (
        gettext_lazy("A classic to read"),
        "林尽水源，便得一山，山有小口，仿佛若有光。便舍船，从口入。初极狭，才通人。复行数十步，豁然开朗。",
    ),
]


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    form = ProofreadForm(posted(request), request.FILES or None)
    context: dict[str, Any] = {"form": form, "examples": EXAMPLES, "can_note": True}
    if form.is_valid():
        if form.cleaned_data["uploads"]:  # An example that was tried first is no pupil of the class.
            form.cleaned_data["carried"].remove_examples([text for _title, text in EXAMPLES])
        with errors_in(form):  # The class is still shown when a late file is refused.
            form.update_class(access.limits(request))
        context |= _result(request, form)
    if form.is_bound and "carried" in form.cleaned_data:  # Even a refusal keeps the notes.
        context["carried"] = msgspec.json.encode(form.cleaned_data["carried"]).decode()
    return page_or_result(request, "proofreading", context)


def _result(request: HttpRequest, form: ProofreadForm) -> dict[str, Any]:
    """Return the context of the class's table, or of the one composition that is open."""
    opened = form.entry_to_show()
    the_class: unsaved.UnsavedClass = form.cleaned_data["carried"]
    if not the_class.entries:
        return {}
    compositions = _marked(request, form, opened)
    sort = request.POST.get("sort") or request.POST.get("sorted", "")
    result: dict[str, Any] = {"is_one_of_many": len(the_class.entries) > 1, "sort": sort}
    if not opened or len(the_class.entries) == 1:
        result["log"] = {"remarks": the_class.all_notices}
    if not opened:
        table = ClassTable(compositions, sort)
        return result | {"table": table, "order": table.keys}
    order = in_table_order([entry.key for entry in the_class.entries], form.cleaned_data["order"])
    result |= {
        "text": MarkedText(compositions[0]),
        "order": order,
        "is_editable": the_class.is_editable(opened),
    }
    return result | neighbours(order, opened.key)


def _marked(
    request: HttpRequest, form: ProofreadForm, opened: unsaved.Entry | None
) -> list[MarkedComposition]:
    """Proofread the composition that is open, or else the whole class."""
    entries = [opened] if opened else form.cleaned_data["carried"].entries
    characters = sum(len(entry.composition.text) for entry in entries)
    access.expect_cost(request, characters / CHARACTERS_PER_SECOND)
    return unsaved.marked(entries, **form.settings())


@require_POST
def download(request: HttpRequest, format_name: str) -> HttpResponseBase:
    form = ProofreadForm(request.POST, request.FILES)
    limits = access.limits(request)
    if not form.is_valid():
        first_field_errors = next(iter(form.errors.values()))
        return refusal(request, 400, str(first_field_errors[0]))
    try:
        form.update_class(limits)
        sources = form.original_sources()
    except InputError as error:
        return refusal(request, 400, error.message.render(_))
    marked = _marked(request, form, form.entry_to_show())
    notices = list(map(Message.from_json, form.cleaned_data["carried"].all_notices))
    with open_class(sources, limits) as files:
        hand_back = HandBack(marked, notices, lambda: files, _, limits)
        return handed_back(request, hand_back, format_name, name=_("Compositions"))


@require_safe
def renderings(request: HttpRequest) -> HttpResponse:
    """Show how translators rendered a word, and each of its characters."""
    word = request.GET.get("word", "").strip()[: 2 * MAX_WORD_LENGTH]
    lexicon = built_in_proofreader().lexicon
    entries = [renderings_of(part, lexicon) for part in dict.fromkeys([word, *word]) if part]
    return page_or_result(request, "proofreading/renderings", {"word": word, "found": entries})
