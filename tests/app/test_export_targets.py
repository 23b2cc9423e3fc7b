"""Exports where people use them: in C++, on an Arduino and under MicroPython."""

import json
import shutil
import subprocess
from pathlib import Path

import chips
import numpy as np
import pytest
from exported import WARNINGS, frozen, in_python, learned, recorded

from animat.app.export.source import export
from animat.cfs.rulefile import read_rules
from animat.scenarios import load
from animat.scenarios.condensing import condense

needs_avr = pytest.mark.skipif(chips.ABSENT, reason="needs Debian's gcc-avr, arduino-core-avr and simavr")
needs_micropython = pytest.mark.skipif(not shutil.which("micropython"), reason="needs micropython")

XCS = {"controller.kind": "xcs"}
SONARS = {"robot.detectors": [{"kind": "ring", "angles": [45, 0, -45], "thresholds": [0.5, 0.2]}, "body"]}


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    return chips.build_core(tmp_path_factory.mktemp("core"))


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_cpp_can_include_a_controller_twice_and_hold_three(animat):
    for name, command in (("pilot", "turn left"), ("guard", "turn right"), ("", "forward")):
        Path("one.rules").write_text(f"Always {command}")
        named = ["--name", name] * bool(name)
        assert (
            animat(
                "export", "one.rules", "--scenario", "avoid", "--to", "c", "--out", f"{name}_.c", *named
            ).code
            == 0
        )
    Path("main.cpp").write_text("""
    #include "pilot_.c"
    #include "pilot_.c"
    #include "_.c"
    #define GUARD_DECLARATIONS_ONLY
    #include "guard_.c"
    static pilot_Measurements a; static guard_Measurements b; static Measurements c;
    int main() {
        pilot_Controller pilot; guard_Controller guard; Controller plain;
        pilot_start(&pilot); guard_start(&guard); controller_start(&plain);
        return 100 * pilot_step(&pilot, &a) + 10 * guard_step(&guard, &b) + controller_step(&plain, &c);
    }""")
    subprocess.run(["gcc", "-std=c99", *WARNINGS, "-c", "guard_.c"], check=True)
    subprocess.run(["g++", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "main.cpp", "guard_.o"], check=True)
    assert subprocess.run(["./a.out"]).returncode == 120
    symbols = subprocess.check_output(["nm", "--defined-only", "-g", "guard_.o"], text=True).split()[2::3]
    assert symbols and all(symbol.startswith("guard_") for symbol in symbols)


@needs_avr
@pytest.mark.parametrize(("keys", "short"), [({}, True), ({}, False), (XCS, True), (XCS, False)])
def test_an_uno_decides_as_the_simulator_does_with_its_rules_in_flash(animat, core, keys, short):
    keys = keys | SONARS
    rules = learned("avoid", "saved.rules", 10_000, keys)
    if short:
        condense(rules, load("avoid", keys), quick=True).rules.save("saved.rules")
    run = recorded(frozen("avoid", Path("saved.rules").absolute(), keys | {"world.renew": 100}), 2000)
    assert animat("export", "saved.rules", "--to", "arduino", "--name", "pilot", "--out", "pilot").code == 0
    steps = np.column_stack([run.observations, run.beginnings]) @ 2 ** np.arange(11)
    sketch = f"""#include <pilot.h>
    const uint16_t steps[] PROGMEM = {{{", ".join(map(str, steps.astype(int)))}}};
    void setup() {{
        pilot_Controller pilot; pilot_Observed bits[10];
        pilot_start(&pilot); Serial.begin(2000000);
        for (int step = 0; step < 2000; step++) {{
            for (int bit = 0; bit < 10; bit++) bits[bit] = pgm_read_word(steps + step) >> bit & 1;
            if (pgm_read_word(steps + step) >> 10) pilot_reset(&pilot);
            if (step % 100 == 0) Serial.print('<');
            Serial.print(pilot_decide(&pilot, bits));
            if (step % 100 == 99) Serial.println('>');
        }}
        {chips.STOP}
    }}
    void loop() {{}}"""
    program, flash, ram = chips.build(Path("pilot").absolute(), sketch, core)
    commands = np.array(list("".join(chips.printed(program))), int)
    assert flash < 32_256 and ram < 250 and len(set(commands)) > 1
    assert np.mean(commands == run.commands[:, 0]) >= (1 if short else 0.999)


@needs_avr
@pytest.mark.parametrize("keys", [SONARS, {}], ids=["three sonars", "other sensors"])
def test_the_example_sketch_drives_on_with_no_echo_and_turns_from_a_wall(animat, core, keys):
    Path("wall.rules").write_text("IF front is not clear THEN turn left\nAlways forward")
    sets = [f"--set={key}={json.dumps(value)}" for key, value in keys.items()]
    assert (
        animat("export", "wall.rules", "--scenario", "avoid", *sets, "--to", "arduino", "--out", "lib").code
        == 0
    )
    library = Path("lib").absolute()
    example = (library / "examples/drive/drive.ino").read_text()
    chips.build(library, example, core)
    sketch = f"""unsigned long echo;
    #define pulseIn(pin, level, timeout) (pin == 7 ? echo : 0)
    #define setup sketch_setup
    #define loop sketch_loop
    {example}
    #undef setup
    #undef loop
    void setup() {{
        Serial.begin(2000000); sketch_setup();
        for (echo = 0; echo < 1000; echo += 580) {{
            unsigned long began = millis();
            sketch_loop();
            Serial.print('<'); Serial.print(PORTC, BIN); Serial.print(' ');
            Serial.print((millis() - began + 5) / 10); Serial.println('>');
        }}
        {chips.STOP}
    }}
    void loop() {{}}"""
    assert chips.printed(chips.build(library, sketch, core)[0]) == ["101 10", "110 10"]


def test_exporting_again_keeps_an_edited_sketch(animat):
    arguments = ["export", "wall-follower", "--scenario", "avoid", "--to", "arduino", "--out", "lib"]
    assert animat(*arguments).code == 0
    (sketch := Path("lib/examples/drive/drive.ino")).write_text("// my pins")
    outcome = animat(*arguments)
    assert outcome.code == 0 and "is kept" in outcome.err and sketch.read_text() == "// my pins"


def under_micropython(rules, program, heap="2m"):
    """What a program prints as JSON."""
    Path("controller.py").write_text(export(rules, "python"), encoding="utf-8")
    Path("main.py").write_text(f"import json\nfrom controller import *\nrobot = Controller()\n{program}")
    return json.loads(subprocess.check_output(["micropython", "-X", f"heapsize={heap}", "main.py"]))


@needs_micropython
@pytest.mark.parametrize(
    ("source", "keys", "steps"),
    [("avoid", {}, 10_000), ("avoid", XCS, 500), ("corridor", {}, 1000), ("xcs-steer", {}, 100)],
)
def test_micropython_decides_as_the_simulator_does(animat, source, keys, steps):
    learned(source, path := Path("saved.rules").absolute(), steps, keys)
    run = recorded(frozen(source, path, keys), 200)
    rows = zip(run.observations.tolist(), run.beginnings.tolist())
    Path("steps").write_text("".join(json.dumps(row) + "\n" for row in rows))
    program = """
for number, line in enumerate(open("steps")):
    observation, beginning = json.loads(line)
    if beginning:
        robot.reset()
    robot.decide(observation)
    print("," if number else "[", robot.commands + getattr(robot, "amounts", []))
print("]")"""
    np.testing.assert_allclose(
        under_micropython(read_rules(path), program), np.hstack([run.commands, run.amounts])
    )


@needs_micropython
@pytest.mark.parametrize("source", ["turtlebot", "clutter"])
def test_micropython_takes_a_scan_and_a_goal(animat, source):
    rules = learned(source, "saved.rules", 100)
    call = "robot.observe(**robot.from_scan(3.14, -0.0349, [0.3 + n / 50 for n in range(180)] + [-INF, 0]){})"
    call = call.format(", **robot.from_goal(3, 4, 1, 1, 2.0)" * (source == "clutter"))
    module = in_python(rules)
    expected = eval(call, module | {"robot": module["Controller"]()})
    assert 0 < sum(expected) < len(expected)
    # A Pico has about 190 kB to spare, and its objects are half the size.
    assert under_micropython(rules, f"for _ in range(20): bits = {call}\nprint(bits)", "380k") == expected
