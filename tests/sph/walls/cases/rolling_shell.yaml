# A tank without thickness is shaken hard.
wavemote: 1
report: none
domain: {min: [-0.3 m, -0.3 m], max: [0.3 m, 0.3 m]}
time: {end: 2 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: open
  fluids:
    filling: {material: water, pour: {from: [0, -0.05 m], level: -0.007 m}}
  bodies:
    tank:
      box: {center: [0, 0], size: [0.303 m, 0.206 m]}
      hollow: 0 mm
      motion: {rotation: 40 deg * sin(2 * pi * t / 0.7 s) * sin(pi * t / 2 s), displacement: [0.05 m * (1 - cos(2 * pi * t / 0.5 s)), 0]}
probes:
  load: {force_on: tank, every: 10 ms}
