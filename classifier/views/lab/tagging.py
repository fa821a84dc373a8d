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
_MAX_TEXT_LENGTH = 1_000
_SHOWN_OPTIONS = 4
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


class TaggedWord(NamedTuple):
    text: str
    tags: Tags
    options: list[Option]
    before: str = ""  # the word before it, with that word's tag
    is_known: bool = True
    dictionary_tag: str = ""


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    own_models = access.every(request, LabModel).filter(kind=LabModel.Kind.TAGGER)
    form = LabTextForm(
        posted(request),
        built_in=_BUILT_IN,
        own=own_models,
        longest=_MAX_TEXT_LENGTH,
        initial=request.GET.dict(),
    )
    context: dict[str, Any] = {"form": form, "examples": EXAMPLES, "own": own_models}
    if form.is_valid():
        context |= _tagging(form.cleaned_data["text"], form.own_model(), form.cleaned_data["counts"])
    return page_or_result(request, "lab/tagging", context)


def _tagging(text: str, lab_model: LabModel | None, treebank: str) -> dict[str, Any]:
    """Tag the text with a team's tagger, or else with a built-in treebank's."""
    verdict = None
    if lab_model or not treebank:  # The text's register decides how it is cut into words.
        (verdict,) = built_in.load(built_in.DEFAULT).classify([text])
        treebank = lab_files.CLASSICAL if verdict.label == "文言" else lab_files.MODERN
    tagger = lab_models.tagger_of(lab_model) if lab_model else lab_files.built_in_tagger(treebank)
    sentences = sentences_of(text, tagger.word_shares, classical=treebank == lab_files.CLASSICAL)
    words = [word for sentence in sentences for word in _tagged(tagger, sentence)]
    used_tags = {tag for word in words for tag in word.tags}
    return {
        "verdict": None if lab_model else verdict,
        "words": words,
        "counts_name": lab_model or _BUILT_IN[treebank],
        "meanings": {tag: meaning for tag, meaning in _UNIVERSAL_TAGS.items() if tag in used_tags},
    }


def _tagged(tagger: Tagger, sentence: list[str]) -> Iterator[TaggedWord]:
    """Tag a sentence. If the counts lack punctuation, as the 文言 ones do, a mark only ends a clause."""
    runs = [(False, sentence)] if tagger.knows_marks else clauses_of(sentence)
    for are_marks, words in runs:
        if are_marks:
            yield from (TaggedWord(mark, Tags("PUNCT", "PUNCT", "PUNCT"), []) for mark in words)
            continue
        before = ""
        for word, tags, options in zip(words, tagger.tag(words), tagger.options(words), strict=True):
            hint = dictionary_tags().get(normalise(word), "")
            yield TaggedWord(
                word, tags, options[:_SHOWN_OPTIONS], before, is_known=tagger.knows(word), dictionary_tag=hint
            )
            before = f"{word}/{tags.hmm}"
