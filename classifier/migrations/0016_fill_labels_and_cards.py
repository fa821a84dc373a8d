"""Gives each class an identity, and turns queue items, review items and checked samples into cards."""

from collections import defaultdict
from typing import Any

from django.db import migrations, models

UNLABELLED_ROW = {"label_id": None, "labeller": None, "split": "train"}


class Converter:
    def __init__(self, apps: Any) -> None:
        self.apps = apps
        self.label_ids: dict[int, dict[str, int]] = defaultdict(dict)  # by corpus, and then by name

    def records(self, model_name: str) -> Any:
        return self.apps.get_model("classifier", model_name)._base_manager

    def label_id(self, corpus_id: int, name: str) -> int | None:
        known = self.label_ids[corpus_id]
        if name and name not in known:
            known[name] = self.records("Label").create(corpus_id=corpus_id, name=name).pk
        return known.get(name)

    def convert_rows(self) -> None:
        for model_name in ("Row", "RowCount"):
            labelled = self.records(model_name).exclude(old_label="")
            for corpus_id, name in list(labelled.order_by().values_list("corpus", "old_label").distinct()):
                self.label_id(corpus_id, name)
            label = self.records("Label").filter(
                corpus=models.OuterRef("corpus"), name=models.OuterRef("old_label")
            )
            # Leaving out "" lets the database use the index of names.
            labelled.update(label=models.Subquery(label.exclude(name="").values("pk")))
        for model_name in ("Row", "SharedRow"):
            self.records(model_name).filter(was_picked=None).update(was_picked=False)

    def convert_models(self) -> None:
        for model in self.records("TrainedModel").filter(params__isnull=False):
            for corpus_id in model.params["corpus_ids"]:
                for name, label_id in self.label_ids[corpus_id].items():
                    model.label_ids.setdefault(name, []).append(label_id)
            model.save(update_fields=["label_ids"])

    def convert_labelling(self, labelling: Any) -> None:
        for position, named in enumerate(labelling.classes):
            label = self.records("Label").filter(pk=self.label_id(labelling.corpus_id, named["label"]))
            label.update(position=position, guidance=named["guidance"], key=named["key"])
        for item in labelling.items.order_by("pk"):
            self.convert_queue_item(labelling, item)

    def convert_queue_item(self, labelling: Any, item: Any) -> None:
        corpus_id = labelling.corpus_id
        card = self.records("Card").model(
            kind="queue",
            labelling=labelling,
            row_id=item.row_id,
            rank=item.rank,
            way=item.way,
            was_shown=item.touched is not None,
            answers_needed=2 if item.is_double else 1,
            answer_count=item.given,
            row_version=item.version,
        )
        if item.suggestion:
            _place, suggestion, card.confidence, _p_true, runner_up, card.phrases = item.suggestion
            card.suggestion_id = self.label_ids[corpus_id].get(suggestion)
            card.runner_up_id = self.label_ids[corpus_id].get(runner_up)
        card.save()
        if item.holder_id and item.touched:
            self.records("Hold").create(card=card, user_id=item.holder_id, since=item.touched)

        first_label_id = None
        for answer in item.answers.order_by("pk"):
            answer.card = card
            answer.label_id = self.label_id(corpus_id, answer.old_label)
            answer.decision = "labelled" if answer.label_id else "skipped"
            if answer.label_id and not first_label_id:
                first_label_id = answer.label_id
                answer.row_before = UNLABELLED_ROW
            answer.save()
        if item.is_disputed:
            self.records("Card").create(
                kind="disagreement", labelling=labelling, row_id=item.row_id, label_id=first_label_id
            )

    def convert_review(self, review: Any) -> None:
        corpus_id = review.corpus_id
        if not self.records("Labelling").filter(corpus=corpus_id).exists():
            for number, name in enumerate(review.keyed_labels, 1):
                self.records("Label").filter(pk=self.label_id(corpus_id, name)).update(key=str(number))
        items = list(review.items.all())
        cards = self.records("Card").bulk_create(
            (self.review_card(review, item) for item in items), batch_size=500
        )
        decided = [(item, card) for item, card in zip(items, cards, strict=True) if item.decision]
        # Answers are undone in the order of their ids.
        for item, card in sorted(decided, key=lambda pair: pair[0].step or 0):
            self.records("Answer").create(
                card=card,
                user_id=item.editor_id,
                decision=item.decision,
                label_id=self.label_id(corpus_id, item.new_label),
                can_undo=item.step is not None,
                row_before=self.row_before(corpus_id, item),
            )

    def review_card(self, review: Any, item: Any) -> Any:
        return self.records("Card").model(
            kind="review",
            review=review,
            row_id=item.row_id,
            rank=item.rank,
            answer_count=0 if item.decision in ("", "skipped") else 1,
            row_version=item.version,
            label_id=self.label_id(review.corpus_id, item.label),
            label_probability=item.given,
            suggestion_id=self.label_id(review.corpus_id, item.suggestion),
            confidence=item.confidence,
            runner_up_id=self.label_id(review.corpus_id, item.rival),
            phrases=item.clues,
        )

    def row_before(self, corpus_id: int, item: Any) -> dict[str, Any] | None:
        if item.decision == "labelled":
            return UNLABELLED_ROW | {"label_id": self.label_id(corpus_id, item.label)}
        if item.decision != "deleted":
            return None
        row = dict(item.deleted_row)
        row["label_id"] = self.label_id(corpus_id, row.pop("label"))
        row["corpus_import_id"] = row.pop("batch_id", None)
        row["was_picked"] = bool(row.get("was_picked"))
        return row

    def convert_sample(self, file: Any, user_ids: dict[str, int]) -> None:
        rows = list(file.sampled_rows.defer("text"))
        cards = [
            self.records("Card").model(
                kind="kept_sample" if row.of_kept else "whole_sample",
                file=file,
                row_id=row.pk,
                answer_count=1 if row.answer else 0,
            )
            for row in rows
        ]
        self.records("Card").bulk_create(cards, batch_size=500)
        for row, card in zip(rows, cards, strict=True):
            if row.answer is not None:
                self.records("Answer").create(
                    card=card,
                    user_id=user_ids.get(row.labeller),
                    decision="labelled" if row.answer else "skipped",
                    class_name=row.answer,
                )


def convert(apps: Any, schema_editor: Any) -> None:
    converter = Converter(apps)
    converter.convert_rows()
    converter.convert_models()
    for labelling in converter.records("Labelling").all():
        converter.convert_labelling(labelling)
    for review in converter.records("Review").order_by("pk"):
        converter.convert_review(review)
    user_ids = dict(apps.get_model("auth", "User").objects.values_list("username", "pk"))
    for file in converter.records("BatchFile").all():
        converter.convert_sample(file, user_ids)


class Migration(migrations.Migration):
    dependencies = [("classifier", "0015_labels_and_cards")]

    operations = [migrations.RunPython(convert, migrations.RunPython.noop)]
