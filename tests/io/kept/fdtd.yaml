wavemote: 1
title: A small FDTD run whose files are kept

domain: {min: [-100 nm, -40 nm], max: [100 nm, 40 nm]}
time: {end: 2 fs}

fdtd:
  spacing: 10 nm
  boundaries: {x: pml, y: periodic}
  bodies:
    bar: {material: gold, box: {center: [0, 0], size: [40 nm, 40 nm]}}
  sources:
    light:
      plane_wave: {x: -70 nm, direction: +x}
      field: Ey
      pulse: {wavelength: [450 nm, 1000 nm]}

probes:
  gauge: {point: [-40 nm, 10 nm], field: Ey}
  T: {transmittance: {x: 70 nm}, wavelength: {from: 450 nm, to: 1000 nm, count: 3}}

snapshots: {every: 1 s}
report: none
