wavemote: 1
title: A lumped port on a strip
domain: {min: [0, 0, 0], max: [6 mm, 4 mm, 3 mm]}
time: {end: 0.2 ns}
fdtd:
  spacing: 1 mm
  boundaries: {x: pmc, y: pmc, z: pec}
  sheets:
    strip: {x: [1 mm, 5 mm], y: [1 mm, 3 mm], z: 1 mm}
  elements:
    load: {lumped: {x: 5 mm, y: 2 mm, z: [0, 1 mm]}, resistance: 50 ohm}
  ports:
    foot: {lumped: {x: 1 mm, y: 2 mm, z: [0, 1 mm]}}
  sources:
    drive: {port: foot, pulse: {frequency: [0, 30 GHz]}}
probes:
  gauge: {point: [3 mm, 2 mm, 0.5 mm], field: Ez}
  S: {s_parameters: all, frequency: [5 GHz, 9 GHz]}
report: none
