# A radar pulse over two soils with stones in them, from an array of voxels in gprMax's layout.
wavemote: 1
title: Radar over ground from a voxel array

parameters:
  dx: 4 mm

domain:
  min: [0, 0]
  max: [0.6 m, 0.4 m]

time:
  end: 10 ns

materials:
  sand: {permittivity: 4, conductivity: 0.001 S/m}
  clay: {permittivity: 12, conductivity: 0.03 S/m}
  stone: {permittivity: 7}

fdtd:
  spacing: dx
  bodies:
    ground:
      voxels: {file: voxel_ground.h5, materials: {1: sand, 2: clay, 3: stone}}
  sources:
    antenna: {dipole: [0.28 m, 0.3 m], field: Ez, pulse: {frequency: [0.5 GHz, 2 GHz]}}

probes:
  echo: {point: [0.32 m, 0.3 m], field: Ez}

snapshots:
  every: 0.25 ns
