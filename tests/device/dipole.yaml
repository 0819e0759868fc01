# The grid of tests/kernels/cases/coupled_heating.yaml, so that a slow compiler builds one update for both.
wavemote: 1
domain: {min: [0, 1 mm], max: [8 mm, 8 mm]}
time: {end: 40 ps}
fdtd:
  spacing: 1 mm
  pml_cells: 2
  boundaries: {x: periodic, y: pml}
  sources:
    feed: {dipole: [3 mm, 5 mm], field: Ex, signal: sin(1e11 * t / 1 s)}
probes:
  near: {point: [5 mm, 3 mm], field: E}
  held: {energy: all, every: 5 ps}
