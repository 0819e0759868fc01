# A paste with surface tension runs between two openings, over an elastic reed and under a hinged flap.
wavemote: 1
report: none
domain: {min: [0, 0], max: [0.8 m, 0.3 m]}
time: {end: 1.5 s}
materials:
  slurry: {density: 1200, yield_stress: 2, consistency: 0.5, flow_index: 0.7, surface_tension: 0.07 N/m}
  rubber: {density: 1500, youngs_modulus: 0.3 MPa, poisson_ratio: 0.4}
sph:
  spacing: 10 mm
  gravity: [0, -9.81]
  boundaries: {x: wall, y: [no_slip, open]}
  fluids: {pool: {material: slurry, box: {min: [0.1 m, 0], max: [0.7 m, 0.15 m]}}}
  openings:
    up: {where: y < 0.25 m, point: [0.1 m, 0], direction: [1, 0], flow_rate: 0.03}
    down: {where: y < 0.25 m, point: [0.7 m, 0], direction: [-1, 0], level: 0.15 m}
  solids:
    reed: {material: rubber, box: {min: [0.25 m, 0], max: [0.27 m, 0.09 m]}, clamped: {where: y < 0.01 m}}
  bodies:
    flap: {box: {min: [0.47 m, 0.1 m], max: [0.5 m, 0.22 m]}, free: {density: 1500}}
  joints:
    pin: {hinge: {point: [0.485 m, 0.21 m]}, between: [flap, ground], damping: 0.05}
probes:
  tip: {point: [0.26 m, 0.09 m], field: displacement, riding_on: reed}
  out: {flow_through: down}
  angle: {travel_of: pin}
