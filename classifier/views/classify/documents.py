"""A long text, sentence by sentence. Nothing is stored: a download or another part sends the text again."""

from collections.abc import Iterator, Sequence

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST

from classifier.common.errors import InputError
from classifier.engine.documents.pieces import Document, classify_document, piece_rule
from classifier.formats.types.csv_writer import csv_chunks
from classifier.forms.classify.classify import ClassifyForm
from classifier.forms.classify.documents import CarriedDocumentForm, DocumentForm
from classifier.presenters.classify.evidence import Evidence
from classifier.responses.documents import document_result
from classifier.responses.downloads import attachment, file_name
from classifier.responses.forms import posted
from classifier.responses.model_choice import chosen_model
from classifier.responses.refusals import refusal

# The classical lines are in the public domain. The rest is model-written.
EXAMPLES = [
    (
        gettext_lazy("An annotated classic"),
        "sentence",
        "晋太元中，武陵人捕鱼为业。缘溪行，忘路之远近。\n"
        "东晋太元年间，武陵有个人靠打鱼过日子。他顺着小溪划船，忘了自己走了多远。\n"
        "忽逢桃花林，夹岸数百步，中无杂树，芳草鲜美，落英缤纷。\n"
        "忽然遇到一片桃花林，沿着两岸有好几百步，中间没有别的树，地上的草又嫩又好看。",
    ),
    (
        gettext_lazy("An essay that quotes"),
        "sentence",
        "孔子说“学而时习之，不亦说乎”，这句话我们从小就会背了。可是直到自己当了老师，我才明白它的意思。",
    ),
]


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    return document_result(request, DocumentForm(posted(request), request.FILES or None), examples=EXAMPLES)


@require_POST
def evidence(request: HttpRequest) -> HttpResponse:
    model = chosen_model(request).model
    form = ClassifyForm(request.POST, model=model)
    if not form.is_valid():
        return refusal(request, 400, _("The request could not be read."))
    explained = Evidence(model, form.whole_text(), prior=None, rule=piece_rule(model))
    return render(request, "documents/evidence.html", {"evidence": explained})


@require_POST
def download(request: HttpRequest) -> HttpResponseBase:
    model = chosen_model(request).model
    form_class = CarriedDocumentForm if "name" in request.POST else DocumentForm
    form = form_class(request.POST, request.FILES)
    if not form.is_valid() and form.non_field_errors():
        return refusal(request, 400, str(form.non_field_errors()[0]))
    if form.errors or (form.cleaned_data["column"] or 0) >= len(model.labels):
        return refusal(request, 400, _("The request could not be read."))
    try:
        text = form.whole_text()
        document = classify_document(model, text, **form.splitting())
    except InputError as error:
        return refusal(request, 400, error.message.render(_))
    stem = form.title().rsplit(".", 1)[0]
    column = form.cleaned_data["column"]
    if column is None:
        return attachment(file_name(stem, "csv"), lambda out: out.writelines(csv_chunks(_spans(document))))
    content = document.text_of(column, set(form.headings(text))).encode("utf-8-sig", "replace")
    return attachment(file_name(f"{stem} {model.labels[column]}", "txt"), lambda out: out.write(content))


def _spans(document: Document) -> Iterator[Sequence[object]]:
    yield "start", "end", "paragraph", "label", "probability", "decided", "text"
    for paragraph, span in zip(document.paragraphs.tolist(), document.verdicts(), strict=True):
        probability = round(span.probabilities[span.label], 6) if span.label else None
        yield span.start, span.end, paragraph + 1, span.label, probability, span.decided, span.text
