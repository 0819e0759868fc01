// Physical dimensions, and the units that a case may write.
#pragma once

#include <stdbool.h>

// The exponents of the base units. The angle is kept so that rad/s is not taken for Hz.
typedef struct wm_dimension {
    double kilogram, metre, second, ampere, kelvin, radian;
} wm_dimension;

#define WM_PURE_NUMBER ((wm_dimension){0})
#define WM_ANGLE ((wm_dimension){.radian = 1})
#define WM_LENGTH ((wm_dimension){.metre = 1})
#define WM_TIME ((wm_dimension){.second = 1})
#define WM_FREQUENCY ((wm_dimension){.second = -1})
#define WM_VELOCITY ((wm_dimension){.metre = 1, .second = -1})
#define WM_ACCELERATION ((wm_dimension){.metre = 1, .second = -2})
#define WM_DENSITY ((wm_dimension){.kilogram = 1, .metre = -3})
#define WM_PRESSURE ((wm_dimension){.kilogram = 1, .metre = -1, .second = -2})
#define WM_DIFFUSIVITY ((wm_dimension){.metre = 2, .second = -1})
#define WM_CONDUCTIVITY ((wm_dimension){.kilogram = -1, .metre = -3, .second = 3, .ampere = 2})

// The dimension of first * second^power.
wm_dimension wm_dimension_combine(wm_dimension first, wm_dimension second, double power);
bool wm_dimension_equal(wm_dimension first, wm_dimension second);
// Equal but for angles, as a radius times an angular velocity is a velocity.
bool wm_dimension_compatible(wm_dimension first, wm_dimension second);

typedef struct wm_dimension_text {
    char characters[160];
} wm_dimension_text;

// "a length (m)", "a pure number" or "a quantity in kg*m^2".
wm_dimension_text wm_dimension_describe(wm_dimension dimension);

// The SI unit as a case may write it: "m", "Hz", "kg*m^2", or "1" for a pure number.
wm_dimension_text wm_dimension_unit(wm_dimension dimension);

// One of it is factor * 10^power_of_ten in SI. The two are apart so that `25 mm` is exactly 0.025.
typedef struct wm_unit {
    wm_dimension dimension;
    double factor;
    int power_of_ten;
} wm_unit;

// Takes one symbol with its prefix, such as `mm` or `GHz`.
bool wm_unit_find(const char *symbol, wm_unit *unit);
// A symbol that differs from this one in letter case alone, if there is just one; otherwise false.
bool wm_unit_guess(const char *symbol, char guess[8]);
