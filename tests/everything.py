from classifier.formats import pasted_source
from classifier.formats.compositions import ClassOptions
from classifier.models import Assignment, Invitation
from classifier.services.accounts import invitations
from classifier.services.batch import batch_files
from classifier.services.corpora import corpora
from classifier.services.imports import imports
from classifier.services.lab import lab_models
from classifier.services.labelling import classes
from classifier.services.labelling.queue import QueueDeck
from classifier.services.proofreading import assignments
from classifier.workflows.annotating.annotations import AnnotationParams
from classifier.workflows.marking.notes import Change
from tests.books import study_of
from tests.labelling import give, take
from tests.reports import model_of, report_on
from tests.teams import add_texts
from tests.workers import ran


def marked_class(project, owner):
    assignment = Assignment(project=project, author=owner, name="Secret")
    sources = [pasted_source("余觉得此言甚善，风景真的很好看。", "a.txt")]
    ran(assignments.hand_in(assignment, user=owner, sources=sources, options=ClassOptions()))
    composition = assignment.compositions.get()
    assignments.change_notes(composition, user=owner, changes=[Change(1, 3, remark="Secret")])
    return {"assignment": assignment.pk, "composition": composition.pk, "hand-back format": "xlsx"}


def labelling_under_way(project, owner):
    named = [classes.NamedClass(label) for label in ("文言", "白话")]
    unlabelled = corpora.create_corpus(project, user=owner, name="Unlabelled")
    texts = "学而时习之", "我们去学校"
    add_texts(unlabelled, texts, user=owner, columns={"shop": "甲"})
    queued = classes.set_classes(unlabelled, user=owner, classes=named, overlap=None, version=0)
    answer = give(QueueDeck(queued), owner, take(QueueDeck(queued), owner).row, "文言")
    file = batch_files.begin(project, user=owner, source=pasted_source("之", "b.txt"), model_key="default")
    ran(file.jobs.get())
    ran(batch_files.start(file, user=owner, params=AnnotationParams()))
    return {
        "corpus to label": unlabelled.pk,
        "sampled file": file.pk,
        "sampled": file.sampled_rows.get().pk,
        "answer": answer.pk,
    }


def one_of_everything(team):
    """Their ids, by kind."""
    project, owner, corpus = team.project, team.owner, team.corpus()
    model = model_of(team, corpus, "Secret")
    report = report_on(team, corpus, model.pk)
    file = batch_files.begin(project, user=owner, source=pasted_source("之", "a.txt"), model_key="default")
    ran(file.jobs.get())
    ran(batch_files.start(file, user=owner, params=AnnotationParams()))
    tagged = pasted_source("我/PRON 来/VERB", "tagged.txt")
    tagger = lab_models.begin_tagger(
        project, user=owner, name="Secret", train=tagged, test=None, encoding=None
    )
    ran(tagger.jobs.get())
    objects = {
        "lab model": tagger,
        "file": file,
        "api token": team.users["administrator"].api_tokens.create(name="Mine", token_hash="0"),
        "project": project,
        "user": owner,
        "membership": project.memberships.get(user=owner),
        "corpus": corpus,
        "row": corpus.rows.first(),
        "list": project.word_lists.create(name="List"),
        "model": model,
        "review": project.reviews.create(corpus=corpus, rows_read=0, rows_found=0),
        "report": report,
        "report row": report.rows.first(),
    }
    token = invitations.invite(user=owner, project=project, places=1)
    objects["invitation"] = Invitation.objects.get()
    ids = {name: each.pk for name, each in objects.items()} | {
        **marked_class(project, owner),
        **labelling_under_way(project, owner),
        "study": study_of(corpus, "profile").pk,
        "grouped study": study_of(corpus, "profile", by=["label"]).pk,
        "first group": 0,
        "kind of study": "keyness",
        "token": token,
        "format": "csv",
        "report format": "json",
        "chart": "coverage",
    }
    # It comes last so that its job stays queued.
    import_ = imports.begin(project, user=owner, sources=[pasted_source("a\tb", "rows")], corpus=None)
    return ids | {"import": import_.pk, "job": import_.jobs.get().pk}
