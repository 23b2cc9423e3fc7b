import pytest

from animat.files.documents import read_yaml
from animat.scenarios.spec.sources import library
from animat.scenarios.testing.suite import Trial

QUICK = [name for name, path in library().items() if not read_yaml(path).data.get("slow")]
# Chance needs no time to learn, and these are slow.
SHORTER = {"clutter": 1000, "cart-pole": 50_000, "errand": 120_000}


@pytest.mark.parametrize("name", QUICK)
def test_its_expectations_pass(name):
    report = Trial(name).run(jobs=1)
    assert [report.explain(verdict) for verdict in report.verdicts if not verdict.passed] == []


@pytest.mark.parametrize("name", library())
def test_the_random_control_fails_them(name):
    # `textbook` is itself measured against `random`, so a robot that only goes forward stands in.
    random = {"kind": "fixed" if name == "textbook" else "random", "rules": None}
    robots = read_yaml(library()[name]).data.get("robots", {})
    overrides = {"controller": random, "seeds": "0..2"} | {f"robots.{r}.controller": random for r in robots}
    overrides |= {"seeds": "0", "steps": SHORTER[name]} if name in SHORTER else {}
    trial = Trial(name, overrides)
    report = trial.run(jobs=1)
    assert trial.scenario.description
    assert not report.passed and "crashed" not in report.verdicts[0].measured
