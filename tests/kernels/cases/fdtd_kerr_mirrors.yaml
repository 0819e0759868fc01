# run: --device 0 --device 0
# run: --set fdtd.update=fused
wavemote: 1
domain: {min: [-4 mm, -3.5 mm, -3 mm], max: [4 mm, 3.5 mm, 3 mm]}
time: {end: 4 ps}
report: none
materials:
  gel: {permittivity: 2, kerr: 1e-16, debye: [{strength: 1, relaxation_time: 10 ps}]}
fdtd:
  spacing: 1 mm
  lines: {z: [-0.6 mm, 0, 0.6 mm]}
  grading: {axes: [], growth: 1.5, refine: [{z: [-1 mm, 1 mm], spacing: 0.7 mm}]}
  boundaries: {x: pml, y: pmc, z: pmc}
  pml_cells: 2
  mirrors: {x: pec, y: pmc}
  bodies:
    block: {material: gel, box: {center: [0, 0, 0], size: [5 mm, 1, 1]}}
  sources:
    feed: {dipole: [0, 0, 1 mm], field: Ex, continuous: {frequency: 10 GHz, ramp: 1 ps}}
probes:
  out: {flux: {center: [0, 0, 0], size: [4 mm, 3 mm, 4 mm]}, frequency: 10 GHz}
