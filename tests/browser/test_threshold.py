import pytest
from django.template.loader import render_to_string

from classifier.presenters.reports.thresholds import threshold_choices
from tests.charted import charts_of, four_rows

HEAD = """<!doctype html><meta charset="utf-8">
<link rel="stylesheet" href="/static/css/layout.css"><link rel="stylesheet" href="/static/css/charts.css">
<script type="module" src="/static/js/threshold.js"></script>"""


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_slider_moves_the_ring_and_the_sentence_and_posts_its_threshold(visit):
    curves = four_rows()
    context = {"thresholds": threshold_choices(curves, coverage=0.5), "action": "/chart", "csrf_token": "x"}
    html = render_to_string("charts/figure.html", {"chart": charts_of(curves)["coverage"], **context})
    page = visit()
    page.route("**/chart", lambda route: route.fulfill(body=HEAD + html, content_type="text/html"))
    page.goto("/chart")
    slider, sentence = page.get_by_label("Try a threshold"), page.locator(".threshold p").first
    ring, dots = page.locator(".ring"), page.locator("[data-series] circle")

    assert sentence.inner_text() == "At 90% or more, it decides 50.0% of rows and is right on 100% of those."
    assert centre(ring) == pytest.approx(centre(dots.nth(2)), abs=1)
    slider.press("Home")
    assert centre(ring) == pytest.approx(centre(dots.first), abs=1)
    slider.press("End")
    assert sentence.inner_text() == "At 99.99% or more, it decides no rows."
    assert not ring.is_visible()

    slider.press("ArrowRight")
    with page.expect_request(lambda request: request.method == "POST") as posted:
        page.get_by_role("button", name="Save as a new version").click()
    assert posted.value.post_data_json["confidence"] == "0.9998"
