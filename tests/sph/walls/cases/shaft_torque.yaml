# A shaft turns in its housing.
wavemote: 1
report: none
parameters: {a: 12 mm, b: 24 mm}
domain: {min: [-28 mm, -28 mm], max: [28 mm, 28 mm]}
time: {end: 0.3 s}
materials:
  glycerol: {density: 1260 kg/m^3, kinematic_viscosity: 1.1e-3 m^2/s}
sph:
  spacing: 1 mm
  artificial_viscosity: 0
  fluids:
    film: {material: glycerol, where: "hypot(x, y) < b"}
  bodies:
    housing: {where: "hypot(x, y) >= b", surface: no_slip}
    shaft: {circle: {center: [0, 0], radius: a}, surface: no_slip, motion: {rotation: 4 rad * t / 1 s}}
probes:
  on_shaft: {torque_on: shaft, every: 2 ms}
  on_housing: {torque_on: housing, every: 2 ms}
