"""The ways out of a lesson, and back into it."""

import pytest

from marl_exhibits import load
from marl_exhibits.lessons.catalogue import catalogue
from tests.app.driving import choose, link_of, press, visit, widget, with_share_open

PARTS = {
    (id, number): part
    for id, lesson in catalogue()[0].items()
    for number, part in enumerate(lesson.parts)
}


@pytest.mark.parametrize(("id", "number"), [place for place, part in PARTS.items() if part.demo])
def test_the_full_page_has_the_lessons_experiment(id, number):
    demo = PARTS[id, number].demo
    there = load(link_of(press(visit("lessons", lesson=id, part=number), "Open the full page")))
    assert there.experiment == demo.exhibit.experiment
    assert there == demo.exhibit or type(there) in demo.page.views.values()


def test_the_full_page_has_the_controls_as_they_were_moved():
    app = visit("lessons", lesson="gradient-ascent", part=1, answer=2)
    choose(app, "select_slider", "η", 0.002)
    there = load(link_of(press(app, "Open the full page"))).experiment
    assert [(own.id, own.eta) for own in there.learners] == [("gradient_ascent", 0.002)] * 2


def test_back_finds_the_prediction_and_the_setting():
    app = visit("lessons", lesson="gradient-ascent", part=1)
    choose(press(app, "It grows."), "select_slider", "η", 0.002)
    press(press(app, "Next"), "Back")
    assert "Well predicted." in app.success[0].value
    assert widget(app, "select_slider", "η").value == 0.002


@pytest.mark.parametrize(("id", "number"), [place for place, own in PARTS.items() if not own.demo])
def test_share_on_words_alone_offers_no_run(id, number):
    app = with_share_open(press(visit("lessons", lesson=id, part=number - 1), "Next"))
    [link] = app.code
    assert link.value.endswith(f"?lesson={id}&part={number}&v=2") and not app.download_button
