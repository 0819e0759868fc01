wavemote: 1
title: A cloud of gas beside a block
domain: {min: [0, 0], max: [0.8, 0.8]}
time: {end: 0.1 s}
sph:
  scheme: gas
  adiabatic_index: 5 / 3
  largest_smoothing: 2
  spacing: 0.1
  boundaries: {x: open, y: open}
  fluids: {cloud: {where: x < 0.5, density: 1 + y / 1 m, pressure: 3}}
  bodies: {block: {box: {min: [0.5, 0], max: [0.7, 0.3]}}}
probes:
  gauge: {point: [0.2, 0.4], field: pressure}
  load: {force_on: block}
snapshots: {every: 1 s}
report: none
