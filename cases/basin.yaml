# Geometry from files. The basin is an open surface that is given a thickness, the stone is a closed mesh,
# the pond is poured in around it, and a drop starts from a table of particles.
wavemote: 1
title: A drop falls into a basin

parameters:
  dp: 12.5 mm                 # the spacing of the particles in drop.csv
  depth: 100 mm

domain:
  min: [-250 mm, -250 mm, -50 mm]
  max: [250 mm, 250 mm, 250 mm]

time:
  end: 0.5 s

sph:
  spacing: dp
  gravity: [0, 0, -9.81 m/s^2]
  boundaries: open
  bodies:
    basin:
      stl: {file: basin.stl, scale: 1 mm, thickness: 3 * dp, side: outside}
    stone:
      stl: {file: stone.stl, scale: 1.5 mm, rotate: [20 deg, 0 deg, 15 deg], translate: [40 mm, 0, 55 mm]}
  fluids:
    pond: {material: water, pour: {from: [-70 mm, 0, 50 mm], level: depth}}
    drop: {material: water, particles: drop.csv}

probes:
  load: {force_on: stone, every: 5 ms}
  floor: {point: [-60 mm, 0, 0], field: pressure, every: 5 ms}

snapshots:
  every: 25 ms
