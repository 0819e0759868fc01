# In 3-D, water with a loose rubber ball in it runs against a turned reed, and against a blade on a hinged hub.
wavemote: 1
domain: {min: [0, 0, 0], max: [0.6, 0.3, 0.3]}
time: {end: 1}
materials: {rubber: {density: 1200, youngs_modulus: 1 MPa, poisson_ratio: 0.45}}
sph:
  spacing: 30 mm
  gravity: [0, 0, -9.81]
  boundaries: {x: wall, y: wall, z: [wall, open]}
  fluids: {pool: {material: water, box: {min: [0, 0, 0], max: [0.27, 0.3, 0.21]}, velocity: [1, 0, 0]}}
  bodies:
    hub: {box: {min: [0.27, 0.18, 0.18], max: [0.33, 0.27, 0.24]}, free: {density: 800}}
    cart: {box: {min: [0.42, 0.18, 0.18], max: [0.48, 0.27, 0.24]}, free: {density: 800}}
  joints:
    pin: {hinge: {point: [0.3, 0.2, 0.21], axis: y}, between: [hub, cart], friction: 0.01, stops: [-0.2 deg, 0.2 deg]}
    rail: {slider: {point: [0.45, 0.2, 0.21], axis: x}, between: [cart, ground], damping: 1}
  solids:
    reed:
      material: rubber
      box: {center: [0.3, 0.075, 0.09], size: [0.02, 0.09, 0.2]}
      rotate: [0, 0, 20 deg]
      clamped: {where: z < 0.01}
    stone: {material: rubber, sphere: {center: [0.12, 0.1, 0.06], radius: 0.055}}
    blade: {material: rubber, box: {min: [0.285, 0.18, 0.06], max: [0.315, 0.27, 0.18]}, clamped: {to: hub}}
probes:
  root: {point: [0.3, 0.075, 0.01], field: stress, riding_on: reed}
  pin: {power_of: pin}
snapshots: {every: 5 ms}
