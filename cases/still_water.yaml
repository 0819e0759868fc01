# Water at rest around a submerged box. The pressure should stay hydrostatic, and the force on the box
# should be its buoyancy: 1000 kg/m^3 * 9.81 m/s^2 * 0.2 depth * 0.2 depth.
wavemote: 1
title: Still water

parameters:
  depth: 0.5 m
  deep: 50                    # particles from the floor to the surface
  far: 0 m                    # moves the tank away from the origin

domain:
  min: [far, far]
  max: [far + depth, far + 1.2 * depth]

time:
  end: 5 s

sph:
  spacing: depth / deep
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    tank:
      material: water
      where: y < far + depth
  bodies:
    block:
      box: {center: [far + depth / 2, far + 0.4 * depth], size: [0.2 * depth, 0.2 * depth]}

probes:
  lift: {force_on: block, every: 10 ms}
  floor: {point: [far + depth / 4, far], field: pressure, every: 10 ms}
  level: {surface_height: [far + depth / 4], every: 10 ms}

snapshots:
  every: 1 s
