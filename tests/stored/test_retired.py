"""Keys that an earlier release had."""

import pytest

from animat.files.errors import InputError
from animat.scenarios import load


def test_a_retired_key_is_dropped_from_a_file(tmp_path, capsys):
    path = tmp_path / "a.yaml"
    events = "events: [{at: 1, do: set, values: {controller.holland.caution: 3}}]"
    path.write_text(f"steps: 10\ncontroller: {{holland: {{caution: 2, discount: 0.5}}}}\n{events}")
    scenario = load(path)
    assert (scenario.events, scenario.controller.holland.discount) == ((), 0.5)
    assert "a.yaml:2: controller.holland.caution is retired and ignored: delete" in capsys.readouterr().err


@pytest.mark.parametrize(
    "overrides",
    [
        {"controller.holland.caution": 2},
        {"controller.holland.caution": None},
        {"controller": {"holland": {"caution": 2}}},
    ],
)
def test_a_retired_key_is_refused_as_an_override(overrides):
    with pytest.raises(InputError, match="caution: is retired: delete the key"):
        load("avoid", overrides)
