from pathlib import Path

import pytest
from PIL import Image

from animat.scenarios import InputError, Simulation, load
from animat.scenarios.spec.loading import parse_assignments, revise
from animat.scenarios.spec.seeds import parse_seeds


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(text, name="a.yaml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return name


def complaint(source, overrides=None):
    with pytest.raises(InputError) as caught:
        Simulation(load(source, overrides))
    return str(caught.value)


def test_a_file_with_no_keys_is_an_empty_room_with_the_reference_robot():
    scenario = load(written("{}"))
    assert (scenario.name, scenario.world.kind, scenario.world.obstacles) == ("a", "arena", ())
    assert [detector.kind for detector in scenario.robot.detectors] == ["ring", "body"]


def test_a_file_saved_on_windows_reads_as_meant():
    clean = load(written("dt: 0.1\nworld:\n  obstacles: [{kind: box, at: [1, 2], size: [1, 1]}]\n"))
    hurried = "\ufeffdt: 1e-1  \r\nworld:\r\n  obstacles: [{kind: Box, at: [1,2], size: [1, 1],}]"
    assert load(written(hurried)).model_dump() == clean.model_dump()


def test_every_mistake_is_given_in_one_pass():
    text = """\
stepz: 10
dt: -0.1
robot:
  radius: 0.1
  radius: 0.2
  detectors: [{kind: rng}]
controller: {kind: holand}
events:
  - {at: 5, do: remov, name: door}
expect:
  - {metric: colisions, below: 1}
  - {metric: forward, last: 30000, above: 1}
"""
    lines = complaint(written(text)).splitlines()
    for line, words in [
        (1, "did you mean 'steps'"),
        (2, "dt: should be greater than 0"),
        (5, "given twice"),
        (6, "did you mean 'ring'"),
        (7, "did you mean 'holland'"),
        (9, "did you mean 'remove'"),
        (11, "did you mean 'collisions'"),
        (12, "does not fit in a run of 20,000"),
    ]:
        assert any(found.startswith(f"a.yaml:{line}: ") and words in found for found in lines), (line, lines)
    assert len(lines) == 8


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("steps: 1\n\tdt: 2", "a.yaml:2: not valid YAML: indent with spaces"),
        ("```yaml\nsteps: 1\n```", "a.yaml:1: not valid YAML: remove the ```"),
        ("world: {courses: *.yaml}", "needs quotes"),
        ("steps: 1".encode("utf-16-le"), "save it as UTF-8"),
        ("steps: 1\n---\nsteps: 2", "a.yaml:2: a second YAML document"),
        ("- 1\n- 2", "a.yaml:1: a scenario is a mapping"),
        ("steps: !!python/object/apply:os.getpid []", "a.yaml:1"),
        ("dt: .nan", "a.yaml:1: dt: should be a finite number"),
        ("steps: true", "should be a number, not true"),
        ("description: é".encode("cp1252"), "a.yaml:1: is not UTF-8"),
        ("a: " + "[" * 5000, "nested more than"),
        ("a: &a [*a]", "nested more than"),
        ("#" * 3_000_000, "larger than the limit"),
        ("extends: a.yaml", "a.yaml:1: extends goes round in a cycle"),
        ("\nextends: avoyd", "a.yaml:2: there is no scenario 'avoyd'; did you mean 'avoid'"),
        ("world:\n  map: gone.png", "a.yaml:2: world.map"),
        ("controller:\n  rules: gone.rules", "a.yaml:2: controller.rules: there is no file"),
        ("controller:\n  kind: fixed\n  action: forwad", "did you mean 'forward'"),
        ("robots: {../up: {}}", "a robot's name"),
        ("robots:\n  a:\n    speed: -1", "a.yaml:3: robots.a.robot.speed"),
        ("world: {kind: multiplexer}\nrobot: {detectors: [ring]}", "a.yaml:2: robot.detectors.0"),
        ("events:\n - {at: 1, do: remove, name: dor}", "a.yaml:2: events.0.name: unknown obstacle"),
        ("events:\n - {do: stop}", "a.yaml:2: events.0: needs either"),
        ("events:\n - {at: 9, do: set, values: {dt: 1}}", "cannot change during a run"),
        ("events:\n - {at: 9, do: set, values: {robot.reward.colision: 1}}", "did you mean 'collision'"),
        ("events:\n - {at: 9, do: set, values: {controller.holland.max_rules: 9}}", "a.yaml:2: events.0"),
        ("events:\n - {at: 9, do: break_sensor, sectors: lft}", "did you mean 'left'"),
        (
            "world:\n  obstacles: [{kind: circle, at: [1, 1], radius: 0.5}]\nrobot:\n  start: [1, 1, 0]",
            "a.yaml:4: robot.start",
        ),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_mistake_is_refused_with_its_place(text, words):
    assert words in complaint(written(text))


def test_aliases_that_expand_without_end_are_refused():
    levels = ["a0: &a0 [x, x, x, x, x, x, x, x, x]"]
    levels += [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    assert "aliases are expanded" in complaint(written("\n".join(levels)))


def test_a_mistake_in_an_extended_file_names_that_file():
    written("\ndt: 0", "base/b.yaml")
    assert "b.yaml:2: dt" in complaint(written("extends: base/b.yaml"))


def test_mappings_merge_lists_replace_and_null_unsets():
    written("robot: {radius: 0.2, speed: 1, start: [1, 1], reward: {turn: -1}, detectors: [ring]}", "b.yaml")
    robot = load(written("extends: b.yaml\nrobot: {speed: 2, start: null, detectors: [body]}")).robot
    assert (robot.radius, robot.speed, robot.start, robot.reward.turn) == (0.2, 2, None, -1)
    assert [detector.kind for detector in robot.detectors] == ["body"]
    assert len(load("a.yaml", {"robot.detectors": None}).robot.detectors) == 2
    assert load("a.yaml", {"controller.xcs.preset": None}).controller == load("a.yaml").controller


def test_a_map_or_a_new_kind_drops_the_inherited_world():
    Path("maps").mkdir()
    Image.new("L", (40, 40), 255).save("maps/room.png")
    written("extends: avoid\nworld: {map: {file: room.png, resolution: 0.1}}", "maps/a.yaml")
    assert load("maps/a.yaml").world.obstacles == ()
    assert Simulation(load("maps/a.yaml", {"world.map.resolution": 0.2})).world.bounds[2] == pytest.approx(8)
    dotted = load("avoid", {"world.map.resolution": 0.2, "world.map.file": "maps/room.png"})
    assert dotted.world.obstacles == ()
    assert load("avoid", {"world.bits": 11, "world.kind": "multiplexer"}).world.bits == 11


def test_inherited_expectations_do_not_stop_a_shorter_run():
    assert load(written("extends: avoid\nsteps: 100")).steps == 100


def test_a_number_indexes_a_list_even_one_that_the_world_supplies():
    overrides = parse_assignments(["world.obstacles.0.count=3", "robot.detectors.0.beams=28"])
    scenario = load("avoid", overrides)
    assert (scenario.world.obstacles[0].count, scenario.robot.detectors[0].beams) == (3, 28)
    assert "list of 1" in complaint("avoid", {"world.obstacles.5.count": 3})


def test_each_robot_goes_on_top_of_the_shared_settings():
    robots = {"a": None, "b": {"speed": 1, "controller": "reflex"}, "c": {"robot": {"speed": 2}}}
    members = load({"robot": {"radius": 0.2}, "robots": robots}).members
    found = [(m.robot.radius, m.robot.speed, m.controller.kind) for m in members.values()]
    assert found == [(0.2, 0.5, "holland"), (0.2, 1, "reflex"), (0.2, 2, "holland")]


def test_revising_keeps_the_seed_and_the_earlier_keys():
    scenario = revise(load("avoid", {"dt": 0.2}).with_seed(7), {"controller.kind": "xcs"})
    assert (scenario.dt, scenario.seed, scenario.controller.kind) == (0.2, 7, "xcs")


def test_seeds():
    assert parse_seeds("1, 5,10..12") == parse_seeds([1, 5, "10..12"]) == (1, 5, 10, 11, 12)
    for mistaken in ("3..1", "0-9", "1,1", "", "0..99999999999", -1):
        with pytest.raises(ValueError, match=r"seed|backwards"):
            parse_seeds(mistaken)
