from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST

from classifier.engine.documents.pieces import LONG_TEXT, TooManyPiecesError
from classifier.engine.study.profile import largest_shares, shares_of
from classifier.forms.classify.classify import ClassifyForm
from classifier.presenters.classify.degree import degree_panel
from classifier.presenters.classify.evidence import Evidence
from classifier.requests import access
from classifier.requests.access import ChosenModel
from classifier.responses.model_choice import chosen_model, render_with_model
from classifier.workflows import built_in

# The first three are public-domain classics. The others are model-written.
EXAMPLES = [
    (
        "桃花源记",
        "晋太元中，武陵人捕鱼为业。缘溪行，忘路之远近。忽逢桃花林，夹岸数百步，中无杂树，芳草鲜美，落英缤纷。"
        "渔人甚异之，复前行，欲穷其林。",
    ),
    (_("Traditional script"), "學而時習之，不亦說乎？有朋自遠方來，不亦樂乎？"),
    (_("No punctuation"), "山不在高有仙则名水不在深有龙则灵斯是陋室惟吾德馨"),
    (
        _("Everyday speech"),
        "那个打鱼的人顺着小河往前划，也不知道划了多久，突然看见了一大片桃花，他觉得特别奇怪。",
    ),
    (_("Scrambled"), "啊说从嗄有分或吧"),
]


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    chosen = chosen_model(request)
    data = request.POST if request.method == "POST" else request.GET
    form = ClassifyForm(data if "text" in data else None, model=chosen.model)
    context: dict[str, Any] = {"form": form, "examples": EXAMPLES, "compare": data.get("compare")}
    if form.is_valid():
        if context["compare"]:
            rival = access.usable_model(request, context["compare"])
            context["pair"] = _side_by_side([chosen, rival], form.whole_text())
        else:
            context |= _result(form, chosen)
    return render_with_model(request, "classify", chosen, context)


def _side_by_side(models: list[ChosenModel], text: str) -> list[tuple[str, Evidence]]:
    """Explain the text by each model's own prior and rule, since they may not even share their classes."""
    return [
        (chosen.name, Evidence(chosen.model, text, prior=None, rule=chosen.model.recipe.rule))
        for chosen in models
    ]


def _result(form: ClassifyForm, chosen: ChosenModel) -> dict[str, Any]:
    explained = _evidence(form, chosen)
    result: dict[str, Any] = {"evidence": explained}
    text = form.cleaned_data["text"]
    has_own_shares = explained is not None and explained.mixture is not None
    if len(text) >= LONG_TEXT and not has_own_shares:
        with suppress(TooManyPiecesError):
            result["shares"] = largest_shares(shares_of(chosen.model, [text])[0])
    result["degree_panel"] = degree_panel(text, chosen.model.labels)
    if chosen.key == built_in.DEFAULT:
        result["hidden_register"] = built_in.hidden_register(form.whole_text())
    return result


@require_POST
def evidence(request: HttpRequest) -> HttpResponse:
    """Render one sentence's evidence, for lists that open it in place."""
    chosen = chosen_model(request)
    form = ClassifyForm(request.POST, model=chosen.model)
    return render(request, "classify/painting.html", {"evidence": _evidence(form, chosen)})


def _evidence(form: ClassifyForm, chosen: ChosenModel) -> Evidence | None:
    if not form.is_valid():
        return None
    return Evidence(chosen.model, form.whole_text(), prior=form.prior(), rule=form.decision_rule())
