wavemote: 1
title: Water at rest in a tank

parameters: {depth: 15 cm}

domain: {min: [0, 0], max: [0.5 m, 0.3 m]}
time: {end: 0.2 s}

sph:
  spacing: 1 cm
  gravity: [0, -9.81 m/s^2]
  fluids:
    pool: {material: water, box: {min: [0, 0], max: [0.5 m, depth]}}

probes:
  wall: {surface_height: [0.48 m]}
