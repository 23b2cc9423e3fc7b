description: A car that needs 0.75 m to turn, and cannot turn on the spot, learns to roam a hall.
steps: 200000
world:
  size: [12, 12]
  obstacles: [{kind: scatter, count: 10, size: [0.4, 1.2], turned: true}]
  renew: 1000
robot:
  size: [0.45, 0.22]
  axle: 0.15
  speed: 1
  detectors: [{kind: ring, beams: 90, arc: 360, sectors: 10, thresholds: [1.5, 0.8, 0.3]}, body]
  effectors: [{kind: ackermann, wheelbase: 0.3, steering: 21.8, steering_rate: 300}]
slow: true
seeds: 0..9
expect:  # One run is often poor. `animat train` is the way to rules that are fit to use.
  - {metric: success_rate, held_out: 20, at_least: 0.2, over_seeds: median}
