# An inlet feeds a duct whose walls lie between the planes of the lattice.
wavemote: 1
report: none
parameters: {width: 0.094 m}
materials: {oil: {density: 1000 kg/m^3, kinematic_viscosity: 0.002 m^2/s}}
domain: {min: [0, 0], max: [0.4 m, 0.14 m]}
time: {end: 12 s}
sph:
  spacing: 10 mm
  gravity: [0, 0]
  boundaries: {x: [{inlet: {material: oil, velocity: [0.05 m/s, 0]}}, outlet], y: wall}
  fluids:
    filling: {material: oil, velocity: [0.05 m/s, 0], where: abs(y - 0.07 m) < width / 2}
  bodies:
    duct: {where: abs(y - 0.07 m) > width / 2, surface: no_slip}
probes:
  flow: {flow_rate: {x: 0.25 m}, every: 10 ms}
