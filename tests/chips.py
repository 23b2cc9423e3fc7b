"""Build an exported Arduino library as the Arduino tools do, and run it on a simulated Uno."""

import os
import re
import shutil
import subprocess
from pathlib import Path

AVR = Path(os.environ.get("ARDUINO_AVR", "/usr/share/arduino/hardware/arduino/avr"))
CORE = AVR / "cores/arduino"
ABSENT = not (shutil.which("avr-g++") and shutil.which("simavr") and CORE.is_dir())
FLAGS = ["-mmcu=atmega328p", "-DF_CPU=16000000L", "-Os", "-ffunction-sections", "-fdata-sections"]
FLAGS += [f"-I{CORE}", f"-I{AVR / 'variants/standard'}"]
CPP = ["avr-g++", *FLAGS, "-std=gnu++11", "-fno-exceptions", "-fno-threadsafe-statics"]
STOP = 'Serial.flush(); cli(); SMCR = 1; asm("sleep");'  # simavr ends when nothing could wake the chip


def build_core(folder):
    """The parts of the Arduino core that the sketches use."""
    in_c = [CORE / name for name in ("wiring.c", "wiring_digital.c", "wiring_analog.c", "wiring_pulse.c")]
    in_cpp = [CORE / f"{name}.cpp" for name in ("main", "HardwareSerial", "HardwareSerial0", "Print", "abi")]
    subprocess.run(
        ["avr-gcc", *FLAGS, "-c", *in_c, CORE / "hooks.c", CORE / "wiring_pulse.S", "-w"],
        cwd=folder,
        check=True,
    )
    (folder / "wiring_pulse.o").rename(folder / "pulse_assembly.o")
    subprocess.run(["avr-gcc", *FLAGS, "-c", CORE / "wiring_pulse.c"], cwd=folder, check=True)
    subprocess.run([*CPP, "-c", *in_cpp], cwd=folder, check=True)
    subprocess.run(["avr-ar", "rcs", "core.a", *folder.glob("*.o")], cwd=folder, check=True)
    return folder / "core.a"


def build(library, sketch, core):
    """Gives the program, and its bytes of flash and of static RAM."""
    (library / "sketch.cpp").write_text(f"#include <Arduino.h>\n{sketch}")
    sources = ["sketch.cpp", *library.glob("src/*.cpp"), core]
    strict = ["-Wall", "-Wextra", "-Werror", "-Isrc", "-Wl,--gc-sections"]
    subprocess.run([*CPP, *strict, *sources, "-lm", "-o", "sketch.elf"], cwd=library, check=True)
    sizes = subprocess.check_output(["avr-size", "sketch.elf"], cwd=library, text=True)
    text, data, zeroed = map(int, sizes.splitlines()[1].split()[:3])
    return library / "sketch.elf", text + data, data + zeroed


def printed(program):
    """What a program prints between < and >."""
    command = ["simavr", "-m", "atmega328p", "-f", "16000000", program]
    ran = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300)
    return re.findall(r"<(.*?)>", ran.stdout)
