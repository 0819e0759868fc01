# A full pipe with an outlet has dry space around it.
wavemote: 1
report: none
parameters:
  bore: 10 mm
  U: 10 mm/s
  wall: 2.5 mm                # 5 mm leaves no dry space
domain: {min: [0, -bore], max: [4 * bore, bore]}
time: {end: 8 s}
materials:
  liquid: {density: 1000 kg/m^3, kinematic_viscosity: 5e-5 m^2/s}
sph:
  spacing: bore / 16
  artificial_viscosity: 0
  boundaries:
    x: [{inlet: {material: liquid, velocity: [1.5 * U * (1 - (2 * y / bore)^2), 0], where: abs(y) < bore / 2}}, outlet]
    y: wall
  fluids:
    filling: {material: liquid, where: abs(y) < bore / 2, velocity: [1.5 * U * (1 - (2 * y / bore)^2), 0]}
  bodies:
    pipe: {where: bore / 2 < abs(y) < bore / 2 + wall, surface: no_slip}
probes:
  upstream: {point: [bore, 0], field: pressure, every: 20 ms}
  downstream: {point: [3 * bore, 0], field: pressure, every: 20 ms}
