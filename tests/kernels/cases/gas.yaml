# run: WAVEMOTE_SPH_TUNING=1,4
wavemote: 1
domain: {min: [0, 0], max: [0.8, 0.8]}
time: {end: 20 ms}
sph:
  scheme: gas
  adiabatic_index: 5 / 3
  largest_smoothing: 2
  spacing: 0.1
  boundaries: {x: open, y: open}
  fluids: {cloud: {where: x < 0.5, density: 1 + y / 1 m, pressure: 3}}
  bodies: {block: {box: {min: [0.5, 0], max: [0.7, 0.3]}}}
probes:
  load: {force_on: block}
  heat: {point: [0.2, 0.4], field: thermal_energy}
