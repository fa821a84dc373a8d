"""The Document page, with a text on it."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse

from classifier.engine.documents.pieces import classify_document
from classifier.forms.classify.documents import DocumentForm
from classifier.presenters.classify.document_map import PART_CHARACTERS, DocumentMap
from classifier.responses.forms import errors_in
from classifier.responses.model_choice import chosen_model, render_with_model


def document_result(request: HttpRequest, form: DocumentForm, **context: Any) -> HttpResponse:
    """Classify the form's text, and render the Document page or its result."""
    chosen = chosen_model(request)
    if form.is_valid():
        with errors_in(form):
            text = form.whole_text()
            document = classify_document(chosen.model, text, **form.splitting())
            context["map"] = DocumentMap(document, form.cleaned_data["piece"] or 0)
            context.setdefault("name", form.title())
            if len(text) <= PART_CHARACTERS:
                context["carried"] = json.dumps(text, ensure_ascii=False)
                context["headings"] = json.dumps(form.headings(text), ensure_ascii=False)
    return render_with_model(request, "documents", chosen, {"form": form, **context})


def document_page(request: HttpRequest, text: str, *, name: str) -> HttpResponse:
    """Render the Document page for a text that comes from elsewhere, such as a chapter."""
    form = DocumentForm({"text": text, "unit": "sentence", "neighbours": "on"})
    return document_result(request, form, name=name)
