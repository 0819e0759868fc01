wavemote: 1
title: A dipole before a mirror, with its emission rate and its field further out

parameters: {dx: 20 nm, height: 200 nm}

domain: {min: [-160 nm, -160 nm, 0], max: [160 nm, 160 nm, height + 160 nm]}
time: {end: 200 fs, decay: 1e-10}

fdtd:
  spacing: dx
  boundaries: {z: [pec, pml]}
  sources:
    emitter: {dipole: [0, 0, height], field: Ex, pulse: {wavelength: [450 nm, 1200 nm]}}

probes:
  rate: {ldos: emitter, wavelength: {from: 450 nm, to: 1200 nm, count: 31}}
  above:
    projection: {min: [-100 nm, -100 nm, height - 100 nm], max: [100 nm, 100 nm, height + 100 nm]}
    at: [[0, 0, height + 400 nm], [300 nm, 200 nm, 1 um], [0, 1 um, 2 um]]
    field: E
    wavelength: {from: 600 nm, to: 1200 nm, count: 13}
