"""The flash and RAM that exported controllers take on an ATmega328P. It needs gcc-avr and avr-libc.

python benchmarks/export_size.py prints the table of docs/export.md.
"""

import subprocess
import tempfile
from pathlib import Path

from animat.app.export.source import export
from animat.scenarios import Simulation, load
from animat.scenarios.condensing import condense

GCC = ["avr-gcc", "-mmcu=atmega328p", "-std=gnu99", "-Os", "-mcall-prologues", "-Wall", "-Wextra", "-Werror"]
LIBRARY_STACK = 8  # bytes allowed for the return addresses inside avr-libc's floating-point routines

# A whole program. Drivers would fill in the measurements, and read the speeds.
MAIN = """
#include "controller.c"
Controller controller;
Measurements measured;
int main(void)
{
    controller_start(&controller);
    for (;;)
        controller_step(&controller, &measured);
}
"""


def sizes(rules):
    """Bytes of flash, of RAM, and of the buffer that holds the measurements."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "controller.c").write_text(export(rules, "c"), encoding="utf-8")
        (folder / "main.c").write_text(MAIN)

        def output(*command):
            return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout

        output(*GCC, "-fstack-usage", "-ffunction-sections", "-fdata-sections", "-c", "main.c")
        output(*GCC, "-Wl,--gc-sections", "main.o", "-o", "main.elf")
        text, data, zeroed = map(int, output("avr-size", "main.elf").splitlines()[1].split()[:3])
        symbols = [line.split() for line in output("avr-nm", "-S", "main.elf").splitlines()]
        buffer = next(int(symbol[1], 16) for symbol in symbols if symbol[-1] == "measured")
        # No function calls itself, so the stack is never deeper than all of their frames together.
        stack = sum(int(line.split("\t")[1]) for line in (folder / "main.su").read_text().splitlines())
    return text + data, data + zeroed - buffer + stack + LIBRARY_STACK, buffer


def main():
    print("| Rules | How many | Flash | RAM | Measurements |\n|---|--:|--:|--:|--:|")
    for name in ("avoid", "e-puck"):
        simulation = Simulation(scenario := load(name))
        simulation.step(scenario.steps)
        learned = simulation.agents[0].controller.rules()
        for title, rules in (("condensed", condense(learned, scenario).rules), ("as learned", learned)):
            cells = " | ".join(f"{size:,}" for size in (len(rules.rules), *sizes(rules)))
            print(f"| `{name}`, {title} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
