# Heat conduction as the case's own physics. A sine wave of temperature decays as exp(-alpha k^2 t).
wavemote: 1
parameters: {alpha: 1e-4 m^2/s, side: 0.1 m, k: 2 * pi / side, across: 64}
domain: {min: [0, 0], max: [side, side / 2]}
time: {end: 1 / (alpha * k^2)}
sph:
  spacing: side / across
  boundaries: periodic
  fluids: {all: {material: water, box: {min: [0, 0], max: [side, side / 2]}}}
  properties:
    T: {unit: K, initial: 10 K * sin(k * x)}
  calcs:
    conduction:
      rates: {T: 2 * alpha * sum(b.volume * F * (b.T - T))}
      largest_step: 0.125 * h^2 / alpha
probes:
  crest: {point: [side / 4, side / 4], field: T}
snapshots: {every: 0.5 / (alpha * k^2)}
