wavemote: 1
title: The bands of a Bragg stack

parameters:
  period: 400 nm
  thickness: 110 nm           # of the layer with the higher index
  cells: 100                  # in a period
  place: 1                    # from 0 in the middle of the Brillouin zone to 1 at its edge

domain:
  min: [0, 0]
  max: [period, 4 * period / cells]

time:
  end: 300 fs

materials:
  high: {index: 3.5}
  low: {index: 1.45}

fdtd:
  spacing: period / cells
  boundaries: periodic
  bloch: {path: [[0, 0], [0.5, 0]], at: place}
  bodies:
    spacer: {material: low, box: {min: [0, 0], max: [period, period]}}
    layer: {material: high, box: {min: [0, 0], max: [thickness, period]}}
  sources:                    # off the cell's planes of symmetry, so that it drives every band
    kick: {sheet: {x: 0.07 * period}, field: Ez, pulse: {frequency: [10 THz, 650 THz]}}

probes:
  modes: {resonances: [0.07 * period, 0], field: Ez, frequency: [10 THz, 650 THz]}

sweep:
  grid:
    place: {from: 0.1, to: 1, count: 10}
  collect:
    band_1: nth(modes.frequency, 1)
    band_2: nth(modes.frequency, 2)
    band_3: nth(modes.frequency, 3)
