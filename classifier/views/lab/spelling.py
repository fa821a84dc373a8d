from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from classifier.common.errors import InputError
from classifier.common.messages import LabMessage
from classifier.engine.lab.spelling import SMOOTHING, Speller
from classifier.forms.lab.texts import LabTextForm
from classifier.models import LabModel
from classifier.requests import access
from classifier.responses.forms import errors_in, posted
from classifier.responses.htmx import page_or_result
from classifier.services.lab import lab_files, lab_models

# Model-written.
EXAMPLES = "thr", "Tomorow we will definately vissit thr libary, becuase my freind has a fotograf of it."
_MAX_TEXT_LENGTH = 20_000
_MAX_UNKNOWN = 300


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    own_models = access.every(request, LabModel).filter(kind=LabModel.Kind.WORD_COUNTS)
    form = LabTextForm(
        posted(request),
        built_in={"": _("English")},
        own=own_models,
        longest=_MAX_TEXT_LENGTH,
        initial=request.GET.dict(),
    )
    form.fields["text"].widget.attrs["lang"] = "en"
    context: dict[str, Any] = {"form": form, "examples": EXAMPLES, "own": own_models}
    if form.is_valid():
        with errors_in(form):
            lab_model = form.own_model()
            speller = lab_models.speller_of(lab_model) if lab_model else lab_files.built_in_speller()
            context |= _corrections(speller, form.cleaned_data["text"])
    return page_or_result(request, "lab/spelling", context)


def _corrections(speller: Speller, text: str) -> dict[str, Any]:
    if len({text[start:end] for start, end in speller.unknown_words(text)}) > _MAX_UNKNOWN:
        raise InputError(LabMessage.TOO_MANY_UNKNOWN_WORDS, limit=_MAX_UNKNOWN)
    tokens = speller.correct(text)
    return {
        "tokens": tokens,
        "unknown": {token.typed: token for token in tokens if token.candidates is not None}.values(),
        "denominator": speller.total + SMOOTHING * len(speller.counts),
    }
