# run: --device 0 --device 0
# Calcs on the nodes and on the sites of E, between every kind of side.
wavemote: 1
parameters: {cell: 10 mm, omega: 2e10 Hz}
domain: {min: [0, 0, 0], max: [0.08, 0.06, 0.05]}
time: {end: 0.05 ns}
fdtd:
  spacing: cell
  pml_cells: 2
  boundaries: {x: [pml, pec], y: periodic, z: pmc}
  sources:
    feed: {dipole: [0.04, 0.03, 0.02], field: Ez, signal: 1e-3 * sin(omega * t)}
  properties:
    P: {unit: V/m, vector: true, initial: [0, x * 1 V/m^2, 0]}
    J: {unit: V/m/s, vector: true}
    flow: {unit: J/m^2}
    peak: {unit: V/m}
  calcs:
    driving: {rates: {J: "omega^2 * (E / (1 + dot(E, E) / (1e3 V/m)^2) - P) / 10"}}
    response: {rates: {P: J, E: -J}}
    poynting: {rates: {flow: Ey * Hz - Ez * Hy}}
    record: {after_step: {peak: "max(peak, length(E))"}}
probes:
  polarisation: {point: [0.043, 0.058, 0.021], field: P}
  peak: {point: [0.08, 0.03, 0.02], field: peak, every: 0.03 ns}
  field: {point: [0.06, 0.03, 0.02], field: E}
snapshots: {every: 1 ns}
