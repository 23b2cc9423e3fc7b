"""What `animat hunt` makes of planted flaws. It prints the tables of docs/hunt.md.

python benchmarks/hunting.py flaws [SEED]   each flaw: the time, the tests, and whether they are fair
python benchmarks/hunting.py rare           the rare ones: steps to the first failure, against fresh worlds
python benchmarks/hunting.py legs           hunting and training again, against training for as long
"""

import sys
import tempfile
import time
from pathlib import Path

from flaws import FLAWS, PLUGINS

from animat.interfaces.plugins.registry import load_file
from animat.scenarios.hunting.hunter import Hunt
from animat.scenarios.testing.suite import Trial


def flaws(seed=0):
    print("| Flaw | First fair test | Tests | Most obstacles | Most steps | Passed without the flaw |")
    print("|---|--:|--:|--:|--:|--:|")
    for flaw in FLAWS:
        with tempfile.TemporaryDirectory() as folder:
            hunt, seen = Hunt(flaw.load(folder).with_seed(int(seed))), {}
            started = time.monotonic()

            def note(hunt=hunt, seen=seen, started=started):
                for finding in hunt.reported():
                    seen.setdefault(finding.words, time.monotonic() - started)

            hunt.run(60 if flaw.is_plugin else 10, progress=note)
            tests = {finding.write(Path(folder)): finding for finding in hunt.reported()}
            assert not any(Trial(test).run(1).passed for test in tests), "a test does not fail"
            sound = flaw.controller(folder, sound=True)
            fair = [finding for test, finding in tests.items() if Trial(test, sound).run(1).passed]
        first = f"{min(seen[finding.words] for finding in fair):.1f} s" if fair else "**none**"
        obstacles = max((len(finding.data["world"]["obstacles"]) for finding in tests.values()), default=0)
        steps = max((finding.data["steps"] for finding in tests.values()), default=0)
        print(f"| {flaw.name} | {first} | {len(tests)} | {obstacles} | {steps} | {len(fair)} |", flush=True)


if __name__ == "__main__":
    load_file(PLUGINS)
    {"flaws": flaws}[sys.argv[1]](*sys.argv[2:])
