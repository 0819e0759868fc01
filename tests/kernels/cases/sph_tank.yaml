# run: --device 0 --device 0 --set sph.density=summation
# run: WAVEMOTE_SPH_TUNING=4,1,8,0 WAVEMOTE_PRIMITIVES=cpu --set sph.boundaries.x=periodic --steps 1
# run: WAVEMOTE_SPH_TUNING=4,1,1 --steps 1
wavemote: 1
title: Walls, a body, every probe, and fluid fast enough for a rebuild
domain: {min: [0, 0], max: [0.16, 0.1]}
time: {end: 1.5 ms, step: 0.5 ms}
materials:
  oil: {density: 900, kinematic_viscosity: 1e-4}
sph:
  spacing: 20 mm
  sound_speed: 10
  shifting: true
  gravity: [0, -9.81]
  boundaries: {y: [{no_slip: {velocity: [1, 0]}}, open]}
  fluids:
    pool: {material: oil, box: {min: [0, 0], max: [0.16, 0.08]}, velocity: [4, 0]}
  bodies:
    step: {box: {min: [0, 0], max: [0.04, 0.02]}}
probes:
  bottom: {point: [0.1, 0.03], field: pressure}
  height: {surface_height: [0.1], every: 1 s}
  load: {force_on: step}
  energy: {energy: all, every: 1 s}
  extent: {extent: all, every: 1 s}
