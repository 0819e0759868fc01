wavemote: 1
title: Oil enters a channel of water
domain: {min: [0, 0], max: [0.6, 0.4]}
time: {end: 60 ms}
materials: {oil: {density: 800, kinematic_viscosity: 1e-3}}
sph:
  spacing: 0.1
  sound_speed: 40
  boundaries:
    x: [{inlet: {material: oil, velocity: [4, 0], where: y < 0.3}}, {outlet: {pressure: 0}}]
    y: open
  fluids: {pool: {material: water, where: y < 0.3, velocity: [4, 0]}}
probes:
  gauge: {flow_rate: {x: 0.3, y: [0, 0.3]}}
snapshots: {every: 1 s}
report: none
