"""Draw the pictures of the window's gallery: `python docs/generate_pictures.py [NAME...]`."""

import sys

from PIL import Image

from animat.app.viewer.painter import Painter
from animat.app.viewer.panels.gallery import PICTURES
from animat.scenarios import Simulation, load
from animat.scenarios.spec.sources import library
from animat.scenarios.spec.tour import lessons

DRAWN, STORED, COLOURS = 440, 144, 32
MOST_STEPS = 20_000

PICTURES.mkdir(exist_ok=True)
for name, path in (lessons() | library()).items():
    if name in sys.argv[1:] or len(sys.argv) == 1:
        simulation = Simulation(load(path))
        if not simulation.training:
            simulation.step(min(simulation.scenario.steps, MOST_STEPS))
        simulation.loop.sense()
        picture = Image.fromarray(Painter(simulation).rgb_array((DRAWN, DRAWN)))
        small = picture.resize((STORED, STORED), Image.Resampling.LANCZOS)
        small.quantize(COLOURS, Image.Quantize.FASTOCTREE).save(PICTURES / f"{name}.png", optimize=True)
