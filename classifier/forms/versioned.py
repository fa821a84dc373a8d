"""Forms for things that several people edit."""

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from django import forms


def _digest(value: object) -> str:
    return sha256(str(value).replace("\r\n", "\n").strip().encode(errors="replace")).hexdigest()[:12]


class VersionedForm(forms.Form):
    """Remembers what the user started from, so that a conflict can keep the changes of both."""

    version = forms.IntegerField(widget=forms.HiddenInput, min_value=1, initial=1)
    # Digests, because a second copy of a long text could make the request too large.
    started_from = forms.JSONField(widget=forms.HiddenInput, required=False)

    def start_from(self, values: Mapping[str, Any], version: int) -> None:
        digests = {name: _digest(value) for name, value in values.items()}
        self.initial = {**self.initial, **values, "version": version, "started_from": digests}

    def is_untouched(self, name: str) -> bool:
        """Return whether the user sent this field as the page had it."""
        before = self.cleaned_data.get("started_from")
        return isinstance(before, dict) and before.get(name) == _digest(self.data.get(name, ""))

    def merge_with(self, theirs: Mapping[str, Any], version: int) -> None:
        """Take in a colleague's version after a conflict. A field that this user left alone gets theirs."""
        untouched = {name: value for name, value in theirs.items() if self.is_untouched(name)}
        self.start_from(theirs, version)
        newer = {"version": version, "started_from": json.dumps(self.initial["started_from"])}
        self.data = {**dict(self.data.items()), **untouched, **newer}
