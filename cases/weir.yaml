# A stream fills an empty flume, pours over a weir and leaves. Turbulence is modelled below the particle scale.
wavemote: 1
title: Flow over a weir

parameters:
  depth: 0.2 m                # of the opening
  speed: 0.4 m/s
  crest: 0.15 m
  dp: 10 mm

domain:
  min: [0, 0]
  max: [1.5 m, 0.5 m]

time:
  end: 6 s

sph:
  spacing: dp
  gravity: [0, -9.81 m/s^2]
  turbulence: true
  boundaries:
    x: [{inlet: {material: water, velocity: [speed, 0], where: y < depth}}, outlet]
    y: [wall, open]
  bodies:
    weir: {polygon: {vertices: [[0.7 m, 0], [1.1 m, 0], [0.9 m, crest], [0.75 m, crest]]}}

probes:
  head: {surface_height: [0.3 m], every: 20 ms}
  discharge: {flow_rate: {x: 1.3 m}, every: 20 ms}

snapshots:
  every: 0.1 s
  fields: [velocity, pressure, viscosity]
