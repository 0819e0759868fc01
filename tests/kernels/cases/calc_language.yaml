# Each part of the language of calc files.
wavemote: 1
parameters: {one: 1}
domain: {min: [0, 0], max: [0.04, 0.04]}
time: {end: 0.05 ns}
fdtd:
  spacing: 10 mm
  boundaries: {x: periodic, y: periodic}
  sources:
    feed: {dipole: [0.02, 0.02], field: Ez, signal: 1e-3 * sin(t / 50 ps)}
  properties: {wrong: {}, checks: {}}
  calcs:
    language: {file: calc_language.cl}
probes:
  wrong: {point: [0.02, 0.02], field: wrong}
  checks: {point: [0.02, 0.02], field: checks}
