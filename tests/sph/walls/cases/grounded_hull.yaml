# The bed rises under a hull, carries it clear of its draught, and sinks again.
wavemote: 1
report: none
domain: {min: [0, 0], max: [0.5 m, 0.3 m]}
time: {end: 4 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    pond: {material: water, where: y < 0.16 m}
  bodies:
    bed:
      box: {min: [0.15 m, 0.042 m], max: [0.35 m, 0.077 m]}
      motion: {displacement: [0, "0.06 m * sin(pi * min(t, 2 s) / 2 s)^2"]}
    hull: {box: {min: [0.18 m, 0.11 m], max: [0.32 m, 0.19 m]}, free: {density: 625 kg/m^3}}
probes:
  place: {position_of: hull, every: 20 ms}
