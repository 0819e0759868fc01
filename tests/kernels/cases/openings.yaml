wavemote: 1
domain: {min: [0, 0], max: [1.1, 0.3]}
time: {end: 8 ms, step: 2 ms}
sph:
  spacing: 0.1
  smoothing_ratio: 1
  sound_speed: 30
  gravity: [0, -9.81]
  boundaries: open
  fluids: {pool: {material: water, box: {min: [0.4, 0], max: [1.1, 0.2]}, velocity: [8, 0]}}
  openings:
    up: {where: y < 0.3, point: [0.4, 0], direction: [1, 0], flow_rate: 2.4}
    down: {where: y < 0.3, point: [0.7, 0], direction: [-1, 0], level: 0.2}
probes:
  flow: {flow_through: up}
