wavemote: 1
title: A sweep with a finished, a stopped and a pending run
parameters: {length: 1 fs}
domain: {min: [-100 nm, -40 nm], max: [100 nm, 40 nm]}
time: {end: length}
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
  T: {transmittance: {x: 70 nm}, wavelength: {from: 450 nm, to: 1000 nm, count: 3}}
sweep:
  grid: {length: [20 fs, 200 fs, 30 fs]}
  collect: {lowest: min(T)}
