"""Record a frozen run, and replay it through exported controllers."""

import ctypes
import subprocess
from dataclasses import dataclass

import numpy as np

from animat.app.export.source import export
from animat.scenarios import Simulation, load

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wmissing-prototypes", "-Werror"]


@dataclass
class Run:
    observations: np.ndarray
    commands: np.ndarray  # of the effectors that were given any
    amounts: np.ndarray
    beginnings: np.ndarray  # for each step, whether it began an episode


def learned(source, path, steps, keys=None):
    simulation = Simulation(load(source, {"expect": [], **(keys or {})}))
    simulation.step(steps)
    rules = simulation.agents[0].controller.rules()
    rules.save(path)
    return rules


def frozen(source, path, keys=None):
    frozen = {"seed": 7, "expect": [], "controller.rules": str(path), "controller.freeze": True}
    return Simulation(load(source, (keys or {}) | frozen))


def recorded(simulation, steps):
    agent = simulation.agents[0]
    bus, output, rows = agent.bus, agent.controller.output, []
    for _ in range(steps):
        simulation.loop.sense()
        before = bus.inputs.tobytes(), bus.readings.tolist(), agent.episode_steps == 0
        simulation.loop.run(1)
        rows.append((*before, output.commands.tolist(), bus.amounts.tolist()))
    words, readings, beginnings, commands, amounts = zip(*rows)
    packed = np.frombuffer(b"".join(words), np.uint8).reshape(steps, bus.detectors, -1)
    messages = np.unpackbits(packed, axis=2, bitorder="little")[:, :, bus.tag_width :]
    payloads = [messages[:, row, :width] for row, width in enumerate(bus.input_widths)]
    commands = np.array(commands)
    amounts = np.array(amounts) if (commands < 0).any() else np.zeros((steps, 0))
    return Run(np.hstack([*payloads, readings]), commands[:, commands[0] >= 0], amounts, np.array(beginnings))


def in_python(rules):
    module = {}
    exec(compile(export(rules, "python"), "controller.py", "exec"), module)
    return module


def replayed_in_python(rules, run):
    controller, rows = in_python(rules)["Controller"](), []
    for observation, beginning in zip(run.observations.tolist(), run.beginnings.tolist()):
        if beginning:
            controller.reset()
        controller.decide(observation)
        rows.append(controller.commands + getattr(controller, "amounts", []))
    return np.array(rows)


def in_c(rules, folder, caller):
    """Compile the export by itself, with no library, and link it to some C that calls it."""
    (folder / "controller.c").write_text(export(rules, "c"), encoding="utf-8")
    (folder / "caller.c").write_text(
        f'#define CONTROLLER_DECLARATIONS_ONLY\n#include "controller.c"\n{caller}'
    )
    gcc = ["gcc", "-std=c99", "-O1", "-fPIC", "-ffreestanding"]
    subprocess.run([*gcc, *WARNINGS, "-c", "controller.c"], cwd=folder, check=True)
    link = ["-shared", "-nostdlib", "-Wl,--no-undefined", "caller.c", "controller.o", "-o", "controller.so"]
    subprocess.run([*gcc, *link], cwd=folder, check=True)
    return ctypes.CDLL(str(folder / "controller.so"))


def call(function, *arrays):
    """Call C with the number of rows, and then each array as doubles. Gives the last array afterwards."""
    arrays = [np.ascontiguousarray(array, float) for array in arrays]
    function(len(arrays[0]), *(array.ctypes.data_as(ctypes.c_void_p) for array in arrays))
    return arrays[-1]


def replayed_in_c(rules, run, folder):
    outputs = [f"commands[{n}]" for n in range(run.commands.shape[1])]
    outputs += [f"amounts[{n}]" for n in range(run.amounts.shape[1])]
    caller = f"""
    void replay(int steps, const double *observations, const double *beginnings, double *out) {{
        Controller controller;
        Observed observation[OBSERVATION_SIZE];
        controller_start(&controller);
        for (int step = 0; step < steps; step++) {{
            if (beginnings[step]) controller_reset(&controller);
            for (int i = 0; i < OBSERVATION_SIZE; i++) observation[i] = *observations++;
            controller_decide(&controller, observation);
            {"".join(f"*out++ = controller.{name};" for name in outputs)}
        }}
    }}"""
    out = np.zeros((len(run.commands), len(outputs)))
    return call(in_c(rules, folder, caller).replay, run.observations, run.beginnings, out)
