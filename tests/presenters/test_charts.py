import re
from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup
from django.template.loader import render_to_string
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from classifier.engine.evaluation.curves import THRESHOLDS, curves_of
from classifier.presenters.charts.axes import log_axis, number_axis, share_axis
from classifier.presenters.charts.canvas import COLOURS, fitted, width_of
from classifier.presenters.charts.chart import Chart, svg_file
from classifier.presenters.charts.lines import Lines, Series
from classifier.presenters.reports.report_charts import learning_chart, report_charts
from classifier.presenters.reports.thresholds import share, threshold_choices
from tests.charted import MODEL, NO_EVIDENCE, ROWS, charts_of, curves_for, four_rows, worked
from tests.needs import ROOT
from tests.pages import table_rows, texts


def figure(chart, **context):
    html = render_to_string("charts/figure.html", {"chart": chart, "csrf_token": "token", **context})
    return BeautifulSoup(html, "html.parser")


def drawn(chart, tag):
    return ElementTree.fromstring(svg_file(chart).encode()).findall(f".//{{*}}{tag}")


def test_a_report_has_six_charts_with_their_figures_in_tables():
    charts = charts_of(four_rows())
    assert list(charts) == ["coverage", "calibration", "precision-recall", "roc", "length", "source"]
    tables = {name: table_rows(figure(chart), "table") for name, chart in charts.items()}
    assert ["60%", "100%", "75.0%"] in tables["coverage"]
    assert ["99.9%", "0%", "–"] in tables["coverage"]
    assert tables["calibration"][-1] == ["90–100%", "2", "97.0%", "100%"]
    assert tables["roc"] == tables["precision-recall"] == [["a", "2", "1.0000"], ["b", "2", "1.0000"]]
    assert tables["length"][1] == ["4–7", "2", "100%", "34.2%–100%"]
    assert tables["source"][0] == ["y", "2", "50.0%", "9.5%–90.5%"]


def test_a_chart_with_nothing_to_show_is_left_out():
    blank = curves_for(NO_EVIDENCE[:1])
    assert report_charts(blank, MODEL.labels, coverage=0, accuracy_decided=None) == {}
    assert threshold_choices(blank) == []
    one_class = curves_for([row for row in ROWS[:100] if row[0] == "sea"])
    assert not charts_of(one_class, MODEL.labels).keys() & {"precision-recall", "roc", "source"}


def test_a_rule_that_decides_nothing_has_no_marker():
    charts = report_charts(four_rows(), "ab", coverage=0, accuracy_decided=None)
    assert "own rule" not in svg_file(charts["coverage"])
    assert "own rule" in svg_file(charts_of(four_rows())["coverage"])


def test_a_very_good_model_is_zoomed_in_on_and_the_chart_says_so():
    truth = np.arange(2000) % 2
    probabilities = 1 / (1 + np.exp(np.random.default_rng(0).normal(2.3 - 4.6 * truth)))
    roc = charts_of(curves_of(worked(truth, probabilities), [5] * 2000, [""] * 2000))["roc"]
    assert (roc.plot.x.high, roc.plot.y.low) == (0.05, 0.95)
    assert "zoomed" in roc.note
    assert charts_of(four_rows())["roc"].plot.x.high == 1


def test_the_drawn_steps_of_precision_enclose_the_average_precision():
    curves = curves_for(ROWS[:60] + NO_EVIDENCE)
    lines = charts_of(curves, MODEL.labels)["precision-recall"].plot.series
    areas = [np.trapezoid(*np.transpose(line.points)[::-1]) for line in lines]
    assert areas == pytest.approx([each.average_precision for each in curves.classes], abs=1e-5)


def test_points_are_drawn_at_their_ticks():
    chart = learning_chart([(100, 0.72), (10_000, 0.78), (1000, 0.76)])
    ticks = {each.text: each for each in drawn(chart, "text")}
    dots = [(float(each.get("cx")), float(each.get("cy"))) for each in drawn(chart, "circle")]
    assert [x for x, _ in dots] == [float(ticks[name].get("x")) for name in ("100", "1,000", "10,000")]
    baselines = [float(ticks[name].get("y")) for name in ("72%", "76%", "78%")]
    assert [y + 4.2 for _, y in dots] == pytest.approx(baselines)


def test_ten_lines_differ_without_colour():
    series = [Series(str(place), [(-3, 0), (40, place)], place % 6) for place in range(10)]
    chart = Chart("ten", "", "", Lines(number_axis("x", (-3, 40)), number_axis("y", (0, 9)), series), (), ())
    assert len({group.get("stroke-dasharray") for group in drawn(chart, "g")} - {None}) == 10


def test_labels_stay_text_in_the_file_and_on_the_page():
    labels = ("<script>&]]>", 'a"\x00\x0b\ufffeb')
    charts = charts_of(four_rows(labels, labels * 2), labels)
    for chart in (charts["roc"], charts["source"]):
        assert {"<script>&]]>", 'a"   b'} <= {each.text for each in drawn(chart, "text")}
        assert not figure(chart).select("script")


def test_a_file_needs_no_style_sheet():
    chart = charts_of(four_rows())["roc"]
    assert drawn(chart, "rect")[0].get("fill") == "#ffffff"
    assert all(each.get("fill") in COLOURS.values() for each in drawn(chart, "text"))
    light = (ROOT / "static/css/tokens.css").read_text("utf-8").split("@media")[0]
    assert set(COLOURS.values()) - set(re.findall("#[0-9a-f]{6}", light)) == {"#ffffff"}


@given(st.lists(st.integers(-(10**6), 10**6), min_size=1), st.integers(-9, 6))
def test_an_axis_covers_any_numbers_with_a_few_different_ticks(digits, power):
    values = [digit * 10.0**power for digit in digits]
    axis = number_axis("", values)
    assert 2 <= len(set(axis.ticks.values())) == len(axis.ticks) <= 6
    assert all(-1e-5 < axis.place(value, 0, 1) < 1 + 1e-5 for value in values)


@given(st.lists(st.floats(0, 1), min_size=1), st.lists(st.integers(1, 10**8), min_size=1))
def test_axes_of_shares_and_counts_cover_their_values(shares, counts):
    shares_axis, counts_axis = share_axis("", shares, margin=0.002), log_axis("", counts)
    assert 0 <= shares_axis.low <= min(shares) <= max(shares) <= shares_axis.high <= 1
    assert all(0 <= counts_axis.place(count, 0, 1) <= 1 for count in counts)


def test_ticks_that_would_touch_lose_every_second_text():
    marks = log_axis("", (7000, 716_000)).across(0, 250)
    assert [text for _, text in marks] == ["1,000,000", "", "100,000", "", "10,000", ""]


def test_a_long_label_keeps_both_its_ends():
    short = fitted("钦定四库全书总目提要卷一百四十八", 120)
    assert (short, width_of(short)) == ("钦定四库全书…四十八", 120)


def test_a_share_never_rounds_to_all_or_none():
    assert list(map(share, (0, 0.0002, 0.951, 0.99996, 1))) == ["0%", "0.02%", "95.1%", "99.996%", "100%"]


def control(**context):
    curves = four_rows()
    choices = threshold_choices(curves, coverage=0.5)
    return figure(charts_of(curves)["coverage"], thresholds=choices, **context)


def test_without_scripts_each_option_says_what_its_threshold_gives():
    page = control(action="/save/")
    assert texts(page, "option[selected]") == ["90%: decides 50.0%, right on 100%"]
    assert texts(page, "option")[-1] == "99.99%: decides no rows"
    assert page.select("form[method=post][action='/save/'] button")
    assert not control().select("button:not(.needs-script), [action]")


def test_numbers_for_machines_keep_their_point_in_any_language():
    with translation.override("de"):
        page = control()
    assert tuple(float(each["value"]) for each in page.select("[name=confidence] option")) == THRESHOLDS
    assert page.select_one("option")["data-point"] == "[1.000000, 0.750000]"
