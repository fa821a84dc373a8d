"""What labelling has found so far: the learning curve, the classes' shares, and how far colleagues agree."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

import classifier
from classifier.engine.evaluation.significance import MIN_MEASURED_ROWS, interval
from classifier.engine.labelling.agreement import Agreement
from classifier.engine.labelling.figures import Acceptable, AnyFigures, Figures, MultiLabelFigures, SureRows
from classifier.engine.labelling.multi_label_learning import NO_LABEL
from classifier.engine.labelling.shares import MIN_SAMPLE, Estimate
from classifier.presenters.charts.axes import number_axis, share_axis
from classifier.presenters.charts.chart import Chart
from classifier.presenters.charts.lines import Lines, Series
from classifier.presenters.numbers import percent
from classifier.presenters.study.exhibit import Column, Exhibit, ExhibitTable
from classifier.services.batch.sample_checks import NO_CLASS, Checked, Precision


def score_finding(figures: AnyFigures) -> str:
    return _f1_finding(figures) if isinstance(figures, MultiLabelFigures) else _accuracy_finding(figures)


def _f1_finding(figures: MultiLabelFigures) -> str:
    if not figures.curve:
        text = _(
            "The micro-F1 is shown once %(count)s random rows are labelled, and some of them have a label."
        )
        return text % {"count": MIN_MEASURED_ROWS}
    last = figures.curve[-1]
    text = _(
        "With %(labels)s labelled rows the model's micro-F1 is %(micro_f1)s on %(rows)s random rows "
        "(%(low)s to %(high)s)."
    )
    values = {name: percent(getattr(last, name), 0) for name in ("micro_f1", "low", "high")}
    return text % {**values, "labels": f"{figures.labels:,}", "rows": f"{figures.sample:,}"}


def _accuracy_finding(figures: Figures) -> str:
    if not figures.curve:
        text = _("The accuracy is shown once %(count)s random rows are labelled, in at least two classes.")
        return text % {"count": MIN_MEASURED_ROWS}
    last = figures.curve[-1]
    text = _(
        "With %(labels)s labels the model is right on %(accuracy)s of %(rows)s random rows (%(low)s to "
        "%(high)s)."
    )
    values = {name: percent(getattr(last, name), 0) for name in ("accuracy", "low", "high")}
    return text % {**values, "labels": f"{figures.labels:,}", "rows": f"{figures.sample:,}"}


def scope_notices(figures: AnyFigures) -> list[str]:
    """Say which rows, and how much of each, the figures leave out."""
    notices = []
    if figures.later_rows:
        text = _(
            "These figures describe the first %(rows)s rows, and not the %(later)s that were added since. "
            "Label about %(needed)s more random rows in the queue to cover those too."
        )
        counts = {"rows": figures.rows, "later": figures.later_rows, "needed": figures.labels_needed}
        notices.append(text % {name: f"{count:,}" for name, count in counts.items()})
    if figures.cut_at:
        text = _(
            "To keep up with you, the model has read the first %(count)s characters of each row. "
            "Save the model to have it learn from whole rows, and be measured on them."
        )
        notices.append(text % {"count": f"{figures.cut_at:,}"})
    return notices


class Threshold(NamedTuple):
    """One choice on the form that accepts the saved model's suggestions."""

    checked: SureRows
    interval: tuple[float, float] | None
    acceptable: Acceptable | None


def thresholds(sure: Sequence[SureRows], figures: AnyFigures) -> list[Threshold]:
    counts = {each.probability: each for each in figures.acceptable}
    return [
        Threshold(each, interval(each.right, each.rows), counts.get(each.probability))
        for each in sure
        if each.rows
    ]


def advice(figures: AnyFigures) -> str:
    if figures.curve and not figures.beats_guessing:
        if isinstance(figures, MultiLabelFigures):
            text = _(
                "That is not clearly better than always guessing the commonest labels (%(share)s), so it "
                "suggests nothing yet."
            )
        else:
            text = _(
                "That is not clearly better than always guessing the commonest class (%(share)s), so it "
                "suggests nothing yet."
            )
        return text % {"share": percent(figures.majority_baseline, 0)}
    if figures.has_levelled:
        return _("More labels have stopped helping: the last half of them added under two points.")
    return _("More labels may still help.") if figures.curve else ""


def curve_chart(figures: AnyFigures) -> Chart | None:
    if len(figures.curve) < 2:
        return None
    if isinstance(figures, MultiLabelFigures):
        counted, measure = _("Labelled rows"), _("Micro-F1")
        points = [(each.labels, each.micro_f1) for each in figures.curve]
        hint = _(
            "Micro-F1 falls with each label that is missed or wrongly given. The band is its "
            "confidence interval."
        )
    else:
        counted, measure = _("Labels given"), _("Accuracy")
        points = [(each.labels, each.accuracy) for each in figures.curve]
        hint = _("The band is the interval that holds the true accuracy 19 times in 20.")
    bands = [(each.low, each.high) for each in figures.curve]
    series = Series(measure, points, tone=1, dots=[3] * len(points), band=bands)
    x = number_axis(counted, [0, figures.labels])
    y = share_axis(measure, [end for band in bands for end in band])
    return Chart("curve", _("Learning curve"), hint, Lines(x, y, [series]))


def labelling_exhibit(figures: AnyFigures, agreement: Sequence[Agreement]) -> Exhibit:
    wording = _multi_label_wording() if isinstance(figures, MultiLabelFigures) else _single_label_wording()
    parts = [
        curve_chart(figures),
        *_share_tables(figures.estimates, wording),
        _agreement_table(agreement, wording),
    ]
    method = wording.method % {"rows": f"{figures.sample:,}"}
    findings = list(filter(None, [score_finding(figures), advice(figures)]))
    return Exhibit(f"{method} {_share_method()}", findings, scope_notices(figures), list(filter(None, parts)))


class _Wording(NamedTuple):
    """What the results say differently for each kind of corpus."""

    label_heading: str
    method: str
    shares_hint: str
    agreement_hint: str
    no_label: str  # the name under which the share of the rows with no label is estimated


def _single_label_wording() -> _Wording:
    return _Wording(
        label_heading=_("Class"),
        method=_(
            "Accuracy was measured on %(rows)s rows drawn at random and labelled without a suggestion, each "
            "judged by a model that lacked its label (five folds), with Wilson's 95%% interval."
        ),
        shares_hint=_(
            "The model's guesses for every row, corrected by the random rows that people labelled."
        ),
        agreement_hint=_(
            "Fleiss's κ between the two labels of each row, whoever gave them: 1 is full agreement, and 0 is "
            "what chance gives. Under 0.6, make the guidance clearer."
        ),
        no_label=NO_CLASS,
    )


def _multi_label_wording() -> _Wording:
    return _Wording(
        label_heading=_("Label"),
        method=_(
            "Micro-F1 was measured on %(rows)s rows drawn at random and labelled without a suggestion, each "
            "judged by a model that lacked its labels (five folds), with a 95%% bootstrap interval."
        ),
        shares_hint=_(
            "The model's guesses for every row, corrected by the random rows that people labelled. A row "
            "counts for each of its labels, so the shares may add up to more than 100."
        ),
        agreement_hint=_(
            "Fleiss's κ between the two answers for each row, whoever gave them: 1 is full agreement, and 0 "
            "is what chance gives. Under 0.6, make that label's guidance clearer. “All” compares whole "
            "answers."
        ),
        no_label=NO_LABEL,
    )


def check_exhibit(checked: Checked) -> Exhibit:
    tables = [
        *_share_tables(checked.estimates, _single_label_wording()),
        _precision_table(checked.by_verdict),
    ]
    findings = [kept_finding(checked.kept)] if checked.kept else []
    if not checked.estimates or not checked.estimates[0].shares:
        text = _(
            "The shares are estimated once %(count)s rows of the whole file are checked. About 150 give a "
            "useful interval."
        )
        findings.append(text % {"count": MIN_SAMPLE})
    return Exhibit(_share_method(), findings, [], list(filter(None, tables)))


def kept_finding(kept: Precision) -> str:
    text = _(
        "Of %(checked)s kept rows that were checked, %(right)s are “%(label)s”: a precision of %(precision)s "
        "(%(low)s to %(high)s)."
    )
    values = {name: percent(getattr(kept, name), 1) for name in ("precision", "low", "high")}
    return text % {**values, "checked": kept.checked, "right": kept.right, "label": kept.label}


def _share_method() -> str:
    return _(
        "Shares were estimated with Wenbai %(release)s by prediction-powered inference (Angelopoulos et al. "
        "2023): the model's mean probabilities were corrected by the labelled random rows. Intervals are "
        "95%%, "
        "and skipped rows are left out."
    ) % {"release": classifier.__version__}


def _interval_columns(title: str) -> list[Column]:
    return [Column(f"{title} (%)", ".1f"), Column(_("Lower bound"), ".1f"), Column(_("Upper bound"), ".1f")]


def _share_tables(estimates: Sequence[Estimate], wording: _Wording) -> list[ExhibitTable]:
    if not estimates or not estimates[0].shares:
        return []
    columns = [Column(wording.label_heading), *_interval_columns(_("Share")), Column(_("Random rows"), ",")]

    def rows(found: Estimate) -> list[list]:
        names = {wording.no_label: _("None of these")}
        known = [
            [
                names.get(s.label, s.label),
                *(round(100 * each, 2) for each in (s.share, s.low, s.high)),
                found.sample,
            ]
            for s in found.shares
        ]
        return known or [["", None, None, None, found.sample]]

    whole = ExhibitTable(
        "shares", _("Estimated shares"), wording.shares_hint, columns, lambda: rows(estimates[0])
    )
    by_column = ExhibitTable(
        "shares-by-column",
        _("Shares by column"),
        _("A value needs %(count)s labelled random rows of its own.") % {"count": MIN_SAMPLE},
        [Column(_("Column")), Column(_("Value")), *columns],
        lambda: ([each.column, each.value, *row] for each in estimates[1:] for row in rows(each)),
    )
    return [whole, by_column] if estimates[1:] else [whole]


def _precision_table(found: Sequence[Precision]) -> ExhibitTable | None:
    columns = [Column(_("Verdict")), *_interval_columns(_("Precision")), Column(_("Random rows"), ",")]
    rows = [
        [p.label, *(round(100 * each, 2) for each in (p.precision, p.low, p.high)), p.checked] for p in found
    ]
    hint = _("The share of the rows with each verdict, decided or not, that are really of that class.")
    return ExhibitTable("precision", _("Precision"), hint, columns, lambda: rows) if rows else None


def _agreement_table(found: Sequence[Agreement], wording: _Wording) -> ExhibitTable | None:
    columns = [
        Column(wording.label_heading),
        Column(_("Rows"), ","),
        Column(_("Agreed"), ","),
        Column("κ", ".2f"),
    ]
    rows = [[each.label or _("All"), each.rows, each.agreed, each.kappa] for each in found]
    if not rows:
        return None
    return ExhibitTable(
        "agreement", _("Agreement between colleagues"), wording.agreement_hint, columns, lambda: rows
    )
