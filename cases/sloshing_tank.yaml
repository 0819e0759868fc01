# A closed tank with shallow water rolls about the middle of its floor, near its first resonance. The tank is that
# of SPHERIC test 10 (Souto-Iglesias and Botia-Vera); the probes ride on it.
wavemote: 1
title: Sloshing in a rolling tank

parameters:
  deep: 15                    # particles over the depth
  depth: 93 mm
  dp: depth / deep
  width: 0.9 m
  height: 0.508 m
  roll: 4 deg
  period: 1.6295 s
  room: 70 mm

domain:
  min: [-width / 2 - room, -room]
  max: [width / 2 + room, height + room]

time:
  end: 5 s

sph:
  spacing: dp
  gravity: [0, -9.81 m/s^2]
  boundaries: open
  fluids:
    pool:
      material: water
      box: {min: [-width / 2, 0], max: [width / 2, depth]}
  bodies:
    tank:
      box: {min: [-width / 2 - 3 * dp, -3 * dp], max: [width / 2 + 3 * dp, height + 3 * dp]}
      hollow: 3 * dp
      surface: no_slip
      motion:
        rotation: roll * sin(2 * pi * t / period) * min(t / period, 1)
        pivot: [0, 0]

probes:
  sensor: {point: [-width / 2, depth], field: pressure, riding_on: tank, every: 1 ms}
  level: {surface_height: [-0.4 m], riding_on: tank, every: 10 ms}
  roll: {attitude_of: tank, every: 10 ms}
  moment: {torque_on: tank, every: 10 ms}

snapshots:
  every: 50 ms
