# A solitary wave enters a bay, whose bed is an ESRI ASCII grid in UTM coordinates. It runs higher at the head of
# the bay than on the headland beside it.
wavemote: 1
title: A solitary wave in a surveyed bay

parameters:
  dp: 0.5 m
  depth: 5 m

domain:
  min: [0, 0, -depth]
  max: [80 m, 32 m, 6 m]

time:
  end: 24 s

sph:
  spacing: dp
  gravity: [0, 0, -9.81 m/s^2]
  boundaries: {x: wall, y: wall, z: [wall, open]}
  fluids:
    sea:
      material: water
      box: {min: [4 * dp, 0, -depth], max: [80 m, 32 m, 0]}
  bodies:
    seabed:
      bed: {file: bay.asc, origin: [512300 m, 5403800 m]}
    paddle:
      box: {min: [0, 0, -depth], max: [4 * dp, 32 m, 3 m]}
      wave_maker: {spectrum: solitary, height: 1 m}

probes:
  offshore: {surface_height: [20 m, 16 m], every: 0.1 s}
  head: {run_up: {from: [35 m, 16 m], to: [80 m, 16 m]}, every: 0.1 s}
  headland: {run_up: {from: [25 m, 2 m], to: [80 m, 2 m]}, every: 0.1 s}

snapshots:
  every: 1 s
