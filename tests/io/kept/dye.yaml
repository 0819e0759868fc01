wavemote: 1
title: A dye that spreads by a calc file
parameters: {diffusivity: 1e-2 m^2/s}
domain: {min: [0, 0], max: [0.4, 0.3]}
time: {end: 20 ms}
sph:
  spacing: 25 mm
  gravity: [0, -9.81]
  properties: {dye: {initial: x < 0.1}}
  calcs: {spreading: {file: dye.cl}}
  fluids:
    column: {material: water, box: {min: [0, 0], max: [0.2, 0.15]}}
probes:
  gauge: {point: [0.11, 0.05], field: dye}
report: none
