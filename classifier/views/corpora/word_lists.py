from io import BytesIO

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from classifier.common.errors import InputError
from classifier.formats.seed_words.reading import as_csv
from classifier.forms.corpora.word_lists import TARGET_COOKIE, AddWordForm, CopyListForm, WordListForm
from classifier.models import Labelling, Role, WordList
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.responses.confirmations import Question, confirm
from classifier.responses.downloads import file_name
from classifier.responses.forms import errors_in, form_page, posted
from classifier.responses.htmx import wants_fragment
from classifier.responses.refusals import refusal
from classifier.services.corpora import word_lists
from classifier.services.corpora.seed_words import pairs_of


@login_required
def index(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk)
    return render(
        request, "word_lists/index.html", {"project": project, "word_lists": project.word_lists.all()}
    )


def _tell_how_read(request: SignedInRequest, form: WordListForm) -> None:
    for notice in form.notices:
        messages.info(request, notice.render(_))


@login_required
def create(request: SignedInRequest, pk: int) -> HttpResponse:
    project = access.project(request, pk, Role.EDITOR)
    form = WordListForm(posted(request), request.FILES or None, project=project)
    form.initial["kind"] = request.GET.get("kind")
    if form.is_valid():
        with errors_in(form):
            word_list = word_lists.create_list(project, user=request.user, **form.contents())
            _tell_how_read(request, form)
            return redirect(word_list)
    form.keep_uploaded_words()
    back = reverse("word_lists", args=[pk])
    return form_page(request, project, form, title=_("New word list"), button=_("Create"), back=back)


@login_required
def page(request: SignedInRequest, pk: int) -> HttpResponse:
    word_list = access.load(request, WordList, pk, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    form = WordListForm(posted(request), request.FILES or None, project=word_list.project)
    form.start_from_list(word_list)
    if form.is_valid():
        with errors_in(form):
            word_lists.update_list(
                word_list, user=request.user, version=form.cleaned_data["version"], **form.contents()
            )
            messages.success(request, _("The list has been saved."))
            _tell_how_read(request, form)
            return redirect(word_list)
    if form.is_bound:
        word_list = access.load(request, WordList, pk)  # The conflict may be newer than this request.
    context = {"project": word_list.project, "word_list": word_list, "form": form}
    context["labellings"] = Labelling.objects.filter(seed_words=word_list).select_related("corpus")
    if form.is_bound and form.cleaned_data.get("version") != word_list.version:
        context["merged"] = form.merge_with_list(word_list)
    form.keep_uploaded_words()
    return render(request, "word_lists/page.html", context)


@login_required
def copy(request: SignedInRequest, pk: int) -> HttpResponse:
    word_list = access.load(request, WordList, pk)
    initial = {"name": _("Copy of %(name)s") % {"name": word_list}, "project": word_list.project}
    form = CopyListForm(posted(request), projects=access.projects(request, Role.EDITOR), initial=initial)
    if form.is_valid():
        return redirect(
            word_lists.create_list(
                user=request.user, kind=word_list.kind, words=word_list.words, **form.cleaned_data
            )
        )
    return form_page(
        request,
        word_list.project,
        form,
        title=_("Copy the list"),
        button=_("Copy"),
        back=word_list.get_absolute_url(),
    )


@login_required
def export(request: SignedInRequest, pk: int) -> FileResponse:
    word_list = access.load(request, WordList, pk)
    if word_list.has_seed_words:
        content, extension, content_type = as_csv(pairs_of(word_list)), "csv", "text/csv"
    else:
        content = "".join(f"{word}\n" for word in word_list.words).encode("utf-8-sig")
        extension, content_type = "txt", "text/plain"
    return FileResponse(
        BytesIO(content),
        as_attachment=True,
        filename=file_name(word_list.name, extension),
        content_type=f"{content_type}; charset=utf-8",
    )


@login_required
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    word_list = access.load(request, WordList, pk, Role.EDITOR)

    def question() -> Question:
        word_list.refresh_from_db(fields=["words", "version"])
        notes = [_("Models keep their own copies, and use them when they are trained again.")]
        for labelling in Labelling.objects.filter(seed_words=word_list):
            notes.append(_("The queue of “%(corpus)s” will have no seed words.") % {"corpus": labelling})
        return Question(
            _("Delete the word list “%(name)s”?") % {"name": word_list},
            _("Delete"),
            word_list.get_absolute_url(),
            [(_("Words"), len(word_list.words))],
            notes=notes,
            state=word_list.version,
        )

    def act() -> HttpResponse:
        word_lists.delete_list(word_list, user=request.user)
        return redirect("word_lists", word_list.project_id)

    return confirm(request, word_list.project, question, act)


@login_required
@require_POST
def add_word(request: SignedInRequest) -> HttpResponse:
    """Add a word to a list, for the + button on the keywords page."""
    form = AddWordForm(request.POST)
    if not form.is_valid():
        return refusal(request, 400, _("The request could not be read."))
    kind, _colon, pk = form.cleaned_data["target"].rpartition(":")
    if kind:
        project = access.project(request, int(pk), Role.EDITOR)
        word_list = word_lists.first_list(project, user=request.user, kind=kind)
    else:
        word_list = access.load(request, WordList, int(pk), Role.EDITOR)
    try:
        word_lists.add_word(word_list, user=request.user, word=form.cleaned_data["word"])
    except InputError as error:
        return refusal(request, 400, error.message.render(_))
    if wants_fragment(request):
        response = render(request, "keywords/added.html", {"word_list": word_list})
    else:
        response = redirect(word_list)
    response.set_cookie(TARGET_COOKIE, str(word_list.pk), samesite="Lax")
    return response
