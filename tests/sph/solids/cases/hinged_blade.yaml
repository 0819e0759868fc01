# A blade of 16 kg/m on a hub of 0.4 kg/m falls about a hinge, on a cart that is locked or free to slide.
wavemote: 1
domain: {min: [-1, -0.7], max: [1, 0.3]}
time: {end: 0.75}
materials: {stuff: {density: 1000, youngs_modulus: 100 MPa, poisson_ratio: 0.3}}
sph:
  spacing: 20 mm
  gravity: [0, -9.81]
  boundaries: open
  bodies:
    hub: {box: {min: [0, -0.02], max: [0.1, 0.02]}, free: {density: 100}}
    cart: {box: {min: [-0.1, 0.1], max: [0.1, 0.2]}, free: {mass: 10}}
  joints:
    pin: {hinge: {point: [0, 0]}, between: [hub, cart]}
    rail: {slider: {point: [0, 0], axis: x}, between: [cart, ground]}
  solids:
    blade: {material: stuff, box: {min: [0.1, -0.02], max: [0.5, 0.02]}, clamped: {to: hub}}
probes:
  pin: {travel_of: pin}
  bearing: {reaction_of: pin}
  cart: {position_of: cart}
