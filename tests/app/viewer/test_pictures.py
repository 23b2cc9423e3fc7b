"""What is drawn, for every kind of world and controller and at every size."""

import importlib

import numpy as np
import pygame
import pytest
from desks import ROOM, Desk, share_of
from PIL import Image

from animat.app.viewer import drawing, theme
from animat.app.viewer.drawing.canvas import Canvas
from animat.app.viewer.drawing.text import brief
from animat.app.viewer.learners.wording import grouped
from animat.app.viewer.painter import Painter
from animat.app.viewer.session.history import SAMPLES, History
from animat.app.viewer.session.session import Session
from animat.app.viewer.worlds.moment import capture
from animat.app.viewer.worlds.pictures import picture_of
from animat.cfs.layout import Clause
from animat.files.errors import InputError
from animat.scenarios import Simulation, load

XCS = {"controller.kind": "xcs"}
RAW = {"robot.detectors": [{"kind": "ring", "raw": True}], "robot.effectors": [{"kind": "steer"}]}


@pytest.mark.parametrize(
    ("source", "overrides"),
    [
        (ROOM, {}),
        (ROOM, XCS | RAW),
        (ROOM, {"controller.kind": "reflex"}),
        (ROOM, {"controller.holland.preset": "textbook"}),
        (ROOM, {"robot.detectors": [{"kind": "ring", "beams": 200, "sectors": 100, "arc": 360}]}),
        ("wall-follower", {}),
        ("compass", {}),
        (ROOM, {"robot.model": "thymio2"}),
        (ROOM, {"robot.detectors": [{"kind": "clearance"}], "controller.holland.memory": True}),
        ("goal", {}),
        ({"world": {"kind": "maze"}}, {}),
        ({"world": {"kind": "corridor", "delay": 100}}, {}),
        ({"world": {"kind": "multiplexer", "bits": 70}}, XCS),
        ({"world": {"kind": "multiplexer", "real": True}}, {}),
        ({"world": {"kind": "frog"}}, {}),
        ({"world": {"kind": "gymnasium"}}, XCS),
        ({"world": {"kind": "gymnasium", "id": "CartPole-v1"}}, XCS),
        ({"world": {"kind": "gymnasium", "id": "MountainCar-v0", "real": True}}, {}),
    ],
)
def test_each_phase_looks_different_and_no_panel_is_blank(source, overrides):
    desk, looks = Desk(source, overrides, steps=300), set()
    for _ in range(6):
        desk.press("right")
        looks.add(desk.image(desk.dashboard.bus).tobytes())
    assert len(looks) == 6
    for selected in (
        None,
        *(partner.rule for pool in desk.session.flow().pools[:1] for partner in pool.partners[:1]),
    ):
        desk.session.selected = selected
        desk.press("left", "left", "m")
        for panel in desk.dashboard.places:
            assert share_of(theme.PAPER, desk.image(panel)[9:-9, 9:-9]) < 0.99


@pytest.mark.parametrize("size", [(1024, 640), (3840, 2160), (700, 1100), (2500, 600), (200, 120)])
def test_panels_fit_the_window_without_overlapping(size):
    desk = Desk(steps=300)
    pygame.display.set_mode(size)
    for key in ("down", "2"):
        desk.press(key)
        areas = [desk.canvas.pixels(box) for box in desk.dashboard.places.values()]
        assert desk.canvas.surface.size == size and len(areas) == (6 if key == "down" else 3)
        assert all(pygame.Rect((0, 0), size).contains(a) and len(a.collidelistall(areas)) == 1 for a in areas)


def colours_at(simulation, places):
    picture, surface = picture_of(simulation), pygame.Surface((600, 600))
    simulation.loop.sense()
    picture.draw(Canvas(surface, 1), capture(simulation), None)
    return [
        tuple(surface.get_at([round(v) for v in picture.camera.to_canvas(*place)]))[:3] for place in places
    ]


def test_only_the_sectors_whose_bits_are_set_are_lit():
    simulation = Simulation(load({"robot": {"start": [3, 0.4, 0]}}))  # a wall on its right
    crate, right, left = colours_at(simulation, [(5, 5), (3, 0.1), (3, 0.7)])
    assert right[0] < left[0] - 40 < crate[0] - 50  # the blue of an input takes out the red


@pytest.mark.parametrize("yaw", [0, 0.6])
def test_a_map_is_drawn_where_its_walls_are(tmp_path, yaw):
    pixels = np.full((40, 60), 254, np.uint8)
    pixels[4:12, 40:52] = 0
    Image.fromarray(pixels).save(tmp_path / "floor.png")
    keys = f"origin: [-2, 1, {yaw}]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2"
    (tmp_path / "floor.yaml").write_text(f"image: floor.png\nresolution: 0.1\n{keys}")
    simulation = Simulation(
        load({"world": {"map": str(tmp_path / "floor.yaml")}, "robot": {"start": [-1.5, 2.5]}})
    )
    places = simulation.world.map.to_world(np.array([(46.0, 32), (46, 8), (14, 32)]))
    block, *floor = colours_at(simulation, places)
    assert max(block) < 140 and floor == [theme.FLOOR] * 2


def test_the_painter_needs_no_display_and_outlives_pygame_quit():
    painter = Painter(Simulation(load("race")))
    first = painter.rgb_array((300, 200))
    pygame.quit()
    assert first.shape == (200, 300, 3) and share_of(theme.SOLID, first) > 0.01
    assert np.array_equal(painter.rgb_array((300, 200)), first) and not pygame.display.get_init()


def test_the_heat_map_counts_each_step_up_to_the_present_once():
    session = Session(Simulation(load(ROOM)))
    for step in (2530, 700, 1200):
        session.seek(step)
        assert session.picture.heat_map.visits.sum() == step


def test_curves_agree_with_the_result_in_bounded_memory():
    simulation = Simulation(load(ROOM, {"controller.kind": "random"}))
    simulation.observers.append(history := History(simulation))
    simulation.step(5000)
    for name in ("collisions", "cells"):
        steps, values = history.curve(simulation.scenario.metrics[name], 0)
        assert steps.tolist() == [1000, 2000, 3000, 4000, 5000]
        assert values.tolist() == [window[name] for window in simulation.windows()]
    for _ in range(3000):
        simulation.step(100)
    steps, _ = history.curve(simulation.scenario.metrics["collisions"], 0)
    assert len(history.steps) == SAMPLES and steps[-1] > 300_000 and np.diff(steps).max() < 5000


def test_figures_and_clauses_are_put_briefly():
    figures = [0, 1e-9, 0.03123, 12.54, 999.7, 12_345, 999_999, 1e100]
    assert [brief(f) for f in figures] == ["0", "0", "0.031", "12.5", "1,000", "12.3k", "1M", "1e+100"]
    clauses = [
        Clause("north", "a wall"),
        Clause("", "bumped"),
        Clause("east", "empty"),
        Clause("west", "a wall"),
    ]
    assert grouped(clauses) == "north, west: a wall; bumped; east is empty"


def test_a_window_shrunk_to_nothing_goes_on_working():
    desk = Desk()
    pygame.display.set_mode((1, 1))
    desk.press("down", "down")
    assert desk.simulation.steps == 2


def test_plain_pygame_is_refused_with_the_cure(monkeypatch):
    monkeypatch.delattr(pygame, "IS_CE")
    with pytest.raises(InputError, match="pip uninstall -y pygame pygame-ce && pip install pygame-ce"):
        importlib.reload(drawing)
