# A tide fills a basin with a sloping shore and drains it again, twice. The basin is short against the tide's wave, so
# its surface stays level, and the volume that has entered follows the tide.
wavemote: 1
title: A tide in a basin

parameters:
  dp: 15 mm
  depth: 0.3 m
  range: 0.12 m
  period: 30 s
  length: 1.2 m

domain:
  min: [-4 * dp, 0]
  max: [length, 0.48 m]

time:
  end: 2 * period

sph:
  spacing: dp
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    basin:
      material: water
      box: {min: [0, 0], max: [length, depth]}
  bodies:
    shore:
      polygon: [[0.6 m, 0], [length, 0], [length, 0.5 m]]
  openings:
    sea:
      box: {center: [0, 0.25 m], size: [0, 0.5 m]}
      direction: [1, 0]
      level: depth + range * sin(pi * t / period)^2

probes:
  tide: {flow_through: sea, every: 50 ms}
  gauge: {surface_height: [0.5 m], every: 50 ms}

snapshots:
  every: 1 s
