# A solid of each kind in water: clamped, free, on a free body and on a driven one, with contacts among them.
wavemote: 1
domain: {min: [0, 0], max: [1, 0.5]}
time: {end: 1}
materials:
  rubber: {density: 1500, youngs_modulus: 2 MPa, poisson_ratio: 0.4}
  steel: {density: 7800, youngs_modulus: 200 GPa, poisson_ratio: 0.3}
sph:
  spacing: 20 mm
  gravity: [0, -9.81]
  boundaries: {x: wall, y: [wall, open]}
  fluids: {pool: {material: water, box: {min: [0, 0], max: [1, 0.3]}, velocity: [0.5, 0]}}
  bodies:
    buoy: {box: {min: [0.1, 0.25], max: [0.25, 0.35]}, free: {density: 400}}
    arm: {box: {min: [0.8, 0.35], max: [0.9, 0.4]}, motion: {displacement: [0.05 * sin(10 * t), 0]}}
  solids:
    keel: {material: steel, box: {min: [0.17, 0.15], max: [0.18, 0.25]}, clamped: {to: buoy}}
    reed: {material: rubber, box: {min: [0.55, 0], max: [0.58, 0.22]}, clamped: {where: y < 0}, surface: no_slip}
    lump: {material: rubber, box: {min: [0.44, 0], max: [0.54, 0.1]}, velocity: [1, 0]}
    oar: {material: rubber, box: {min: [0.83, 0.15], max: [0.87, 0.35]}, clamped: {to: arm}, damping: 1}
probes:
  tip: {point: [0.565, 0.22], field: displacement, riding_on: reed}
  face: {point: [0.55, 0.15], field: pressure, riding_on: reed}
  root: {point: [0.17, 0.23], field: stress, riding_on: keel, every: 5 ms}
  load: {force_on: oar}
  buoy: {position_of: buoy}
snapshots: {every: 40 ms}
