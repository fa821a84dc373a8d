"""Bernoulli naive Bayes on a table of counts that the user edits."""

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from classifier.engine.arrays import softmax2
from classifier.engine.scoring.estimator import Estimator
from classifier.forms.lab.counts import CLASSES, CountsForm
from classifier.presenters.lab.calculation import Calculation, counted
from classifier.responses.forms import posted
from classifier.responses.htmx import page_or_result


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    form = CountsForm(posted(request))
    calculation = _calculation(form) if form.is_valid() else None
    return page_or_result(request, "lab/counts", {"form": form, "calculation": calculation})


def _calculation(form: CountsForm) -> Calculation:
    given = form.cleaned_data
    sizes = np.array([given[f"size{column}"] for column in CLASSES])
    factors = [counted(_("Prior"), sizes, Estimator(sizes.sum(), len(sizes)), smoothing=0)]
    for word, is_present, counts in form.words():
        name = (_("has “%(word)s”") if is_present else _("lacks “%(word)s”")) % {"word": word}
        seen = np.array(counts) if is_present else sizes - counts
        factors.append(counted(name, seen, Estimator(sizes, 2), given["smoothing"]))
    scores = np.sum([factor.bits for factor in factors], axis=0)
    posterior = softmax2(scores[np.newaxis])[0]
    return Calculation([given[f"class{column}"] for column in CLASSES], factors, posterior)
