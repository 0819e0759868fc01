# Water sloshes against a light flap with an aluminium blade. Its hinge has a spring, both dampers and stops.
wavemote: 1
domain: {min: [0, 0], max: [1, 0.5]}
time: {end: 1}
materials: {stuff: {density: 2700, youngs_modulus: 70 GPa, poisson_ratio: 0.3}}
sph:
  spacing: 20 mm
  gravity: [0, -9.81]
  boundaries: {x: wall, y: [wall, open]}
  fluids: {pool: {material: water, where: y < 0.3 + 0.08 * cos(pi * x)}}
  bodies:
    hub: {box: {min: [0.47, 0], max: [0.53, 0.1]}, free: {density: 300}}
  joints:
    pin: {hinge: {point: [0.5, 0]}, between: [hub, ground], stiffness: 200, damping: 3, friction: 5, stops: [-14 deg, 0]}
  solids:
    blade: {material: stuff, box: {min: [0.49, 0.1], max: [0.51, 0.4]}, clamped: {to: hub}}
probes:
  pin: {travel_of: pin}
  power: {power_of: pin}
