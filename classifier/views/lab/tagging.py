from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from classifier.engine.lab.tagging import Option, Tagger, Tags
from classifier.engine.lab.tokenising import clauses_of, sentences_of
from classifier.engine.text.normalise import normalise
from classifier.engine.text.words import dictionary_tags
from classifier.forms.lab.texts import LabTextForm
from classifier.models import LabModel
from classifier.requests import access
from classifier.responses.forms import posted
from classifier.responses.htmx import page_or_result
from classifier.services.lab import lab_files, lab_models
from classifier.workflows import built_in

# The first is model-written, and the second from the Analects.
EXAMPLES = "我很爱你，你的爱也让我很开心。", "学而时习之，不亦说乎？"
_MAX_TEXT_LENGTH, _SHOWN_OPTIONS = 1_000, 4
_BUILT_IN = {
    "": _("Automatic"),
    lab_files.MODERN: _("白话 treebanks"),
    lab_files.CLASSICAL: _("文言 treebank"),
}
_UNIVERSAL_TAGS = {
    "ADJ": _("adjective"),
    "ADP": _("preposition or postposition"),
    "ADV": _("adverb"),
    "AUX": _("auxiliary"),
    "CCONJ": _("coordinating conjunction"),
    "DET": _("determiner"),
    "INTJ": _("interjection"),
    "NOUN": _("noun"),
    "NUM": _("numeral"),
    "PART": _("particle"),
    "PRON": _("pronoun"),
    "PROPN": _("proper noun"),
    "PUNCT": _("punctuation"),
    "SCONJ": _("subordinating conjunction"),
    "SYM": _("symbol"),
    "VERB": _("verb"),
    "X": _("other"),
}


class Word(NamedTuple):
    text: str
    tags: Tags
    options: list[Option]
    before: str = ""  # the word and its tag
    is_known: bool = True
    dictionary_tag: str = ""


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    own = access.every(request, LabModel).filter(kind=LabModel.Kind.TAGGER)
    form = LabTextForm(
        posted(request), built_in=_BUILT_IN, own=own, longest=_MAX_TEXT_LENGTH, initial=request.GET.dict()
    )
    context: dict[str, Any] = {"form": form, "examples": EXAMPLES, "own": own}
    if form.is_valid():
        text, made, name = form.cleaned_data["text"], form.own_model(), form.cleaned_data["counts"]
        if made or not name:
            (verdict,) = built_in.load(built_in.DEFAULT).classify([text])
            name = lab_files.CLASSICAL if verdict.label == "文言" else lab_files.MODERN
            context["verdict"] = not made and verdict
        tagger = lab_models.tagger_of(made) if made else lab_files.built_in_tagger(name)
        sentences = sentences_of(text, tagger.word_shares, classical=name == lab_files.CLASSICAL)
        words = [word for sentence in sentences for word in _tagged(tagger, sentence)]
        used = {tag for word in words for tag in word.tags}
        context |= {
            "words": words,
            "counts_name": made or _BUILT_IN[name],
            "meanings": {tag: meaning for tag, meaning in _UNIVERSAL_TAGS.items() if tag in used},
        }
    return page_or_result(request, "lab/tagging", context)


def _tagged(tagger: Tagger, sentence: list[str]) -> Iterator[Word]:
    """The 文言 treebank has no punctuation, so for counts like it a mark only ends a clause."""
    for are_marks, words in [(False, sentence)] if tagger.knows_marks else clauses_of(sentence):
        if are_marks:
            yield from (Word(mark, Tags("PUNCT", "PUNCT", "PUNCT"), []) for mark in words)
            continue
        before = ""
        for word, tags, options in zip(words, tagger.tag(words), tagger.options(words), strict=True):
            hint = dictionary_tags().get(normalise(word), "")
            yield Word(word, tags, options[:_SHOWN_OPTIONS], before, tagger.knows(word), hint)
            before = f"{word}/{tags.hmm}"
