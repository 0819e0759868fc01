#include "io/case/materials/built_in.h"

#define RAKIC "The Lorentz-Drude fit of Rakic, Djurisic, Elazar and Majewski, Applied Optics 37 (1998) 5271"
#define POZAR "The tables of Pozar, Microwave Engineering, 4th edition"
#define SULTANOVA "Polyanskiy's fit to Sultanova, Kasarova and Nikolov, Acta Phys. Pol. A 116 (2009) 585"
#define LAMINATE "The design values of Rogers' laminate at 10 GHz"
#define WATER_AS_FLUID                                                                                       \
    "density: 1000 kg/m^3\n"                                                                                 \
    "kinematic_viscosity: 1e-6 m^2/s\n"                                                                      \
    "thermal_conductivity: 0.598 W/m/K\n"                                                                    \
    "specific_heat: 4184 J/kg/K\n"                                                                           \
    "thermal_expansion: 2.07e-4 K^-1\n"

const wm_built_in_material wm_built_in_materials[] = {
    {"water",
     WATER_AS_FLUID "permittivity: 4.9\n"
                    "debye: [{strength: 75.2, relaxation_time: 9.231 ps}]\n"
                    "band: {frequency: [0, 100 GHz]}\n",
     "The customary round values; at 20 C the IAPWS formulations give 998.2 kg/m^3 and 1.003e-6 m^2/s, and "
     "the thermal values. One "
     "Debye pole for pure water at that temperature"},
    {"air",
     "density: 1.225 kg/m^3\n"
     "kinematic_viscosity: 1.4607e-5 m^2/s\n"
     "thermal_conductivity: 0.02533 W/m/K\n"
     "specific_heat: 1005 J/kg/K\n"
     "thermal_expansion: 1 / (288.15 K)\n"
     "permittivity: 1\n"
     "band: {frequency: [0, 1500 THz]}\n",
     "U.S. Standard Atmosphere 1976, at sea level and 15 C. Its index is taken as 1, which is within 0.04%"},
    {"vacuum", "permittivity: 1\n", "By definition"},
    {"pec", "perfect_conductor: true\n", "By definition"},
    {"copper",
     "conductivity: 5.8e7 S/m\n"
     "band: {frequency: [0, 1 THz]}\n",
     "The International Annealed Copper Standard, at 20 C"},
    {"gold",
     "drude: [{plasma_frequency: sqrt(0.760) * 9.03 eV, damping: 0.053 eV}]\n"
     "lorentz:\n"
     "- {strength: 0.024 * (9.03 / 0.415)^2, frequency: 0.415 eV, damping: 0.241 eV}\n"
     "- {strength: 0.010 * (9.03 / 0.830)^2, frequency: 0.830 eV, damping: 0.345 eV}\n"
     "- {strength: 0.071 * (9.03 / 2.969)^2, frequency: 2.969 eV, damping: 0.870 eV}\n"
     "- {strength: 0.601 * (9.03 / 4.304)^2, frequency: 4.304 eV, damping: 2.494 eV}\n"
     "- {strength: 4.384 * (9.03 / 13.32)^2, frequency: 13.32 eV, damping: 2.214 eV}\n"
     "band: {wavelength: [247 nm, 6.2 um]}\n",
     RAKIC},
    {"silver",
     "drude: [{plasma_frequency: sqrt(0.845) * 9.01 eV, damping: 0.048 eV}]\n"
     "lorentz:\n"
     "- {strength: 0.065 * (9.01 / 0.816)^2, frequency: 0.816 eV, damping: 3.886 eV}\n"
     "- {strength: 0.124 * (9.01 / 4.481)^2, frequency: 4.481 eV, damping: 0.452 eV}\n"
     "- {strength: 0.011 * (9.01 / 8.185)^2, frequency: 8.185 eV, damping: 0.065 eV}\n"
     "- {strength: 0.840 * (9.01 / 9.083)^2, frequency: 9.083 eV, damping: 0.916 eV}\n"
     "- {strength: 5.646 * (9.01 / 20.29)^2, frequency: 20.29 eV, damping: 2.419 eV}\n"
     "band: {wavelength: [247 nm, 12.4 um]}\n",
     RAKIC},
    {"gold",
     "conductivity: 4.098e7 S/m\n"
     "band: {frequency: [0, 1 THz]}\n",
     POZAR},
    {"silver",
     "conductivity: 6.173e7 S/m\n"
     "band: {frequency: [0, 1 THz]}\n",
     POZAR},
    {"copper",
     "drude: [{plasma_frequency: sqrt(0.575) * 10.83 eV, damping: 0.030 eV}]\n"
     "lorentz:\n"
     "- {strength: 0.061 * (10.83 / 0.291)^2, frequency: 0.291 eV, damping: 0.378 eV}\n"
     "- {strength: 0.104 * (10.83 / 2.957)^2, frequency: 2.957 eV, damping: 1.056 eV}\n"
     "- {strength: 0.723 * (10.83 / 5.300)^2, frequency: 5.300 eV, damping: 3.213 eV}\n"
     "- {strength: 0.638 * (10.83 / 11.18)^2, frequency: 11.18 eV, damping: 4.305 eV}\n"
     "band: {wavelength: [207 nm, 12.4 um]}\n",
     RAKIC},
    {"aluminium",
     "conductivity: 3.816e7 S/m\n"
     "band: {frequency: [0, 1 THz]}\n",
     POZAR},
    {"aluminium",
     "drude: [{plasma_frequency: sqrt(0.523) * 14.98 eV, damping: 0.047 eV}]\n"
     "lorentz:\n"
     "- {strength: 0.227 * (14.98 / 0.162)^2, frequency: 0.162 eV, damping: 0.333 eV}\n"
     "- {strength: 0.050 * (14.98 / 1.544)^2, frequency: 1.544 eV, damping: 0.312 eV}\n"
     "- {strength: 0.166 * (14.98 / 1.808)^2, frequency: 1.808 eV, damping: 1.351 eV}\n"
     "- {strength: 0.030 * (14.98 / 3.473)^2, frequency: 3.473 eV, damping: 3.382 eV}\n"
     "band: {wavelength: [62 nm, 248 um]}\n",
     RAKIC},
    {"chromium",
     "drude: [{plasma_frequency: sqrt(0.168) * 10.75 eV, damping: 0.047 eV}]\n"
     "lorentz:\n"
     "- {strength: 0.151 * (10.75 / 0.121)^2, frequency: 0.121 eV, damping: 3.175 eV}\n"
     "- {strength: 0.150 * (10.75 / 0.543)^2, frequency: 0.543 eV, damping: 1.305 eV}\n"
     "- {strength: 1.149 * (10.75 / 1.970)^2, frequency: 1.970 eV, damping: 2.676 eV}\n"
     "- {strength: 0.825 * (10.75 / 8.775)^2, frequency: 8.775 eV, damping: 1.335 eV}\n"
     "band: {wavelength: [248 nm, 62 um]}\n",
     RAKIC},
    {"nickel",
     "drude: [{plasma_frequency: sqrt(0.096) * 15.92 eV, damping: 0.048 eV}]\n"
     "lorentz:\n"
     "- {strength: 0.100 * (15.92 / 0.174)^2, frequency: 0.174 eV, damping: 4.511 eV}\n"
     "- {strength: 0.135 * (15.92 / 0.582)^2, frequency: 0.582 eV, damping: 1.334 eV}\n"
     "- {strength: 0.106 * (15.92 / 1.597)^2, frequency: 1.597 eV, damping: 2.178 eV}\n"
     "- {strength: 0.729 * (15.92 / 6.089)^2, frequency: 6.089 eV, damping: 6.292 eV}\n"
     "band: {wavelength: [248 nm, 6.2 um]}\n",
     RAKIC},
    {"platinum",
     "drude: [{plasma_frequency: sqrt(0.333) * 9.59 eV, damping: 0.080 eV}]\n"
     "lorentz:\n"
     "- {strength: 0.191 * (9.59 / 0.780)^2, frequency: 0.780 eV, damping: 0.517 eV}\n"
     "- {strength: 0.659 * (9.59 / 1.314)^2, frequency: 1.314 eV, damping: 1.838 eV}\n"
     "- {strength: 0.547 * (9.59 / 3.141)^2, frequency: 3.141 eV, damping: 3.668 eV}\n"
     "- {strength: 3.576 * (9.59 / 9.249)^2, frequency: 9.249 eV, damping: 8.517 eV}\n"
     "band: {wavelength: [248 nm, 12.4 um]}\n",
     RAKIC},
    {"titanium",
     "drude: [{plasma_frequency: sqrt(0.148) * 7.29 eV, damping: 0.082 eV}]\n"
     "lorentz:\n"
     "- {strength: 0.899 * (7.29 / 0.777)^2, frequency: 0.777 eV, damping: 2.276 eV}\n"
     "- {strength: 0.393 * (7.29 / 1.545)^2, frequency: 1.545 eV, damping: 2.518 eV}\n"
     "- {strength: 0.187 * (7.29 / 2.509)^2, frequency: 2.509 eV, damping: 1.663 eV}\n"
     "- {strength: 0.001 * (7.29 / 19.43)^2, frequency: 19.43 eV, damping: 1.762 eV}\n"
     "band: {wavelength: [248 nm, 31 um]}\n",
     RAKIC},
    {"tungsten",
     "drude: [{plasma_frequency: sqrt(0.206) * 13.22 eV, damping: 0.064 eV}]\n"
     "lorentz:\n"
     "- {strength: 0.054 * (13.22 / 1.004)^2, frequency: 1.004 eV, damping: 0.530 eV}\n"
     "- {strength: 0.166 * (13.22 / 1.917)^2, frequency: 1.917 eV, damping: 1.281 eV}\n"
     "- {strength: 0.706 * (13.22 / 3.580)^2, frequency: 3.580 eV, damping: 3.332 eV}\n"
     "- {strength: 2.590 * (13.22 / 7.498)^2, frequency: 7.498 eV, damping: 5.836 eV}\n"
     "band: {wavelength: [248 nm, 12.4 um]}\n",
     RAKIC},
    {"brass",
     "conductivity: 2.564e7 S/m\n"
     "band: {frequency: [0, 1 THz]}\n",
     POZAR},
    {"stainless_steel",
     "conductivity: 1.1e6 S/m\n"
     "band: {frequency: [0, 1 THz]}\n",
     POZAR},
    // The two terms together are 1.030 um^2 / wavelength^2.
    {"silicon",
     "permittivity: 11.6517\n"
     "sellmeier: {B: [1.030e5, -1.030e5], C: [1e-5 um^2, 0]}\n"
     "band: {wavelength: [1.2 um, 14 um]}\n",
     "Li, J. Phys. Chem. Ref. Data 9 (1980) 561, at 293 K"},
    {"silicon",
     "permittivity: 11.9\n"
     "loss_tangent: 0.004\n"
     "band: {frequency: [0, 40 GHz]}\n",
     POZAR},
    {"silica",
     "sellmeier: {B: [0.6961663, 0.4079426, 0.8974794], C: [(0.0684043 um)^2, (0.1162414 um)^2, (9.896161 "
     "um)^2]}\n"
     "band: {wavelength: [0.21 um, 3.71 um]}\n",
     "Malitson, J. Opt. Soc. Am. 55 (1965) 1205"},
    {"silicon_nitride",
     "sellmeier: {B: [3.0249, 40314], C: [(0.1353406 um)^2, (1239.842 um)^2]}\n"
     "band: {wavelength: [0.31 um, 5.504 um]}\n",
     "Luke et al., Optics Letters 40 (2015) 4823"},
    {"germanium",
     "sellmeier: {B: [0.4886331, 14.5142535, 0.0091224], C: [1.393959 um^2, 0.1626427 um^2, 752.190 um^2]}\n"
     "band: {wavelength: [2 um, 14 um]}\n",
     "Burnett et al., Proc. SPIE 9974 (2016) 99740X"},
    {"gallium_arsenide",
     "permittivity: 5.372514\n"
     "sellmeier: {B: [5.466742, 0.02429960, 1.957522], C: [(0.4431307 um)^2, (0.8746453 um)^2, (36.9166 "
     "um)^2]}\n"
     "band: {wavelength: [0.97 um, 17 um]}\n",
     "Skauli et al., J. Appl. Phys. 94 (2003) 6447"},
    {"indium_phosphide",
     "permittivity: 7.255\n"
     "sellmeier: {B: [2.316, 2.765], C: [(0.6263 um)^2, (32.935 um)^2]}\n"
     "band: {wavelength: [0.95 um, 10 um]}\n",
     "The Handbook of Optics (1994), after Pettit and Turner, J. Appl. Phys. 36 (1965) 2081"},
    {"zinc_selenide",
     "sellmeier: {B: [4.45813734, 0.467216334, 2.89566290], C: [(0.200859853 um)^2, (0.391371166 um)^2, "
     "(47.1362108 um)^2]}\n"
     "band: {wavelength: [0.54 um, 18.2 um]}\n",
     "Tatian, Applied Optics 23 (1984) 4477"},
    {"diamond",
     "sellmeier: {B: [0.3306, 4.3356], C: [(0.1750 um)^2, (0.1060 um)^2]}\n"
     "band: {wavelength: [0.226 um, 0.76 um]}\n",
     "Peter, Z. Phys. 15 (1923) 358"},
    {"bk7",
     "sellmeier: {B: [1.03961212, 0.231792344, 1.01046945], C: [0.00600069867 um^2, 0.0200179144 um^2, "
     "103.560653 um^2]}\n"
     "band: {wavelength: [0.3 um, 2.5 um]}\n",
     "N-BK7 in Schott's catalogue of 2017"},
    {"calcium_fluoride",
     "sellmeier: {B: [0.5675888, 0.4710914, 3.8484723], C: [(0.050263605 um)^2, (0.1003909 um)^2, (34.649040 "
     "um)^2]}\n"
     "band: {wavelength: [0.23 um, 9.7 um]}\n",
     "Malitson, Applied Optics 2 (1963) 1103"},
    {"magnesium_fluoride",
     "sellmeier: {B: [0.48755108, 0.39875031, 2.3120353], C: [(0.04338408 um)^2, (0.09461442 um)^2, "
     "(23.793604 um)^2]}\n"
     "band: {wavelength: [0.2 um, 7 um]}\n",
     "The ordinary ray, from Dodge, Applied Optics 23 (1984) 1980"},
    {"sapphire",
     "sellmeier: {B: [1.4313493, 0.65054713, 5.3414021], C: [(0.0726631 um)^2, (0.1193242 um)^2, (18.028251 "
     "um)^2]}\n"
     "band: {wavelength: [0.2 um, 5 um]}\n",
     "The ordinary ray, from Malitson and Dodge, J. Opt. Soc. Am. 62 (1972) 1405"},
    {"lithium_niobate",
     "sellmeier:\n"
     "- &ordinary {B: [2.6734, 1.2290, 12.614], C: [0.01764 um^2, 0.05914 um^2, 474.60 um^2]}\n"
     "- *ordinary\n"
     "- {B: [2.9804, 0.5981, 8.9543], C: [0.02047 um^2, 0.0666 um^2, 416.08 um^2]}\n"
     "band: {wavelength: [0.4 um, 5 um]}\n",
     "Congruent, with its axis along z, from Zelmon, Small and Jundt, J. Opt. Soc. Am. B 14 (1997) 3319"},
    {"rutile",
     "permittivity: [5.913 - 0.2441 / 0.0803, 5.913 - 0.2441 / 0.0803, 7.197 - 0.3322 / 0.0843]\n"
     "sellmeier:\n"
     "- &ordinary {B: 0.2441 / 0.0803, C: 0.0803 um^2}\n"
     "- *ordinary\n"
     "- {B: 0.3322 / 0.0843, C: 0.0843 um^2}\n"
     "band: {wavelength: [0.43 um, 1.53 um]}\n",
     "With its axis along z, from DeVore, J. Opt. Soc. Am. 41 (1951) 416"},
    {"pmma",
     "sellmeier: {B: [1.1819], C: [0.011313 um^2]}\n"
     "band: {wavelength: [0.4368 um, 1.052 um]}\n",
     SULTANOVA},
    {"polycarbonate",
     "sellmeier: {B: [1.4182], C: [0.021304 um^2]}\n"
     "band: {wavelength: [0.4368 um, 1.052 um]}\n",
     SULTANOVA},
    {"polystyrene",
     "sellmeier: {B: [1.4435], C: [0.020216 um^2]}\n"
     "band: {wavelength: [0.4368 um, 1.052 um]}\n",
     SULTANOVA},
    {"polystyrene",
     "permittivity: 2.54\n"
     "loss_tangent: 0.00033\n"
     "band: {frequency: [0, 40 GHz]}\n",
     POZAR},
    {"polyethylene",
     "permittivity: 2.25\n"
     "loss_tangent: 0.0004\n"
     "band: {frequency: [0, 40 GHz]}\n",
     POZAR},
    {"ptfe",
     "permittivity: 2.08\n"
     "loss_tangent: 0.0004\n"
     "band: {frequency: [0, 40 GHz]}\n",
     POZAR},
    {"fr4",
     "permittivity: 4.58\n"
     "loss_tangent: 0.021\n"
     "band: {frequency: [0, 40 GHz]}\n",
     "The values at 1 GHz of the model of Djordjevic, Biljic, Likar-Smiljanic and Sarkar, IEEE Trans. "
     "Electromagn. Compat. 43 (2001) 662"},
    {"ro4003c",
     "permittivity: 3.55\n"
     "loss_tangent: 0.0027\n"
     "band: {frequency: [0, 40 GHz]}\n",
     LAMINATE},
    {"ro4350b",
     "permittivity: 3.66\n"
     "loss_tangent: 0.0037\n"
     "band: {frequency: [0, 40 GHz]}\n",
     LAMINATE},
    {"duroid5880",
     "permittivity: 2.20\n"
     "loss_tangent: 0.0009\n"
     "band: {frequency: [0, 40 GHz]}\n",
     LAMINATE},
    {"water",
     WATER_AS_FLUID "sellmeier: {B: [0.5684027565, 0.1726177391, 0.02086189578, 0.1130748688], C: "
                    "[5.101829712e-3 um^2, 1.821153936e-2 um^2, 2.620722293e-2 um^2, 10.69792721 um^2]}\n"
                    "band: {wavelength: [0.182 um, 1.129 um]}\n",
     "Daimon and Masumura, Applied Optics 46 (2007) 3811, at 20 C, without its loss"},
    {0},
};

const wm_built_in_material wm_earlier_built_in_materials[] = {
    {"silicon",
     "index: 3.476\n"
     "band: {wavelength: [1.2 um, 2.5 um]}\n",
     "The index at 1550 nm, from Li, J. Phys. Chem. Ref. Data 9 (1980) 561; within 1.3% over the band"},
    {"silica",
     "index: 1.444\n"
     "band: {wavelength: [0.5 um, 2.5 um]}\n",
     "The index at 1550 nm, from Malitson, J. Opt. Soc. Am. 55 (1965) 1205; within 1.3% over the band"},
    {0},
};
