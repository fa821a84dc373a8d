"""One pupil's composition in a project."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from classifier.common.errors import InputError
from classifier.forms.proofreading import edits_in
from classifier.models import Assignment, Role
from classifier.presenters.proofreading.class_table import in_table_order, neighbours
from classifier.presenters.proofreading.marked_text import MarkedText
from classifier.requests import access, table_order
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm
from classifier.responses.htmx import page_or_result
from classifier.responses.refusals import refusal
from classifier.services.proofreading import assignments, edits


@login_required
def page(request: SignedInRequest, pk: int, composition_pk: int) -> HttpResponse:
    assignment = access.load(
        request, Assignment, pk, Role.EDITOR if request.method == "POST" else Role.VIEWER
    )
    composition = access.composition(assignment, composition_pk)
    project = assignment.project
    was_merged = False
    if request.method == "POST":
        try:
            was_merged = edits.save(composition, user=request.user, edits=edits_in(request.POST))
        except InputError as error:
            return refusal(request, 400, error.message.render(_))
    order = table_order.recalled(request, assignment)
    keys = in_table_order(list(assignment.compositions.values_list("pk", flat=True)), order.keys)
    marked = assignments.marked(assignment, only=composition.pk)
    if composition.pk not in keys or not marked:  # A colleague has just deleted it.
        raise Http404
    context = {
        "project": project,
        "assignment": assignment,
        "text": MarkedText(marked[0]),
        "was_merged": was_merged,
        "sort": order.sort,
        "can_note": project.can_edit,
        "is_one_of_many": True,
        **neighbours(keys, composition.pk),
    }
    return page_or_result(request, "assignments/composition", context)


@login_required
def delete(request: SignedInRequest, pk: int, composition_pk: int) -> HttpResponse:
    assignment = access.load(request, Assignment, pk, Role.EDITOR)
    composition = access.composition(assignment, composition_pk)

    def question() -> Question:
        composition.refresh_from_db(fields=["name"])
        lost = [(_("Remarks"), composition.notes.exclude(remark="").count())]
        return Question(
            _("Delete “%(name)s”?") % {"name": composition}, _("Delete"), composition.get_absolute_url(), lost
        )

    def act() -> HttpResponse:
        assignments.delete_composition(composition, user=request.user)
        return redirect(assignment)

    return confirm(request, assignment.project, question, act)
