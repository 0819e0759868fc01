# run: WAVEMOTE_SPH_TUNING=1,4,,,1
wavemote: 1
domain: {min: [0, 0], max: [0.3, 0.4]}
time: {end: 8 ms, step: 2 ms}
materials: {oil: {density: 800, kinematic_viscosity: 1e-3}}
sph:
  spacing: 0.1
  smoothing_ratio: 1
  sound_speed: 30
  turbulence: true
  boundaries:
    x: [{inlet: {material: oil, velocity: [8, 0], where: y < 0.3}}, {outlet: {pressure: 0}}]
    y: open
  fluids: {pool: {material: water, where: y < 0.3, velocity: [8, 0]}}
probes:
  flow: {flow_rate: {x: 0.1, y: [0, 0.3]}}
