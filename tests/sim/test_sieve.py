import numpy as np
import pytest

from animat.scenarios import Simulation, load

OBSTACLES = [
    {"kind": "scatter", "count": 5, "turned": True},
    {"kind": "scatter", "count": 5, "shape": "circle", "size": [0.01, 1]},
    {"kind": "wall", "from": [0.6, 1.5], "to": [9, 1.5], "thickness": 0.12},
    {"kind": "box", "at": [3, 3], "size": [0.6, 1.2]},
]


@pytest.mark.bounds
@pytest.mark.parametrize("least", [0.01, 0.12, 0.36, 0.54, 0.6 - 1e-9])  # Most are ties along the walls.
def test_it_passes_just_the_nodes_whose_measured_clearance_is_enough(least):
    world = Simulation(load("avoid", {"world.obstacles": OBSTACLES, "controller.kind": "reflex"})).world
    space = world.course.trips[0].places.space
    size = space.lattice.rows * space.lattice.stride
    for seed in range(20):
        world.reseed(seed)
        space.lattice.measure()
        space.sieve.sift(least)
        blocked = np.unpackbits(space.sieve.blocked.view(np.uint8), bitorder="little")[:size]
        assert np.array_equal(blocked, space.lattice.clearances[:size] < least)
