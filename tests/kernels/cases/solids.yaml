# not inlined
wavemote: 1
domain: {min: [0, 0], max: [0.8, 0.4]}
time: {end: 1 ms}
materials: {gel: {density: 3000, youngs_modulus: 10 MPa, poisson_ratio: 0.3}}
sph:
  spacing: 0.1
  smoothing_ratio: 0.9
  gravity: [0, -9.81]
  boundaries: {x: open, y: [wall, open]}
  fluids:
    pool: {material: water, box: {min: [0, 0], max: [0.1, 0.2]}}
  bodies:
    raft: {box: {min: [0.1, 0.2], max: [0.3, 0.4]}, free: {density: 500}}
    skiff: {box: {min: [0.6, 0.2], max: [0.8, 0.4]}, free: {density: 500}}
  joints:
    pin: {hinge: {point: [0.45, 0.35]}, between: [raft, skiff]}
  solids:
    keel: {material: gel, box: {min: [0.1, 0], max: [0.3, 0.2]}, clamped: {to: raft}}
    lump: {material: gel, box: {min: [0.3, 0], max: [0.5, 0.3]}, velocity: [-1, -1]}
probes:
  tip: {point: [0.2, 0], field: displacement, riding_on: keel}
  face: {point: [0.1, 0.1], field: pressure, riding_on: keel}
