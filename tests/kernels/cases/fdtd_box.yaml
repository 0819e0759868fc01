# run: --set fdtd.update=fused --device 0 --device 0
# run: "WAVEMOTE_FDTD_TUNING=whole_rows=1 slabs=2 steps=-1" --set fdtd.update=in_place
# run: "WAVEMOTE_FDTD_TUNING=whole_rows=1 slabs=2" --set fdtd.update=in_place --set fdtd.boundaries.y=pec --set time.end=0.1fs
# run: "WAVEMOTE_FDTD_TUNING=steps=2 items=32" --set fdtd.update=fused --set probes.map.every=0.04fs
# run: --set fdtd.update=in_place --steps 1
wavemote: 1
title: Each kind of side, a metal and a spectrum
domain: {min: [0, 0, 0], max: [60 nm, 40 nm, 60 nm]}
time: {end: 0.05 fs}
fdtd:
  spacing: 10 nm
  boundaries: {x: [pmc, pml], y: periodic, z: [pml, pec]}
  pml_cells: 4
  bodies:
    ball: {material: gold, sphere: {center: [30 nm, 20 nm, 30 nm], radius: 15 nm}}
  sources:
    loop: {dipole: [18 nm, 37 nm, 22 nm], field: Hx, pulse: {wavelength: [400 nm, 2 um]}}
probes:
  near: {point: [38 nm, 12 nm, 41 nm], field: E}
  held: {energy: all, every: 1 fs}
  map: {fields: {z: 25 nm}, field: Ex, wavelength: 500 nm}
