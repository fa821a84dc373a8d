from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.forms.accounts import ProjectInvitationForm, RoleForm
from classifier.models import Membership, Role
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm
from classifier.responses.forms import errors_on_next_page, posted
from classifier.services.accounts import invitations
from classifier.services.projects import projects
from classifier.views.accounts.people import invitation_link


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.OWNER if request.method == "POST" else Role.VIEWER)
    form = ProjectInvitationForm(posted(request))
    if form.is_valid():
        token = invitations.invite(user=request.user, project=project, **form.cleaned_data)
        return invitation_link(request, token, reverse("members", args=[pk]))
    context = {
        "project": project,
        "memberships": project.memberships.select_related("user"),
        "invitations": invitations.usable().filter(project=project),
        "roles": Role.choices,
        "form": form,
    }
    return render(request, "projects/members.html", context)


@login_required
@require_POST
def change_role(request: SignedInRequest, pk: int) -> HttpResponse:
    membership = access.load(request, Membership, pk, Role.OWNER)
    form = RoleForm(request.POST)
    if form.is_valid():
        with errors_on_next_page(request):
            projects.change_role(membership, user=request.user, **form.cleaned_data)
    return redirect("members", membership.project_id)


@login_required
def remove(request: SignedInRequest, pk: int) -> HttpResponse:
    membership = access.load(request, Membership, pk)
    project = membership.project
    is_leaving = membership.user == request.user
    if not (is_leaving or project.can_manage):
        raise PermissionDenied
    back = reverse("members", args=[project.pk])

    def question() -> Question:
        if is_leaving:
            title = _("Leave the project “%(name)s”?") % {"name": project}
            return Question(
                title, _("Leave"), back, notes=[_("To come back, you will need a new invitation.")]
            )
        notes = [_("Their work stays. They and their API tokens lose access at once.")]
        if invitations.usable().filter(project=project).exclude(author=membership.user).exists():
            notes.append(
                _(
                    "Invitation links that are still open will not work for this account. "
                    "They could make a new account with one, so revoke any link that they have seen."
                )
            )
        title = _("Remove %(name)s from the project?") % {"name": membership.user}
        return Question(title, _("Remove"), back, notes=notes)

    def act() -> HttpResponse:
        projects.remove_member(membership, user=request.user)
        return redirect("projects" if is_leaving else back)

    with errors_on_next_page(request):
        return confirm(request, project, question, act)
    return redirect(back)
