#include "io/canvas/ticks.h"

#include "engine/util/numbers.h"
#include "engine/util/words.h"
#include "io/canvas/lettering.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void append(wm_shown_unit *shown, const char *text, size_t length) {
    const size_t used = strlen(shown->text);
    if (used + length < sizeof shown->text)
        memcpy(shown->text + used, text, length);
}

// Writes exponents as superscripts.
static void append_typeset(wm_shown_unit *shown, const char *text) {
    static const char *const digits[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    bool raised = false;
    for (; *text; text++) {
        raised = *text == '^' || (raised && (wm_is_digit(*text) || *text == '-'));
        const char *sign = *text == '*' ? "·" : !raised ? NULL : *text == '^' ? "" : "⁻";
        if (raised && *text >= '0' && *text <= '9')
            sign = digits[*text - '0'];
        append(shown, sign ? sign : text, sign ? strlen(sign) : 1);
    }
}

// Not "kg", which has one, nor "m^2", where it would be squared too.
static bool takes_prefix(const char *unit) {
    static const char *const symbols[] = {"m", "s", "Hz", "Pa", "N", "J", "W", "V", "A"};
    const size_t length = strcspn(unit, "/* ");
    for (size_t index = 0; index < WM_COUNT(symbols); index++)
        if (strlen(symbols[index]) == length && strncmp(unit, symbols[index], length) == 0)
            return true;
    return false;
}

wm_shown_unit wm_unit_to_show(const char *unit, double magnitude) {
    static const char *const prefixes[] = {"a", "f", "p", "n", "µ", "m", "", "k", "M", "G", "T", "P"};
    if (!unit || strcmp(unit, "1") == 0)
        unit = "";
    const double size = fabs(magnitude);
    // Values from 0.2 to 2000 read well as they are.
    int thousands = size > 1e-300 && size < 1e300 ? (int)floor(log10(size / 2) / 3) : 0;
    const bool prefixed = takes_prefix(unit) && thousands >= -6 && thousands <= 5;
    if (size >= (prefixed ? 0.2 : 0.002) && size < (prefixed ? 2e3 : 1e5))
        thousands = 0;
    wm_shown_unit shown = {.size = pow(10, 3 * thousands)};
    char lead[32] = "";
    if (prefixed)
        snprintf(lead, sizeof lead, "%s", prefixes[thousands + 6]);
    else if (thousands != 0)
        snprintf(lead, sizeof lead, "×10^%d%s", 3 * thousands, unit[0] ? " " : "");
    append_typeset(&shown, lead);
    append_typeset(&shown, unit);
    return shown;
}

// Negative `decimals` stand for as many as the value needs.
static void add_tick(wm_ticks *ticks, double shown, double unit_size, int decimals) {
    char *label = ticks->labels[ticks->count].characters;
    const size_t room = sizeof ticks->labels[0].characters;
    const char *sign = shown < 0 ? "−" : "";
    if (decimals < 0 || decimals > 14 || fabs(shown) >= 1e9)
        snprintf(label, room, "%s%.12g", sign, fabs(shown));
    else
        snprintf(label, room, "%s%.*f", sign, decimals, fabs(shown));
    ticks->values[ticks->count++] = shown * unit_size;
}

wm_ticks wm_ticks_choose(double low, double high, int most, double unit_size) {
    wm_ticks ticks = {0};
    const double from = fmin(low, high) / unit_size, to = fmax(low, high) / unit_size;
    if (!isfinite(low - high) || !isfinite(to - from))
        return ticks;
    if (to - from <= 1e-12 * fmax(fabs(from), fabs(to)) || to - from < 1e-300) {
        add_tick(&ticks, from, unit_size, -1);
        return ticks;
    }
    const double slack = 1e-6, least = (to - from) / WM_MIN(WM_MAX(most, 2), WM_MAX_TICKS - 1) * (1 - slack);
    const double decade = pow(10, floor(log10(least)));
    const double step = decade * (least <= decade       ? 1
                                  : least <= 2 * decade ? 2
                                  : least <= 5 * decade ? 5
                                                        : 10);
    const int decimals = WM_MAX(0, -(int)floor(log10(step) + slack));
    const double first = ceil(from / step - slack);
    while (ticks.count < WM_MAX_TICKS && first + ticks.count <= to / step + slack)
        add_tick(&ticks, (first + ticks.count) * step, unit_size, decimals);
    return ticks;
}

double wm_ticks_width(const wm_ticks *ticks, double font_size) {
    double widest = 0;
    for (int index = 0; index < ticks->count; index++)
        widest = fmax(widest, wm_lettering_width(ticks->labels[index].characters, font_size));
    return widest;
}
