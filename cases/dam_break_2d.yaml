# A column of water, twice as high as it is wide, collapses onto a dry floor and runs up the far wall.
# Martin and Moyce (1952) measured the front: compare max_x / width of the probe `front` against
# t * sqrt(2 g / width).
wavemote: 1
title: Collapse of a water column

parameters:
  width: 57.15 mm
  across: 40                  # particles across the column
  length: 5 * width           # of the tank

domain:
  min: [0, 0]
  max: [length, 4 * width]

time:
  end: 0.8 s

sph:
  spacing: width / across
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    column:
      material: water
      box: {min: [0, 0], max: [width, 2 * width]}

probes:
  front: {extent: all, every: 2 ms}
  depth: {surface_height: [width / 2], every: 2 ms}
  impact: {point: [length, width / 10], field: pressure, every: 0.5 ms}
  energy: {energy: all, every: 5 ms}

snapshots:
  every: 20 ms
  fields: [velocity, pressure]
