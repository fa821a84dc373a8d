from dataclasses import replace
from typing import Any

import msgspec
from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.formats import NO_COLUMN, ReadOptions, Source, pasted_source
from classifier.forms.fields import (
    AddHeadingsField,
    DropHeadingsField,
    EmptyLabelsField,
    EncodingField,
    FilesField,
    HeaderField,
    HeaderRowField,
    LabelSeparatorField,
    MarkBadBytesField,
    SeparatorField,
    TextField,
    upload_source,
)
from classifier.models import BatchFile, Corpus, Import, Project
from classifier.models.labels import LABEL_LENGTH
from classifier.models.projects import NAME_LENGTH
from classifier.services.imports.same_works import SameWorks
from classifier.services.imports.storing import ImportParams

_AUTOMATIC = ("", _("Automatic"))
_ANSWERS = {"multi-label": True, "single-label": False}
# The upload page can set these, so they are no corrections.
_UPLOAD_OPTIONS = ReadOptions(), ReadOptions(plain="chapters"), ReadOptions(label_from="none")
_TABLE_FIELDS = (
    "separator",
    "header",
    "header_row",
    "text_column",
    "label_column",
    "title_column",
    "source_column",
    "drop_columns",
)


class UploadForm(forms.Form):
    uploads = FilesField(
        label=_("Files"),
        required=False,
        help_text=_(
            "Tables (Excel, CSV, JSON, Parquet), texts (txt, docx, EPUB, HTML), or a zip. "
            "Folder names can be labels."
        ),
    )
    folder = FilesField(label=_("Or a whole folder"), required=False)
    # Django drops the folders from an uploaded file's name, so a script sends them beside the files.
    folder_paths = forms.CharField(required=False, widget=forms.HiddenInput)
    pasted = TextField(
        label=_("Or paste rows"),
        required=False,
        help_text=_("One text on each line, with a label and a tab before it if it has one."),
    )
    are_books = forms.BooleanField(label=_("These are books: make a row for each chapter"), required=False)
    are_unlabelled = forms.BooleanField(label=_("These texts have no labels yet"), required=False)
    corpus = forms.ModelChoiceField(
        Corpus.objects.none(), label=_("Import into"), required=False, empty_label=_("A new corpus")
    )

    def __init__(self, data: Any, files: Any, *, project: Project, **options: Any) -> None:
        super().__init__(data, files, **options)
        self.fields["corpus"].queryset = project.corpora.all()
        self.fields["folder"].widget.attrs["webkitdirectory"] = True

    def clean(self) -> None:
        if self.errors:
            return
        folder = self.cleaned_data["folder"]
        paths = self.cleaned_data["folder_paths"].splitlines()
        if len(paths) != len(folder):
            raise forms.ValidationError(
                _("The folder's names did not arrive. Zip the folder and upload that.")
            )
        self.sources: list[Source] = [
            *map(upload_source, self.cleaned_data["uploads"]),
            *map(upload_source, folder, paths),
        ]
        if self.cleaned_data["pasted"].strip():
            self.sources.append(pasted_source(self.cleaned_data["pasted"], str(_("Pasted text"))))
        if not self.sources:
            raise forms.ValidationError(_("Paste some rows or choose a file first."))

    @staticmethod
    def initial_like(import_: Import) -> dict[str, int]:
        """Return the choices that began this import, for another try."""
        chosen = {
            "corpus": import_.corpus_id,
            "are_books": import_.options.get("plain") == "chapters",
            "are_unlabelled": import_.options.get("label_from") == "none",
        }
        return {name: int(value) for name, value in chosen.items() if value}

    def options(self) -> ReadOptions | None:
        if self.cleaned_data["are_books"]:
            return ReadOptions(plain="chapters")
        return ReadOptions(label_from="none") if self.cleaned_data["are_unlabelled"] else None


def _choice(label: Any, *choices: tuple[str, Any]) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label, required=False, choices=[_AUTOMATIC, *choices], empty_value=None
    )


class TextOptionsForm(forms.Form):
    sheets = forms.MultipleChoiceField(
        label=_("Sheets to read"), required=False, widget=forms.CheckboxSelectMultiple
    )
    encoding = EncodingField()
    separator = SeparatorField()
    header = HeaderField()
    header_row = HeaderRowField()
    text_column = _choice(_("Text column"))
    title_column = _choice(_("Title column"))
    plain = _choice(_("A text file is"), ("lines", _("One text a line")), ("document", _("One document")))
    mark_bad_bytes = MarkBadBytesField()
    skip_unreadable = forms.BooleanField(label=_("Skip files that cannot be read"), required=False)

    def __init__(self, data: Any, *, upload: Import | BatchFile) -> None:
        super().__init__(data, initial=upload.options)
        layouts = (upload.preview or {}).get("layouts", [])
        self._offer_sheets(layouts, upload.options.get("sheets") or [])
        columns = [column for layout in layouts for column in layout["columns"]]
        for name in self.fields:
            if not name.endswith("_column"):
                continue
            chosen = upload.options.get(name)
            offered = dict.fromkeys([*columns, chosen] if chosen else columns)
            choices = [_AUTOMATIC, *((column, column) for column in offered if column != NO_COLUMN)]
            if name != "text_column":
                choices.append((NO_COLUMN, _("None")))
            self.fields[name].choices = choices

    def _offer_sheets(self, layouts: list[dict[str, Any]], chosen: list[str]) -> None:
        """Give each sheet a box, ticked if it is read. Older previews do not list their sheets."""
        names = [name for layout in layouts for name in layout.get("sheets", [])]
        read = [name for layout in layouts for name in layout.get("sheets_read", [])]
        self._found_sheets = set() if chosen else set(read)
        if chosen or any(len(layout.get("sheets", [])) > 1 for layout in layouts):
            self.fields["sheets"].choices = [(name, name) for name in dict.fromkeys([*names, *chosen])]
            self.initial = {**self.initial, "sheets": chosen or read}
        else:
            del self.fields["sheets"]

    def clean_sheets(self) -> list[str] | None:
        return self._changed_ticks("sheets", self._found_sheets)

    def _changed_ticks(self, field: str, found: set[str]) -> list[str] | None:
        """Return None while the ticks are untouched, so that other corrections can still change them."""
        ticked: list[str] = self.cleaned_data[field]
        return ticked if ticked and set(ticked) != found else None

    def refusal(self) -> str:
        """Say why the form is invalid. A column that is no longer offered means that the preview changed."""
        for name, errors in self.errors.items():
            if not name.endswith("_column"):
                return f"{self.fields[name].label}: {errors[0]}"
        return str(_("Someone else has changed how these files are read. Look again."))

    def options(self) -> ReadOptions:
        return ReadOptions(
            **{name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        )


class ReadOptionsForm(TextOptionsForm):
    field_order = [
        "sheets",
        "encoding",
        "separator",
        "header",
        "header_row",
        "text_column",
        "label_column",
        "title_column",
        "source_column",
        "plain",
        "label_from",
        "label",
        "multi_label",
        "label_separator",
        "empty_labels",
        "label_columns",
    ]

    label_column = _choice(_("Label column"))
    source_column = _choice(_("Source column"))
    label_from = _choice(
        _("Take labels from"),
        ("column", _("A column")),
        ("folder", _("The folder's name")),
        ("file", _("The file's name")),
        ("sheet", _("The sheet's name")),
        ("header", _("The header: each column is a class")),
        ("none", _("Nowhere: leave unlabelled")),
    )
    label = forms.CharField(label=_("Or one label for every row"), required=False, max_length=LABEL_LENGTH)
    multi_label = forms.NullBooleanField(
        label=_("Labels to a row"),
        required=False,
        widget=forms.Select(choices=[_AUTOMATIC, ("False", _("One")), ("True", _("Any number"))]),
    )
    label_separator = LabelSeparatorField()
    empty_labels = EmptyLabelsField()
    label_columns = forms.MultipleChoiceField(
        label=_("Columns that each stand for a label"), required=False, widget=forms.CheckboxSelectMultiple
    )
    drop_columns = forms.BooleanField(label=_("Leave the other columns out"), required=False)
    drop_headings = DropHeadingsField()
    add_headings = AddHeadingsField()

    def __init__(self, data: Any, *, upload: Import) -> None:
        super().__init__(data, upload=upload)
        self.fields["plain"].choices += [("chapters", _("A book, with a row for each chapter"))]
        self.has_corrections = ReadOptions(**upload.options) not in _UPLOAD_OPTIONS
        layouts = (upload.preview or {}).get("layouts", [])
        if upload.options.get("plain") != "chapters":
            del self.fields["drop_headings"], self.fields["add_headings"]
        elif layouts and not any(layout["columns"] for layout in layouts):
            for name in _TABLE_FIELDS:
                del self.fields[name]
        if upload.corpus and upload.corpus.is_multi_label:
            del self.fields["multi_label"]
        if upload.options.get("multi_label"):
            self._offer_label_columns(upload.preview or {}, upload.options.get("label_columns") or [])
        else:
            del self.fields["label_separator"], self.fields["empty_labels"], self.fields["label_columns"]

    def _offer_label_columns(self, preview: dict[str, Any], chosen: list[str]) -> None:
        """Give each column a box, unless the labels are in one column and hardly any other is left."""
        layouts = preview.get("layouts", [])
        found = [name for layout in layouts for name in layout["label_columns"]]
        self._found_label_columns = set() if chosen else set(found)
        names = [name for layout in layouts for name in layout["columns"] if name != layout["text_column"]]
        if chosen or found or (len(names) > 2 and not all(layout["label_column"] for layout in layouts)):
            self.fields["label_columns"].choices = [(name, name) for name in dict.fromkeys([*names, *chosen])]
            self.initial = {**self.initial, "label_columns": chosen or found}
        else:
            del self.fields["label_columns"]

    def clean_label_columns(self) -> list[str] | None:
        return self._changed_ticks("label_columns", self._found_label_columns)

    def options(self) -> ReadOptions:
        """Return the corrections, with the answer to the preview's question if its button sent them."""
        options = super().options()
        answer = _ANSWERS.get(self.data.get("answer", ""))
        return options if answer is None else replace(options, multi_label=answer)


class ConfirmImportForm(forms.Form):
    same_work = forms.ChoiceField(
        label=_("A work of the same name"),
        choices=[("replace", _("Replace it")), ("keep", _("Keep both, as two works"))],
        widget=forms.RadioSelect,
        error_messages={"required": _("Choose whether to replace the work or to keep both.")},
    )
    name = forms.CharField(label=_("Name of the new corpus"), max_length=NAME_LENGTH)
    split = forms.ChoiceField(
        label=_("Use the rows for"),
        choices=[
            ("train", _("Training set")),
            ("test", _("Test set")),
            ("mixed", _("Both: one row in five for the test set")),
        ],
        help_text=_("A model never learns from the test set."),
    )
    duplicates = forms.ChoiceField(
        label=_("Duplicates"),
        choices=[("skip", _("Leave them out")), ("keep", _("Import them"))],
        help_text=_("The same text and label as a row in the files or the corpus."),
    )
    conflicts = forms.ChoiceField(
        label=_("Conflicting labels"),
        choices=[
            ("keep", _("Import them")),
            ("first", _("Keep only the first label")),
            ("skip", _("Leave them out")),
        ],
        help_text=_("The same text under different labels."),
    )

    # How the files had been read when the user saw them.
    shown = forms.JSONField(required=False, widget=forms.HiddenInput)
    seen_works = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, *, import_: Import, same_works: SameWorks) -> None:
        stems = [file_name.split(".")[0] for file_name in import_.title.split(", ")]
        name = ", ".join(dict.fromkeys(stems))
        super().__init__(data, initial={"name": name, "shown": import_.options})
        if import_.corpus:
            del self.fields["name"]
        for name, default in (("duplicates", "skip"), ("conflicts", "keep")):
            if not (import_.preview or {}).get(name):  # The files have none, so there is nothing to ask.
                self.fields[name].widget = forms.HiddenInput()
                self.initial[name] = default
        self.initial["seen_works"] = same_works.token
        if not same_works.works:
            del self.fields["same_work"]
        elif not any(work.losses() for work in same_works.works):  # Or else the user must choose.
            self.initial["same_work"] = "replace"

    def params(self) -> ImportParams:
        return msgspec.convert(self.cleaned_data, ImportParams)
