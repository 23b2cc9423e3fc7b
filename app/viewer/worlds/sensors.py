"""What a robot's range finders last read: a ring's sectors and beams, and its clearance."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np

from animat.app.viewer.drawing.camera import Camera
from animat.app.viewer.drawing.canvas import Box, Canvas, Point, towards, wedge
from animat.app.viewer.theme import FLOOR, HARM, INPUT, tint
from animat.app.viewer.worlds.moment import Pose, Scan
from animat.interfaces.arena.detectors.clearance import Clearance
from animat.interfaces.arena.detectors.ring import Ring
from animat.sim.geometry.shapes import Outline

LONE_BEAM = math.radians(6)  # half the width that a beam is given, if its neighbours leave room
MOST_RAYS = 90  # a ring with more beams is a lidar, and only its hits are drawn
MOST_HITS = 180


def draw_scan(canvas: Canvas, camera: Camera, scan: Scan, pose: Pose, outline: Outline) -> None:
    if (outline.extent + scan.finder.thresholds[0]) * camera.metre < 10:
        return
    if isinstance(scan.finder, Ring):
        _draw_sectors(canvas, camera, scan.finder, scan, pose)
        _draw_beams(canvas, camera, scan.finder, scan, pose, outline.extent)
    elif isinstance(scan.finder, Clearance):
        _draw_clearance(canvas, camera, scan.finder, scan, pose, outline)


@lru_cache(32)
def sector_angles(finder: Ring | Clearance) -> list[tuple[float, float]]:
    """Each sector's edges in radians from the heading, with a little gap between neighbours."""
    angles, firsts = np.radians(finder.directions), list(range(finder.count + 1))
    if isinstance(finder, Ring):
        angles, firsts = np.radians(finder.angles), finder.firsts.tolist()
    half = min(LONE_BEAM, 0.38 * np.diff(np.unique(angles)).min(initial=math.inf))
    half = math.radians(finder.port.meaning.get("cone", 0) / 2) or half
    beams = (np.unwrap(angles[start:stop]) for start, stop in pairwise(firsts))
    return [(float(sector.min() - half), float(sector.max() + half)) for sector in beams]


def _mount(camera: Camera, pose: Pose, offset: Point) -> Point:
    (x, y, heading), (ahead, left) = pose, offset
    return camera.to_canvas(*towards(towards((x, y), heading, ahead), heading + math.pi / 2, left))


def _draw_sectors(canvas: Canvas, camera: Camera, ring: Ring, scan: Scan, pose: Pose) -> None:
    """A band of a sector is lit when its bit is set. A raw sector reaches as far as it reads."""
    metre, broken, shapes = camera.metre, ring.broken, []
    for sector, (first, last) in enumerate(sector_angles(ring)):
        beam, reading = ring.firsts[sector], scan.readings[sector]
        if ring.raw:
            bands = [(0.0, reading, 0.1 + 0.5 * (1 - reading / ring.reach))]
        else:
            limits = enumerate(pairwise([*ring.thresholds.tolist(), 0.0]))
            bands = [(b, a, min(0.4 + 0.35 * n, 0.9) if reading < a else 0.11) for n, (a, b) in limits]
        centre, colour = _mount(camera, pose, ring.mounts[beam]), HARM if broken[beam] else INPUT
        rim = ring.rims[(beam + ring.firsts[sector + 1]) // 2 if ring.firsts[sector + 1] > beam + 1 else beam]
        if "cone" in ring.port.meaning:  # a sonar's cone has its apex on the outline
            centre, rim = towards(centre, -pose[2] - (first + last) / 2, rim * metre), 0.0
        for inner, outer, opacity in bands:
            reach = (rim + inner) * metre + 1, (rim + outer) * metre
            shapes.append((wedge(centre, pose[2] + first, pose[2] + last, *reach), colour, opacity))
    offset = max(math.hypot(*ring.mounts[beam]) for beam in ring.firsts[:-1])
    extent = (max(ring.rims) + offset + (ring.reach if ring.raw else ring.thresholds[0])) * metre
    canvas.glaze(Box(*camera.to_canvas(*pose[:2]), 0, 0).inset(-extent - 1), shapes)


def _draw_beams(canvas: Canvas, camera: Camera, ring: Ring, scan: Scan, pose: Pose, radius: float) -> None:
    rays = len(scan.ranges) <= MOST_RAYS
    if "cone" in ring.port.meaning or (rays and radius * camera.metre <= 16):
        return
    every = -(-len(scan.ranges) // MOST_HITS)
    beams = [*zip(np.radians(ring.angles).tolist(), scan.ranges.tolist(), ring.mounts, ring.rims)]
    for angle, distance, offset, rim in beams[::every]:
        start = _mount(camera, pose, offset)
        end = towards(start, -pose[2] - angle, (rim + distance) * camera.metre)
        if rays:
            canvas.line([start, end], tint(INPUT, 0.45))
        if distance < ring.reach:
            canvas.disc(end, 2.5 if rays else 1.3, INPUT)


def _draw_clearance(
    canvas: Canvas, camera: Camera, clearance: Clearance, scan: Scan, pose: Pose, outline: Outline
) -> None:
    """A line as far as the robot could go each way, and its outline where it would have to stop."""
    centre, reach = camera.to_canvas(*pose[:2]), clearance.sweep.reach
    for direction, distance in zip(clearance.directions, scan.ranges.tolist()):
        end = towards(centre, -pose[2] - math.radians(direction), distance * camera.metre)
        nearness = 1 - distance / reach
        canvas.line([centre, end], tint(INPUT, 0.3 + 0.7 * nearness, FLOOR), 1 + (distance < reach))
        if distance < reach and clearance.count <= 24:
            colour, heading = tint(INPUT, 0.2 + 0.3 * nearness, FLOOR), pose[2] + math.radians(direction)
            corners = outline.posed(*towards(pose[:2], heading, distance), heading).points
            points = [camera.to_canvas(*corner) for corner in corners]
            if len(points) == 1:
                canvas.disc(points[0], outline.radius * camera.metre, colour, hollow=1)
            canvas.line(points + points[:1] if len(points) > 1 else [], colour)
