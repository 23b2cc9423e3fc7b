"""`animat watch` and `--record`, from the command line."""

import inspect
import json
import signal
import sys
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from animat.app.commands.run import run as run_command
from animat.app.commands.watch import watch
from animat.app.recording.film import FRAMES, frame_steps
from animat.app.viewer import theme
from animat.app.viewer.blackboard.window import BlackboardWindow
from animat.app.viewer.display import INVISIBLE, display
from animat.app.viewer.waiting import while_waiting
from animat.app.viewer.window import Window
from animat.scenarios import load, run


def digest(steps, seed=0):
    return run(load("avoid", {"steps": steps, "seed": seed})).digest


@pytest.fixture(autouse=True)
def dummy_window(monkeypatch):
    monkeypatch.setattr("animat.app.viewer.display.INVISIBLE", ())


@pytest.fixture
def in_frames(monkeypatch):
    """Do one thing before each of the window's first frames."""
    deeds, frame = [], Window.frame

    def scripted(window):
        if deeds:
            deeds.pop(0)()
        frame(window)

    monkeypatch.setattr(Window, "frame", scripted)
    return lambda *more: deeds.extend(more)


def key(code):
    return lambda: pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=code, mod=0, unicode=""))


def close():
    pygame.event.post(pygame.event.Event(pygame.QUIT))


def test_watch_takes_every_option_of_run():
    assert set(inspect.signature(run_command).parameters) <= set(inspect.signature(watch).parameters)


def test_a_json_watch_ends_by_itself_with_the_digest_and_the_files_of_a_run(animat):
    options = ["avoid", "--steps", 2500, "--json"]
    watched = animat("watch", *options, "--speed", "full", "--trace", "w.csv", "--save-rules", "w.rules").json
    ran = animat("run", *options, "--trace", "r.csv", "--save-rules", "r.rules").json
    assert watched | {"seconds": 0} == ran | {"seconds": 0}
    assert all(Path(f"w.{end}").read_text() == Path(f"r.{end}").read_text() for end in ("csv", "rules"))


@pytest.mark.parametrize(("leave", "code"), [(close, 0), (lambda: signal.raise_signal(signal.SIGINT), 130)])
def test_leaving_early_writes_the_files_and_the_run_can_be_resumed(animat, in_frames, leave, code):
    in_frames(key(pygame.K_DOWN), key(pygame.K_RIGHT), leave)
    files = ["--checkpoint", "a.npz", "--save-rules", "a.rules", "--record", "a.png"]
    assert animat("watch", "--steps", 1200, *files).code == code
    assert {path.name for path in Path().iterdir()} == {"a.npz", "a.rules", "a.png"}
    assert animat("watch", "--resume", "a.npz", "--speed", "full", "--json").json["digest"] == digest(1200)


@pytest.mark.parametrize(("code", "seed"), [(pygame.K_r, 4), (pygame.K_n, 5)])
def test_a_restart_keeps_the_changes_from_the_start(animat, in_frames, code, seed):
    pointer = pygame.event.Event(pygame.MOUSEMOTION, pos=(250, 200))
    in_frames(
        key(pygame.K_DOWN),
        lambda: pygame.event.post(pointer),
        key(pygame.K_b),
        key(pygame.K_x),
        key(code),
        key(pygame.K_w),
    )
    result = animat("watch", "--seed", 4, "--steps", 600, "--speed", "full", "--json").json
    saved = load("avoid-edited.scenario.yaml")
    assert [(event.at, event.kind) for event in saved.events] == [(0, "add")]
    assert (result["seed"], result["digest"]) == (seed, run(saved).digest)


def test_from_pauses_at_its_step(animat, in_frames):
    in_frames(*[lambda: None] * 30, close)
    assert digest(1234) in animat("watch", "--from", 1234).out
    outcome = animat("watch", "--from", 20_001)
    assert outcome.code == 2 and "--from" in outcome.err


def test_the_files_of_a_run_that_was_wound_back_and_changed_are_those_of_its_replay(animat, in_frames):
    in_frames(*map(key, [pygame.K_DOWN] * 5 + [pygame.K_UP] * 2 + [pygame.K_x, pygame.K_w, pygame.K_SPACE]))
    options = ["--steps", 200, "--speed", "full", "--json"]
    animat("watch", *options, "--trace", "w.csv", "--record", "w.png", "--report", "w.html")
    animat("run", "avoid-edited.scenario.yaml", "--trace", "r.csv")
    assert Path("w.csv").read_text() == Path("r.csv").read_text()


def test_a_second_run_changes_nothing_in_the_first(animat):
    options = ["--steps", 600, "--speed", "full", "--json"]
    assert animat("watch", *options, "--versus", "controller.kind=random").json["digest"] == digest(600)
    outcome = animat("watch", *options, "--versus", "controler.kind=random")
    assert outcome.code == 2 and "controller" in outcome.err


def test_ctrl_c_saves_the_edits_that_it_could_not_ask_about(animat, in_frames):
    in_frames(key(pygame.K_DOWN), key(pygame.K_x), lambda: signal.raise_signal(signal.SIGINT))
    outcome = animat("watch")
    assert outcome.code == 130 and "avoid-edited.scenario.yaml" in outcome.err
    assert [event.kind for event in load("avoid-edited.scenario.yaml").events] == ["reward"]


def test_a_tour_opens_at_its_first_stop_and_goes_on_to_the_next(animat, in_frames):
    Path("found.yaml").write_text(
        "extends: avoid\ntour: [{at: 36, note: Look}, {at: 90, show: bus, phase: bid}]"
    )
    in_frames(*[lambda: None] * 10, close)
    assert digest(36) in animat("watch", "found.yaml").out
    in_frames(key(pygame.K_PAGEDOWN), *[lambda: None] * 10, close)
    assert digest(90) in animat("watch", "found.yaml").out


def test_the_gallery_opens_a_lesson_or_says_why_not_and_the_files_hold_the_first_run(animat, monkeypatch):
    Path("bad.yaml").write_text("steps: none")
    seen, frame = [], Window.frame

    def scripted(window):
        seen.append((window.lab.session.simulation.scenario.name, window.lab.notice))
        window.playback.pause()
        window.lab.browsing = True
        frame(window)
        if len(seen) == 1:
            next(button for _, button in window.dashboard.gallery.buttons if button.label == "lesson-1").act()
        else:
            window.lab.end(Path("bad.yaml") if len(seen) == 2 else "quit")

    monkeypatch.setattr(Window, "frame", scripted)
    outcome = animat("watch", "--json", "--checkpoint", "a.npz")
    assert [name for name, _ in seen] == ["avoid", "1. Matching", "1. Matching"] and "bad.yaml:1" in seen[2][
        1
    ]
    assert outcome.json["scenario"] == "avoid" and Path("a.npz").exists()


def test_a_rule_file_opens_on_the_blackboard_which_takes_no_options_of_a_run(animat, monkeypatch):
    boards = []
    monkeypatch.setattr(BlackboardWindow, "run", lambda window, _: boards.append(window.board))
    Path("mine.rules").write_text("00 / 01")
    assert animat("watch", "mine.rules").code == 0 and len(boards[0].sheet.rules) == 1
    outcome = animat("watch", "mine.rules", "--steps", 5)
    assert outcome.code == 2 and "blackboard" in outcome.err


def test_closing_the_window_while_it_waits_stops_the_work():
    stopped = []

    def work():
        try:
            close()
            while True:
                time.sleep(0.01)
        finally:
            stopped.append(True)

    with display("waiting"):
        assert while_waiting(work) is None and stopped


def test_the_dummy_driver_is_no_display(animat, monkeypatch):
    monkeypatch.setattr("animat.app.viewer.display.INVISIBLE", INVISIBLE)
    assert "no display" in animat("watch", "--steps", 3).err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_so_and_writes_a_new_gif_of_real_frames(animat, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    Path("avoid.gif").write_text("mine")
    outcome = animat("watch", "--steps", 30)
    assert outcome.code == 0 and "no display" in outcome.err and "Wrote avoid-2.gif" in outcome.out
    assert digest(30) in outcome.out and Path("avoid.gif").read_text() == "mine"
    with Image.open("avoid-2.gif") as gif:
        first = np.array(gif.convert("RGB"))
        gif.seek(30)
        assert gif.n_frames == 31 and not np.array_equal(first, np.array(gif.convert("RGB")))
    assert 0.02 < (first == theme.SOLID).all(axis=2).mean() < 0.3


def test_an_mp4_has_every_frame(animat):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    assert animat("run", "avoid", "--steps", 12, "--record", "a.MP4", "--json").json["digest"] == digest(12)
    assert ffmpeg.count_frames_and_secs("a.MP4")[0] == 13


def test_recording_a_noisy_eventful_run_does_not_change_it(animat):
    events = json.dumps([{"every": 4, "do": "swap_wheels"}])
    options = ["avoid", "--steps", 24, "--set", f"events={events}", "--set", "robot.detectors.0.dropout=0.5"]
    recorded = animat("run", *options, "--json", "--record", "a.gif").json
    assert recorded["digest"] == animat("run", *options, "--json").json["digest"]


@given(st.integers(0, 10**6), st.integers(0, 3000) | st.integers(0, 10**15), st.sampled_from([1, 4]))
def test_any_run_becomes_a_bounded_number_of_frames_from_its_first_step_to_its_last(first, length, stride):
    steps = frame_steps(first, first + length, stride)
    assert (steps[0], steps[-1]) == (first, first + length) and len(steps) <= FRAMES + 1
    assert all(a < b for a, b in pairwise(steps))


@pytest.mark.parametrize("command", ["run", "watch"])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--record", "a.avi"], ".gif, .mp4 or .png"),
        (["--record", "nowhere/a.mp4"], "cannot be written"),
        (["--record", "a.gif", "--save-rules", "a.gif"], "two outputs"),
        (["--record", "a.mp4"], "imageio-ffmpeg"),
    ],
)
def test_a_recording_that_could_not_be_written_is_refused_first(animat, monkeypatch, command, options, cause):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    outcome = animat(command, "avoid", "--steps", 10**12, *options)
    assert outcome.code == 2 and cause in outcome.err and not list(Path().iterdir())


@pytest.mark.parametrize("speed", ["0", "-3", "nan", "brisk"])
def test_a_bad_speed_is_refused(animat, speed):
    outcome = animat("watch", f"--speed={speed}")
    assert outcome.code == 2 and "--speed" in outcome.err
