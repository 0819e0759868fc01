# Ground-penetrating radar: a 400 MHz Ricker pulse over fractal soil of 50 Debye materials, with a buried pec pipe.
# The soil is soil.h5, which make_soil.py writes: 90 x 90 x 54 voxels of 11.3 mm, which do not coincide with the cells.
wavemote: 1
title: Ground radar over heterogeneous soil with a buried pipe
report: none

parameters:
  dx: 2.5 mm
  centre: 400 MHz             # of the Ricker wavelet
  delay: 1.4 / centre

domain:
  min: [-0.5 m, -0.5 m, -0.6 m]
  max: [0.5 m, 0.5 m, 0.1 m]

time:
  end: 15 ns

materials:                    # invented, from dry to moist; the pole is that of water
  s1: {permittivity: 3.500, conductivity: 2.00 mS/m, debye: {strength: 1.000, relaxation_time: 9.231 ps}}
  s2: {permittivity: 3.531, conductivity: 2.20 mS/m, debye: {strength: 1.143, relaxation_time: 9.231 ps}}
  s3: {permittivity: 3.561, conductivity: 2.41 mS/m, debye: {strength: 1.286, relaxation_time: 9.231 ps}}
  s4: {permittivity: 3.592, conductivity: 2.61 mS/m, debye: {strength: 1.429, relaxation_time: 9.231 ps}}
  s5: {permittivity: 3.622, conductivity: 2.82 mS/m, debye: {strength: 1.571, relaxation_time: 9.231 ps}}
  s6: {permittivity: 3.653, conductivity: 3.02 mS/m, debye: {strength: 1.714, relaxation_time: 9.231 ps}}
  s7: {permittivity: 3.684, conductivity: 3.22 mS/m, debye: {strength: 1.857, relaxation_time: 9.231 ps}}
  s8: {permittivity: 3.714, conductivity: 3.43 mS/m, debye: {strength: 2.000, relaxation_time: 9.231 ps}}
  s9: {permittivity: 3.745, conductivity: 3.63 mS/m, debye: {strength: 2.143, relaxation_time: 9.231 ps}}
  s10: {permittivity: 3.776, conductivity: 3.84 mS/m, debye: {strength: 2.286, relaxation_time: 9.231 ps}}
  s11: {permittivity: 3.806, conductivity: 4.04 mS/m, debye: {strength: 2.429, relaxation_time: 9.231 ps}}
  s12: {permittivity: 3.837, conductivity: 4.24 mS/m, debye: {strength: 2.571, relaxation_time: 9.231 ps}}
  s13: {permittivity: 3.867, conductivity: 4.45 mS/m, debye: {strength: 2.714, relaxation_time: 9.231 ps}}
  s14: {permittivity: 3.898, conductivity: 4.65 mS/m, debye: {strength: 2.857, relaxation_time: 9.231 ps}}
  s15: {permittivity: 3.929, conductivity: 4.86 mS/m, debye: {strength: 3.000, relaxation_time: 9.231 ps}}
  s16: {permittivity: 3.959, conductivity: 5.06 mS/m, debye: {strength: 3.143, relaxation_time: 9.231 ps}}
  s17: {permittivity: 3.990, conductivity: 5.27 mS/m, debye: {strength: 3.286, relaxation_time: 9.231 ps}}
  s18: {permittivity: 4.020, conductivity: 5.47 mS/m, debye: {strength: 3.429, relaxation_time: 9.231 ps}}
  s19: {permittivity: 4.051, conductivity: 5.67 mS/m, debye: {strength: 3.571, relaxation_time: 9.231 ps}}
  s20: {permittivity: 4.082, conductivity: 5.88 mS/m, debye: {strength: 3.714, relaxation_time: 9.231 ps}}
  s21: {permittivity: 4.112, conductivity: 6.08 mS/m, debye: {strength: 3.857, relaxation_time: 9.231 ps}}
  s22: {permittivity: 4.143, conductivity: 6.29 mS/m, debye: {strength: 4.000, relaxation_time: 9.231 ps}}
  s23: {permittivity: 4.173, conductivity: 6.49 mS/m, debye: {strength: 4.143, relaxation_time: 9.231 ps}}
  s24: {permittivity: 4.204, conductivity: 6.69 mS/m, debye: {strength: 4.286, relaxation_time: 9.231 ps}}
  s25: {permittivity: 4.235, conductivity: 6.90 mS/m, debye: {strength: 4.429, relaxation_time: 9.231 ps}}
  s26: {permittivity: 4.265, conductivity: 7.10 mS/m, debye: {strength: 4.571, relaxation_time: 9.231 ps}}
  s27: {permittivity: 4.296, conductivity: 7.31 mS/m, debye: {strength: 4.714, relaxation_time: 9.231 ps}}
  s28: {permittivity: 4.327, conductivity: 7.51 mS/m, debye: {strength: 4.857, relaxation_time: 9.231 ps}}
  s29: {permittivity: 4.357, conductivity: 7.71 mS/m, debye: {strength: 5.000, relaxation_time: 9.231 ps}}
  s30: {permittivity: 4.388, conductivity: 7.92 mS/m, debye: {strength: 5.143, relaxation_time: 9.231 ps}}
  s31: {permittivity: 4.418, conductivity: 8.12 mS/m, debye: {strength: 5.286, relaxation_time: 9.231 ps}}
  s32: {permittivity: 4.449, conductivity: 8.33 mS/m, debye: {strength: 5.429, relaxation_time: 9.231 ps}}
  s33: {permittivity: 4.480, conductivity: 8.53 mS/m, debye: {strength: 5.571, relaxation_time: 9.231 ps}}
  s34: {permittivity: 4.510, conductivity: 8.73 mS/m, debye: {strength: 5.714, relaxation_time: 9.231 ps}}
  s35: {permittivity: 4.541, conductivity: 8.94 mS/m, debye: {strength: 5.857, relaxation_time: 9.231 ps}}
  s36: {permittivity: 4.571, conductivity: 9.14 mS/m, debye: {strength: 6.000, relaxation_time: 9.231 ps}}
  s37: {permittivity: 4.602, conductivity: 9.35 mS/m, debye: {strength: 6.143, relaxation_time: 9.231 ps}}
  s38: {permittivity: 4.633, conductivity: 9.55 mS/m, debye: {strength: 6.286, relaxation_time: 9.231 ps}}
  s39: {permittivity: 4.663, conductivity: 9.76 mS/m, debye: {strength: 6.429, relaxation_time: 9.231 ps}}
  s40: {permittivity: 4.694, conductivity: 9.96 mS/m, debye: {strength: 6.571, relaxation_time: 9.231 ps}}
  s41: {permittivity: 4.724, conductivity: 10.16 mS/m, debye: {strength: 6.714, relaxation_time: 9.231 ps}}
  s42: {permittivity: 4.755, conductivity: 10.37 mS/m, debye: {strength: 6.857, relaxation_time: 9.231 ps}}
  s43: {permittivity: 4.786, conductivity: 10.57 mS/m, debye: {strength: 7.000, relaxation_time: 9.231 ps}}
  s44: {permittivity: 4.816, conductivity: 10.78 mS/m, debye: {strength: 7.143, relaxation_time: 9.231 ps}}
  s45: {permittivity: 4.847, conductivity: 10.98 mS/m, debye: {strength: 7.286, relaxation_time: 9.231 ps}}
  s46: {permittivity: 4.878, conductivity: 11.18 mS/m, debye: {strength: 7.429, relaxation_time: 9.231 ps}}
  s47: {permittivity: 4.908, conductivity: 11.39 mS/m, debye: {strength: 7.571, relaxation_time: 9.231 ps}}
  s48: {permittivity: 4.939, conductivity: 11.59 mS/m, debye: {strength: 7.714, relaxation_time: 9.231 ps}}
  s49: {permittivity: 4.969, conductivity: 11.80 mS/m, debye: {strength: 7.857, relaxation_time: 9.231 ps}}
  s50: {permittivity: 5.000, conductivity: 12.00 mS/m, debye: {strength: 8.000, relaxation_time: 9.231 ps}}

fdtd:
  spacing: dx
  bodies:
    ground:
      voxels:
        file: soil.h5
        origin: [-0.5085 m, -0.5085 m, -0.6102 m]
        materials: {
          1: s1, 2: s2, 3: s3, 4: s4, 5: s5, 6: s6, 7: s7, 8: s8, 9: s9, 10: s10, 11: s11, 12: s12, 13: s13,
          14: s14, 15: s15, 16: s16, 17: s17, 18: s18, 19: s19, 20: s20, 21: s21, 22: s22, 23: s23, 24: s24,
          25: s25, 26: s26, 27: s27, 28: s28, 29: s29, 30: s30, 31: s31, 32: s32, 33: s33, 34: s34, 35: s35,
          36: s36, 37: s37, 38: s38, 39: s39, 40: s40, 41: s41, 42: s42, 43: s43, 44: s44, 45: s45, 46: s46,
          47: s47, 48: s48, 49: s49, 50: s50}
    pipe: {material: pec, cylinder: {from: [0, -0.5 m, -0.35 m], to: [0, 0.5 m, -0.35 m], radius: 50 mm}}
  sources:
    transmitter:
      dipole: [-60 mm, 0, 20 mm]
      field: Ey
      signal: (1 - 2 * (pi * centre * (t - delay))^2) * exp(-(pi * centre * (t - delay))^2)

probes:
  receiver: {point: [60 mm, 0, 20 mm], field: Ey}
