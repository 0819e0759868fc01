# Half a drop on a plate spreads, or draws together, until it meets the plate at the contact angle. Without
# gravity it is then a segment of a circle: 0.69 mm high at 45 degrees, and 1.27 mm at 135.
wavemote: 1
title: A drop on a plate

parameters:
  radius: 1 mm
  angle: 45 deg
  across: 30

domain:
  min: [-2.6 * radius, 0]
  max: [2.6 * radius, 2 * radius]

time:
  end: 80 ms

materials:
  liquid: {density: 1000, kinematic_viscosity: 1e-5, surface_tension: 0.07 N/m}

sph:
  spacing: 2 * radius / across
  boundaries: {y: [{no_slip: {contact_angle: angle}}, open]}
  fluids:
    drop: {material: liquid, circle: {center: [0, 0], radius: radius}}

probes:
  outline: {extent: all, every: 0.5 ms}

snapshots:
  every: 4 ms
