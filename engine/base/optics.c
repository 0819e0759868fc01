#include "engine/base/optics.h"

#include <string.h>

#define ELECTRON_VOLT 2.417989242084918e14 // in Hz
#define WAVELENGTHS(shortest, longest)                                                                       \
    { WM_LIGHT_SPEED / (longest), WM_LIGHT_SPEED / (shortest) }
#define POLES(list) .poles = (list), .pole_count = WM_COUNT(list)

// Rakic, Djurisic, Elazar and Majewski, Applied Optics 37 (1998) 5271: the Lorentz-Drude fits, in eV.
// The first argument of FREE_ELECTRONS is the plasma frequency times the root of the oscillator strength.
#define FREE_ELECTRONS(plasma, width)                                                                        \
    { WM_POLE_DRUDE, 1, (plasma)*ELECTRON_VOLT, (width)*ELECTRON_VOLT, 0 }
#define OSCILLATOR(plasma, share, width, centre)                                                             \
    {                                                                                                        \
        WM_POLE_LORENTZ, (share) * (plasma) * (plasma) / ((centre) * (centre)), (centre)*ELECTRON_VOLT,      \
            (width)*ELECTRON_VOLT, 0                                                                         \
    }

static const wm_pole gold[] = {
    FREE_ELECTRONS(9.03 * 0.8717797887081347, 0.053), // 0.760
    OSCILLATOR(9.03, 0.024, 0.241, 0.415),
    OSCILLATOR(9.03, 0.010, 0.345, 0.830),
    OSCILLATOR(9.03, 0.071, 0.870, 2.969),
    OSCILLATOR(9.03, 0.601, 2.494, 4.304),
    OSCILLATOR(9.03, 4.384, 2.214, 13.32),
};

static const wm_pole silver[] = {
    FREE_ELECTRONS(9.01 * 0.9192388155425117, 0.048), // 0.845
    OSCILLATOR(9.01, 0.065, 3.886, 0.816),
    OSCILLATOR(9.01, 0.124, 0.452, 4.481),
    OSCILLATOR(9.01, 0.011, 0.065, 8.185),
    OSCILLATOR(9.01, 0.840, 0.916, 9.083),
    OSCILLATOR(9.01, 5.646, 2.419, 20.29),
};

// Pure water at room temperature.
static const wm_pole water[] = {{.kind = WM_POLE_DEBYE, .strength = 75.2, .relaxation_time = 9.231e-12}};

const wm_optics wm_vacuum_optics = {.name = "vacuum", .permittivity = 1, .permeability = 1};

static const wm_optics built_in[] = {
    {.name = "pec", .perfect_conductor = true, .permittivity = 1, .permeability = 1},
    // Within 0.04% of the index of air, from radio waves to the ultraviolet.
    {.name = "air", .permittivity = 1, .permeability = 1, .band = {0, WM_LIGHT_SPEED / 200e-9}},
    {.name = "water", .permittivity = 4.9, .permeability = 1, POLES(water), .band = {0, 100e9}},
    {.name = "gold", .permittivity = 1, .permeability = 1, POLES(gold), .band = WAVELENGTHS(247e-9, 6.2e-6)},
    {.name = "silver",
     .permittivity = 1,
     .permeability = 1,
     POLES(silver),
     .band = WAVELENGTHS(247e-9, 12.4e-6)},
    // The indices at 1550 nm, from Li, J. Phys. Chem. Ref. Data 9 (1980) 561, and Malitson, J. Opt. Soc. Am.
    // 55 (1965) 1205. They hold within 1.3% over these bands.
    {.name = "silicon",
     .permittivity = 3.476 * 3.476,
     .permeability = 1,
     .band = WAVELENGTHS(1.2e-6, 2.5e-6)},
    {.name = "silica", .permittivity = 1.444 * 1.444, .permeability = 1, .band = WAVELENGTHS(0.5e-6, 2.5e-6)},
};

const wm_optics *wm_optics_find(const char *name) {
    for (size_t index = 0; index < WM_COUNT(built_in); index++)
        if (strcmp(name, built_in[index].name) == 0)
            return &built_in[index];
    return strcmp(name, wm_vacuum_optics.name) == 0 ? &wm_vacuum_optics : NULL;
}

double complex wm_optics_permittivity(const wm_optics *optics, double frequency) {
    const double angular = 2 * WM_PI * frequency;
    double complex sum =
        CMPLX(optics->permittivity, optics->conductivity / (angular * WM_VACUUM_PERMITTIVITY));
    for (size_t index = 0; index < optics->pole_count; index++) {
        const wm_pole *pole = &optics->poles[index];
        const double square = pole->frequency * pole->frequency;
        const double restoring = pole->kind == WM_POLE_LORENTZ ? square : 0;
        if (pole->kind == WM_POLE_DEBYE)
            sum += pole->strength / CMPLX(1, -angular * pole->relaxation_time);
        else
            sum += pole->strength * square /
                   CMPLX(restoring - frequency * frequency, -pole->damping * frequency);
    }
    return sum;
}
