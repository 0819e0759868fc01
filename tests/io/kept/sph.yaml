wavemote: 1
title: A small SPH run whose files are kept

domain: {min: [0, 0], max: [0.4, 0.3]}
time: {end: 10 ms}

sph:
  spacing: 25 mm
  gravity: [0, -9.81 m/s^2]
  fluids:
    column: {material: water, box: {min: [0, 0], max: [0.2, 0.15]}}

probes:
  gauge: {point: [0.1, 0.05], field: pressure}

snapshots: {every: 1 s}
report: none
