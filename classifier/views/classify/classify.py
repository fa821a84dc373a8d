from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST

from classifier.engine.documents.pieces import LONG_TEXT, TooManyPiecesError
from classifier.engine.multi_label.model import AnyModel, MultiLabelModel
from classifier.engine.scoring.model import Model
from classifier.engine.study.profile import largest_shares, shares_of
from classifier.forms.classify.classify import ClassifyForm, MultiLabelClassifyForm, TextForm
from classifier.presenters.classify.degree import degree_panel
from classifier.presenters.classify.evidence import Evidence
from classifier.presenters.classify.label_sets import LabelSetResult
from classifier.requests import access
from classifier.requests.access import ChosenModel
from classifier.responses.model_choice import any_chosen_model, render_with_model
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
    chosen = any_chosen_model(request)
    data = request.POST if request.method == "POST" else request.GET
    context: dict[str, Any] = {"examples": EXAMPLES, "compare": data.get("compare")}
    sent = data if "text" in data else None
    if context["compare"] and sent:
        context |= _side_by_side(sent, [chosen, access.any_usable_model(request, context["compare"])])
    elif isinstance(chosen.model, MultiLabelModel):
        context |= _multi_label_result(sent, chosen.model)
    else:
        context |= _single_label_result(sent, chosen.model, is_default=chosen.key == built_in.DEFAULT)
    return render_with_model(request, "classify", chosen, context, any_kind=True)


def _side_by_side(data: QueryDict, models: list[ChosenModel[AnyModel]]) -> dict[str, Any]:
    """Explain the text by each model's own prior and rule, since they may not even share their classes."""
    form = TextForm(data)
    if not form.is_valid():
        return {"form": form}
    text = form.whole_text()
    pair: list[tuple[str, Evidence, LabelSetResult | None]] = []
    for chosen in models:
        if isinstance(chosen.model, MultiLabelModel):
            result = LabelSetResult(chosen.model, text)
            pair.append((chosen.name, result.evidence, result))
        else:
            explained = Evidence(chosen.model, text, prior=None, rule=chosen.model.recipe.rule)
            pair.append((chosen.name, explained, None))
    return {"form": form, "pair": pair}


def _multi_label_result(data: QueryDict | None, model: MultiLabelModel) -> dict[str, Any]:
    form = MultiLabelClassifyForm(data)
    if not form.is_valid():
        return {"form": form}
    result = LabelSetResult(model, form.whole_text(), form.chosen_label())
    return {"form": form, "label_set": result, "evidence": result.evidence}


def _single_label_result(data: QueryDict | None, model: Model, *, is_default: bool) -> dict[str, Any]:
    form = ClassifyForm(data, model=model)
    result: dict[str, Any] = {"form": form, "is_adjustable": form.is_bound}
    explained = _evidence(form, model)
    if not explained:
        return result
    result["evidence"] = explained
    text = form.cleaned_data["text"]
    if len(text) >= LONG_TEXT and explained.mixture is None:
        with suppress(TooManyPiecesError):
            result["shares"] = largest_shares(shares_of(model, [text])[0])
    result["degree_panel"] = degree_panel(text, model.labels)
    if is_default:
        result["hidden_register"] = built_in.hidden_register(form.whole_text())
    return result


@require_POST
def evidence(request: HttpRequest) -> HttpResponse:
    """Render one sentence's evidence, for lists that open it in place."""
    model = any_chosen_model(request).model
    if isinstance(model, MultiLabelModel):
        explained = _multi_label_result(request.POST, model).get("evidence")
    else:
        explained = _evidence(ClassifyForm(request.POST, model=model), model)
    return render(request, "classify/painting.html", {"evidence": explained})


def _evidence(form: ClassifyForm, model: Model) -> Evidence | None:
    if not form.is_valid():
        return None
    return Evidence(model, form.whole_text(), prior=form.prior(), rule=form.decision_rule())
