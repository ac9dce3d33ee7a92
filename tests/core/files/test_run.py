import re

import numpy as np
import pytest
from selectolax.lexbor import LexborHTMLParser

import core
from core.base.frozen import replace
from core.base.worksheet import plain
from core.data.split import Part
from core.files import run
from core.files.run import Run, run_page
from core.training.frame import frame_at
from core.training.timeline import Timeline
from tests.datasets import SMALL, table


def slides(page):
    return [
        LexborHTMLParser(text)
        for text in re.findall('<template class="slide".*?>(.*?)</template>', page, re.S)
    ]


def test_the_points_tab_has_every_step_with_its_arithmetic_in_under_five_megabytes():
    experiment = core.train("blobs", model="perceptron")
    page, timeline = run_page(experiment, []), Timeline.begin(experiment.setup()).advanced(10**6)
    found = slides(page)
    assert (len(found), len(page.encode()) < 5_000_000) == (timeline.last_step + 1, True)
    for step in (1, 2, 40, timeline.last_step):
        lines = [
            plain(line) for part in frame_at(timeline, step).last_step.worksheet() for line in part.lines
        ]
        assert set(lines) <= {node.text() for node in found[step].css("p")}
    assert not re.search(r"src=|href=|url\(|@import|https?:", page)


def test_the_regions_are_the_models_verdicts():
    experiment = core.train("moons", model="tree")
    chart = Run.of(experiment, []).chart
    *painted, _ = chart.regions(experiment.classifier)
    agreed = []
    for mark in painted:
        boxes = np.array(re.findall(r"M(\d+) (\d+)h(\d+)v(\d+)", mark.attributes["d"]), float)
        middles = chart.window.to_plane(
            boxes[:, :2] + boxes[:, 2:] / 2 - chart.places(chart.window.to_plane(np.zeros(2)))
        )
        agreed += list(
            experiment.classifier.predict(chart.plane.items(middles)).labels
            == int(mark.attributes["class"][-1])
        )
    assert len(agreed) > 5 and np.mean(agreed) > 0.9


def test_users_text_stays_text_and_the_test_part_stays_out():
    name = '</template></script><img src=x onerror="alert(1)">'
    experiment = core.train(
        table([name, "b"] * 10, **{name: range(20), "y": [0, 1] * 10}), model="perceptron"
    )
    page = run_page(replace(experiment, note=name), [])
    assert ("<img" in page, page.count("</script>"), "&lt;img" in page) == (False, 1, True)
    labels = experiment.dataset.labels.copy()
    labels[experiment.split.rows(Part.TEST)] ^= 1
    assert (
        run_page(replace(experiment, note=name, dataset=replace(experiment.dataset, labels=labels)), [])
        == page
    )


@pytest.mark.parametrize("kind", SMALL)
def test_a_long_run_keeps_its_first_and_last_steps_and_says_how_many(kind, monkeypatch):
    monkeypatch.setattr(run, "MOST_STEPS", 4)
    page = run_page(core.train(SMALL[kind](30), model="naive-bayes"), [])
    steps = [int(own.css_first("h2").text().split()[1]) for own in slides(page)]
    assert (steps[0], steps[-1], steps == sorted(set(steps))) == (0, 18, True)
    assert "holds 4 of the run’s 18 steps" in page and 'class="region' in page
