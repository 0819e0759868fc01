wavemote: 1
title: Küvette, 5 µm
parameters: {length: 10 ms, diffusivity: 1e-2 m^2/s}
domain: {min: [0, 0], max: [0.2, 0.15]}
time: {end: length}
sph:
  spacing: 25 mm
  gravity: [0, -9.81]
  properties: {dye: {initial: x < 0.03}}
  calcs: {spreading: {file: dye.cl}}
  fluids:
    drop: {material: water, particles: drop.csv}
  bodies:
    gate:
      box: {min: [0.1, 0], max: [0.15, 0.05]}
      motion: {displacement: [0, {file: lift.csv}]}
probes:
  gauge: {point: [0.03, 0.03], field: dye, every: 2 ms, compare: measured.csv}
snapshots: {every: 1 s}
report: none
sweep:
  grid: {length: [1 ms, 10 ms]}
  collect: {most: max(gauge)}
