# A pulse radar above a tank that is shaken from side to side. The fields cover only the part of the tank around
# the gauge; the water runs on through their absorbing layers. `radar.level` follows `surface.surface_height`.
wavemote: 1
title: A radar gauge above a sloshing tank

parameters:
  dx: 2.5 mm
  dp: 5 mm
  width: 0.6 m
  depth: 0.1 m
  gauge: 0.12 m           # from the left wall
  antenna: 0.45 m         # above the floor
  shaking: 0.08 m/s^2    # for two periods
  period: 1.26 s          # that of the first mode

domain:
  min: [0, 0]
  max: [width, antenna + 30 mm]

time:
  end: 4 s

sph:
  domain: {min: [0, 0], max: [width, 2 * depth]}
  spacing: dp
  gravity: [shaking * sin(2 * pi * t / period) * (t < 2 * period), -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    pool: {material: water, box: {min: [0, 0], max: [width, depth]}}

fdtd:
  domain: {min: [gauge - 0.1 m, depth / 2], max: [gauge + 0.1 m, antenna + 30 mm]}
  time: {end: 6 ns}
  spacing: dx
  sources:
    antenna: {dipole: [gauge, antenna], field: Ez, pulse: {frequency: [1 GHz, 3 GHz]}}

coupling:
  interval: 50 ms

probes:
  trace: {point: [gauge, antenna], field: Ez, every: 20 ps}
  radar: {echo: [gauge, antenna], field: Ez}
  surface: {surface_height: [gauge], every: 10 ms}

snapshots:
  every: 0.1 s
  fields: [velocity, pressure]
