#include "engine/expression/units.h"

#include "engine/util/numbers.h"
#include "engine/util/words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *symbol;
    bool takes_prefix;
    wm_unit unit;
} symbols[] = {
    {"m", true, {{.metre = 1}, 1, 0}},
    {"s", true, {{.second = 1}, 1, 0}},
    {"g", true, {{.kilogram = 1}, 1, -3}},
    {"A", true, {{.ampere = 1}, 1, 0}},
    {"K", true, {{.kelvin = 1}, 1, 0}},
    {"rad", true, {{.radian = 1}, 1, 0}},
    {"deg", false, {{.radian = 1}, WM_PI / 180, 0}},
    {"min", false, {{.second = 1}, 60, 0}},
    {"h", false, {{.second = 1}, 3600, 0}},
    {"in", false, {{.metre = 1}, 254, -4}},
    {"mil", false, {{.metre = 1}, 254, -7}},
    {"ft", false, {{.metre = 1}, 3048, -4}},
    {"L", true, {{.metre = 3}, 1, -3}},
    {"Hz", true, {{.second = -1}, 1, 0}},
    // The frequency of a photon with this energy: e / h.
    {"eV", true, {{.second = -1}, 1.602176634e-19 / 6.62607015e-34, 0}},
    {"N", true, {{.kilogram = 1, .metre = 1, .second = -2}, 1, 0}},
    {"Pa", true, {{.kilogram = 1, .metre = -1, .second = -2}, 1, 0}},
    {"bar", true, {{.kilogram = 1, .metre = -1, .second = -2}, 1, 5}},
    {"atm", false, {{.kilogram = 1, .metre = -1, .second = -2}, 101325, 0}},
    {"St", true, {{.metre = 2, .second = -1}, 1, -4}},
    {"J", true, {{.kilogram = 1, .metre = 2, .second = -2}, 1, 0}},
    {"W", true, {{.kilogram = 1, .metre = 2, .second = -3}, 1, 0}},
    {"C", true, {{.second = 1, .ampere = 1}, 1, 0}},
    {"V", true, {{.kilogram = 1, .metre = 2, .second = -3, .ampere = -1}, 1, 0}},
    {"ohm", true, {{.kilogram = 1, .metre = 2, .second = -3, .ampere = -2}, 1, 0}},
    {"S", true, {{.kilogram = -1, .metre = -2, .second = 3, .ampere = 2}, 1, 0}},
    {"F", true, {{.kilogram = -1, .metre = -2, .second = 4, .ampere = 2}, 1, 0}},
    {"H", true, {{.kilogram = 1, .metre = 2, .second = -2, .ampere = -2}, 1, 0}},
    {"T", true, {{.kilogram = 1, .second = -2, .ampere = -1}, 1, 0}},
};

static const struct {
    const char *letter;
    int power_of_ten;
} prefixes[] = {{"", 0},   {"a", -18}, {"f", -15}, {"p", -12}, {"n", -9}, {"u", -6}, {"m", -3},
                {"c", -2}, {"d", -1},  {"k", 3},   {"M", 6},   {"G", 9},  {"T", 12}, {"P", 15}};

bool wm_unit_find(const char *symbol, wm_unit *unit) {
    for (size_t prefix = 0; prefix < WM_COUNT(prefixes); prefix++) {
        if (prefix > 0 && symbol[0] != prefixes[prefix].letter[0])
            continue;
        for (size_t index = 0; index < WM_COUNT(symbols); index++) {
            if ((prefix == 0 || symbols[index].takes_prefix) &&
                strcmp(symbol + (prefix > 0), symbols[index].symbol) == 0) {
                *unit = symbols[index].unit;
                unit->power_of_ten += prefixes[prefix].power_of_ten;
                return true;
            }
        }
    }
    return false;
}

bool wm_unit_guess(const char *symbol, char guess[8]) {
    int matches = 0;
    for (size_t prefix = 0; prefix < WM_COUNT(prefixes); prefix++) {
        for (size_t index = 0; index < WM_COUNT(symbols); index++) {
            char known[8];
            snprintf(known, sizeof known, "%s%s", prefixes[prefix].letter, symbols[index].symbol);
            if ((prefix == 0 || symbols[index].takes_prefix) && wm_same_word(known, symbol)) {
                memcpy(guess, known, sizeof known);
                matches++;
            }
        }
    }
    return matches == 1;
}

wm_dimension wm_dimension_combine(wm_dimension first, wm_dimension second, double power) {
    return (wm_dimension){first.kilogram + power * second.kilogram, first.metre + power * second.metre,
                          first.second + power * second.second,     first.ampere + power * second.ampere,
                          first.kelvin + power * second.kelvin,     first.radian + power * second.radian};
}

// Exponents such as 1/3 are rounded.
static bool is_zero(double exponent) {
    return fabs(exponent) < 1e-9;
}

bool wm_dimension_compatible(wm_dimension first, wm_dimension second) {
    const wm_dimension ratio = wm_dimension_combine(first, second, -1);
    return is_zero(ratio.kilogram) && is_zero(ratio.metre) && is_zero(ratio.second) &&
           is_zero(ratio.ampere) && is_zero(ratio.kelvin);
}

bool wm_dimension_equal(wm_dimension first, wm_dimension second) {
    return wm_dimension_compatible(first, second) && is_zero(first.radian - second.radian);
}

static wm_dimension_text spell_in_base_units(wm_dimension dimension) {
    static const char *const bases[] = {"kg", "rad", "m", "s", "A", "K"};
    const double exponents[] = {dimension.kilogram, dimension.radian, dimension.metre,
                                dimension.second,   dimension.ampere, dimension.kelvin};
    wm_dimension_text text = {""};
    const char *separator = "";
    for (size_t base = 0; base < WM_COUNT(bases); base++) {
        if (is_zero(exponents[base]))
            continue;
        char power[20] = "";
        if (!is_zero(exponents[base] - 1))
            snprintf(power, sizeof power, "^%.4g", exponents[base]);
        const size_t used = strlen(text.characters);
        snprintf(text.characters + used, sizeof text.characters - used, "%s%s%s", separator, bases[base],
                 power);
        separator = "*";
    }
    return text;
}

wm_dimension_text wm_dimension_describe(wm_dimension dimension) {
    const struct {
        wm_dimension dimension;
        wm_dimension_text text;
    } named[] = {
        {WM_PURE_NUMBER, {"a pure number"}},
        {WM_ANGLE, {"an angle (deg or rad)"}},
        {WM_LENGTH, {"a length (m)"}},
        {WM_TIME, {"a time (s)"}},
        {WM_FREQUENCY, {"a frequency (Hz)"}},
        {WM_VELOCITY, {"a velocity (m/s)"}},
        {WM_ACCELERATION, {"an acceleration (m/s^2)"}},
        {WM_DENSITY, {"a density (kg/m^3)"}},
        {WM_PRESSURE, {"a pressure (Pa)"}},
        {WM_DIFFUSIVITY, {"a diffusivity or a flow per metre (m^2/s)"}},
        {{.metre = 3, .second = -1}, {"a flow rate (m^3/s)"}},
        {WM_CONDUCTIVITY, {"a conductivity (S/m)"}},
        {{.kilogram = 1}, {"a mass (kg)"}},
        {{.second = -1, .radian = 1}, {"an angular velocity (rad/s)"}},
        {{.kilogram = -1, .metre = -2, .second = 3, .ampere = 2}, {"a conductance (S, for siemens)"}},
    };
    for (size_t index = 0; index < WM_COUNT(named); index++)
        if (wm_dimension_equal(dimension, named[index].dimension))
            return named[index].text;
    wm_dimension_text text;
    snprintf(text.characters, sizeof text.characters, "a quantity in %.140s",
             spell_in_base_units(dimension).characters);
    return text;
}

wm_dimension_text wm_dimension_unit(wm_dimension dimension) {
    static const wm_dimension_text factors[] = {{"Hz"},  {"N"}, {"Pa"}, {"J"},  {"W"},  {"V"},
                                                {"ohm"}, {"A"}, {"m"},  {"kg"}, {"rad"}};
    static const struct {
        const char *text;
        wm_dimension dimension;
    } divisors[] = {{"", {.metre = 0}},     {"/m", {.metre = 1}},  {"/m^2", {.metre = 2}},
                    {"/m^3", {.metre = 3}}, {"/s", {.second = 1}}, {"/s^2", {.second = 2}}};
    if (wm_dimension_equal(dimension, WM_PURE_NUMBER))
        return (wm_dimension_text){"1"};
    if (wm_dimension_equal(dimension, WM_DIFFUSIVITY))
        return (wm_dimension_text){"m^2/s"};
    const wm_dimension_text plain = spell_in_base_units(dimension);
    for (size_t divisor = 0; divisor < WM_COUNT(divisors); divisor++) {
        for (size_t factor = 0; factor < WM_COUNT(factors); factor++) {
            wm_unit unit = {0};
            wm_dimension_text text;
            wm_unit_find(factors[factor].characters, &unit);
            snprintf(text.characters, sizeof text.characters, "%.8s%s", factors[factor].characters,
                     divisors[divisor].text);
            if (wm_dimension_equal(dimension,
                                   wm_dimension_combine(unit.dimension, divisors[divisor].dimension, -1)) &&
                (divisor == 0 || strchr(plain.characters, '*')))
                return text;
        }
    }
    return plain;
}
