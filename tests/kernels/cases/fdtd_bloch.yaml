# run: --device 0 --device 0
# run: --set fdtd.update=fused
wavemote: 1
domain: {min: [0, 0, 0], max: [6 mm, 5 mm, 4 mm]}
time: {end: 5 ps}
report: none
fdtd:
  spacing: 1 mm
  boundaries: {x: periodic, y: periodic, z: [pec, pml]}
  pml_cells: 2
  bloch: {wavevector: [200, -300, 0]}
  snapshot_spacing: 0.7 mm
  sources:
    loop: {dipole: [0.2 mm, 4.9 mm, 2 mm], field: Hz, continuous: {frequency: 20 GHz, ramp: 1 ps}}
probes:
  corner: {point: [5.8 mm, 4.7 mm, 2 mm], field: H}
  map: {fields: {z: 2 mm}, field: Hz, frequency: 20 GHz}
snapshots: {every: 3 ps}
