# run: WAVEMOTE_SPH_TUNING=1,4
wavemote: 1
domain: {min: [0, 0], max: [0.5, 0.5]}
time: {end: 3 ms}
sph:
  scheme: edac
  spacing: 0.1
  smoothing_ratio: 1
  boundaries: periodic
  fluids: {all: {material: water, where: x > 0, velocity: [sin(4 * pi * y / 1 m), 0]}}
