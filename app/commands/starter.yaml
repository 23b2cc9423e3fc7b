# An Animat scenario. Every key is optional. Metres, seconds and degrees; y is up.
#   animat watch FILE    see it in a window
#   animat run FILE      run it headless
#   animat test FILE     check `expect` on every seed
# For completion in an editor, run `animat schema > animat.schema.json` and begin this file with
#   "# yaml-language-server: $schema=animat.schema.json"

description: A room with a pillar, into which a crate is dropped half way through.
# extends: avoid             # start from a library scenario or another file
steps: 20000

world:
  size: [6, 6]               # or  map: depot.yaml  (ROS, MovingAI or an image)
  obstacles:
    - {kind: circle, at: [3, 3], radius: 0.5, name: pillar}
    - {kind: wall, from: [0, 4.5], to: [1.5, 4.5]}
    - {kind: scatter, count: 6, size: [0.3, 0.8]}    # boxes, placed by the seed

robot:
  start: [1, 1, 45]          # x, y, heading; left out, a random free place
  reward: {forward: 1, collision: -100, reversal: -5}

controller:
  kind: holland              # or xcs, pittsburgh; the controls random, reflex and fixed

events:
  - {at: 10000, do: add, obstacle: {kind: box, at: [4.5, 4.5], size: [1, 0.5], angle: 30}}

seeds: 0..9                  # what `animat test` runs
expect:
  - {metric: collisions, last: 5000, per: 1000, below: 4, share_of_seeds: 0.8}
  - {metric: forward, last: 5000, per: 1000, above: 650, share_of_seeds: 0.8}
