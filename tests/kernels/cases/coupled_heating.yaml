# run: --steps 0 --set precision=double
# not inlined
# A pulse heats a liquid with a pole, which crosses a period and runs on into an absorbing layer.
wavemote: 1
domain: {min: [0, 0], max: [8 mm, 8 mm]}
time: {end: 1.5 ms}
sph:
  domain: {min: [0, 0], max: [8 mm, 5 mm]}
  spacing: 1 mm
  sound_speed: 0.3 m/s
  boundaries: {x: periodic, y: open}
  fluids: {layer: {material: water, where: y < 3 mm, velocity: [0.02, 0]}}
  heat: {temperature: 300 K}
fdtd:
  domain: {min: [0, 1 mm], max: [8 mm, 8 mm]}
  time: {end: 20 ps}
  spacing: 1 mm
  pml_cells: 2
  boundaries: {x: periodic, y: pml}
  sources:
    feed: {dipole: [3 mm, 5 mm], field: Ex, signal: sin(2e11 * t / 1 s)}
coupling: {interval: 1 ms, frequency: 3 GHz, heating: {absorbed_power: 1 W/m}}
probes:
  power: {heating: all}
snapshots: {every: 1 s}
