"""A group of rows in words."""

from django.utils.translation import gettext as _

from classifier.services.study.comparisons import KeynessParams
from classifier.services.study.groups import Group


def conditions(group: Group) -> str:
    """Return what a group asks of its rows. It is empty if the group asks nothing."""
    span = _("chapter %(first)s onwards") % {"first": group.first} if group.first else ""
    if group.last:
        span = _("chapters %(span)s") % {"span": f"{group.first or 1}–{group.last}"}
    parts = [
        group.work,
        span,
        _("label “%(label)s”") % {"label": group.label} if group.label else "",
        f"{group.column} = {group.value or _('(empty)')}" if group.column else "",
    ]
    return " · ".join(filter(None, parts))


def group_names(params: KeynessParams) -> tuple[str, str]:
    first, second = params.groups
    if params.is_rest_of_work:
        return conditions(first), _("the rest of %(work)s") % {"work": first.work}
    return conditions(first), conditions(second) or _("all the other rows")
