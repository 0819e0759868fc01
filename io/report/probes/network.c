// The figures of scattering and impedance matrices.
#include "io/report/probes/probes.h"

#include "engine/util/words.h"

#include <complex.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

// The curves of a complex column follow each other in this order.
enum { REAL, IMAGINARY, MAGNITUDE, PHASE, COMPLEX_CURVES };
enum { MOST_SERIES = 8, MOST_PLOTS = 8, MOST_DIPS = 4, MOST_SMITH_POINTS = 1000 };

// In dB: a dip goes below the first, and plots stop at the second.
static const double matched = -10, floor_level = -100;

// The first complex column from `curve` on, or NULL.
static const wm_curve *next_entry(const wm_curves *curves, const wm_curve *curve) {
    while (curve < curves->items + curves->count && curve->part != WM_PART_CARTESIAN)
        curve++;
    return curve < curves->items + curves->count ? curve : NULL;
}

#define FOR_EACH_ENTRY(entry, curves)                                                                        \
    for (const wm_curve *(entry) = next_entry((curves), (curves)->items); (entry);                           \
         (entry) = next_entry((curves), (entry) + COMPLEX_CURVES))

typedef struct port_pair {
    long leaving, driven;
} port_pair;

// Of "S21_real" or "Z12_10_real"; both are 0 for any other name.
static port_pair ports_of(const wm_curve *entry) {
    char *rest = NULL;
    const long first = strtol(entry->name + 1, &rest, 10);
    return rest[0] == '_' && wm_is_digit(rest[1]) ? (port_pair){first, strtol(rest + 1, NULL, 10)}
                                                  : (port_pair){first / 10, first % 10};
}

static bool reflects(const wm_curve *entry) {
    const port_pair ports = ports_of(entry);
    return ports.driven > 0 && ports.leaving == ports.driven;
}

// The lowest point of each stretch in which the port is matched.
static void list_dips(const wm_curves *curves, const double *level, wm_text *caption) {
    int dips = 0;
    for (size_t row = 0; row < curves->rows && dips < MOST_DIPS; row++) {
        size_t lowest = row;
        for (; row < curves->rows && level[row] < matched; row++)
            lowest = level[row] < level[lowest] ? row : lowest;
        if (level[lowest] < matched && lowest > 0 && lowest + 1 < curves->rows)
            wm_text_print(caption, "%s %s dB at %s", dips++ == 0 ? " The reflection dips to" : ",",
                          wm_fixed_label(level[lowest], 1).text,
                          wm_quantity_label(curves->axis.values[lowest], curves->axis.unit, 4).text);
    }
    wm_text_print(caption, "%s", dips > 0 ? "." : "");
}

static wm_status plot_column(wm_probe_report *report, long driven) {
    const wm_curves *curves = &report->curves;
    wm_series levels[MOST_SERIES], phases[MOST_SERIES];
    size_t count = 0;
    const double *reflection = NULL;
    FOR_EACH_ENTRY(entry, curves) {
        if (ports_of(entry).driven != driven || count == MOST_SERIES)
            continue;
        double *decibels = NULL;
        WM_TAKE(&report->arena, decibels, curves->rows);
        for (size_t row = 0; row < curves->rows; row++)
            decibels[row] = WM_MAX(floor_level, 20 * log10(entry[MAGNITUDE].values[row]));
        levels[count] = wm_report_series(report, wm_complex_name(entry->name), decibels, count);
        phases[count] = wm_report_series(report, wm_complex_name(entry->name), entry[PHASE].values, count);
        reflection = reflects(entry) ? decibels : reflection;
        count++;
    }
    if (count == 0)
        return WM_OK;
    WM_SCOPED(wm_text_free) wm_text caption = {0};
    wm_text_print(&caption, "with port %ld driven.", driven);
    if (reflection)
        list_dips(curves, reflection, &caption);
    WM_TRY(wm_report_plot(report, (wm_measure){.name = "|S|", .unit = "dB"}, levels, count,
                          wm_text_string(&caption)));
    return wm_report_plot(report, (wm_measure){.name = "phase", .unit = "deg"}, phases, count,
                          wm_label_print("with port %ld driven; time varies as exp(+jωt).", driven).text);
}

static wm_spot spot_of(const wm_chart *chart, double complex reflection) {
    return wm_chart_spot(chart, creal(reflection), cimag(reflection));
}

// Circles of constant resistance, and arcs of constant reactance, both relative to the port's impedance.
static void draw_smith_grid(const wm_chart *chart) {
    static const double levels[] = {0, 0.2, 0.5, 1, 2, 5};
    const wm_pen pen = {WM_FAINT_INK, .width = 1};
    for (const double *level = levels; level < levels + WM_COUNT(levels); level++) {
        chart->out.circle(chart->out.self, pen.colour, false, spot_of(chart, *level / (1 + *level)),
                          (spot_of(chart, 1).x - spot_of(chart, 0).x) / (1 + *level));
        for (int sign = -1; sign <= 1; sign += 2) {
            wm_spot arc[25];
            for (int step = 0; step <= 24; step++) {
                const double complex impedance = CMPLX(tan(WM_PI * step / 48.001), sign * *level);
                arc[step] = spot_of(chart, (impedance - 1) / (impedance + 1));
            }
            chart->out.line(chart->out.self, pen, arc, WM_COUNT(arc));
        }
    }
}

static void draw_locus(const wm_chart *chart, const wm_curves *curves, const wm_curve *entry, size_t number) {
    const wm_colour colour = wm_colour_of_series(number);
    wm_spot spots[MOST_SMITH_POINTS] = {0};
    size_t count = 0;
    for (size_t row = 0; row < curves->rows; row += wm_divide_up(curves->rows, MOST_SMITH_POINTS))
        spots[count++] =
            wm_chart_spot(chart, entry[MAGNITUDE].values[row] < 1.05 ? entry[REAL].values[row] : NAN,
                          entry[IMAGINARY].values[row]);
    chart->out.line(chart->out.self, (wm_pen){colour, .width = 1.6}, spots, count);
    if (wm_spot_is_finite(spots[0]))
        chart->out.circle(chart->out.self, colour, true, spots[0], 3);
    const wm_spot key = {chart->frame.left + chart->frame.width + 12,
                         chart->frame.top + 10 + 18 * (double)number};
    chart->out.text(chart->out.self, colour, (wm_lettering){.size = WM_CHART_FONT_SIZE}, key,
                    wm_complex_name(entry->name).text);
}

static void draw_smith_chart(const wm_probe_report *report) {
    const wm_curves *curves = &report->curves;
    const wm_range range = {-1.05, 1.05};
    const wm_axis x = wm_axis_make(&(wm_measure){.name = "real part"}, range, WM_EXACT_RANGE, 6),
                  y = wm_axis_make(&(wm_measure){.name = "imaginary part"}, range, WM_EXACT_RANGE, 6);
    wm_chart chart = wm_chart_lay_out(report->back_end, &x, &y, 0);
    const double side = floor(0.56 * chart.out.width);
    chart.frame =
        (wm_rectangle){chart.frame.left + floor((chart.frame.width - side) / 2), chart.frame.top, side, side};
    wm_chart_begin(&chart, "Smith chart");
    draw_smith_grid(&chart);
    size_t count = 0;
    FOR_EACH_ENTRY(entry, curves) {
        if (reflects(entry) && count < MOST_SERIES)
            draw_locus(&chart, curves, entry, count++);
    }
    const wm_label caption =
        wm_label_print("as a Smith chart; the dot marks %s.",
                       wm_quantity_label(curves->axis.values[0], curves->axis.unit, 4).text);
    wm_chart_finish(&chart, curves->name, caption.text);
}

static wm_status report_scattering(wm_probe_report *report) {
    long lowest = LONG_MAX;
    FOR_EACH_ENTRY(entry, &report->curves) {
        lowest = WM_MIN(lowest, ports_of(entry).driven);
    }
    for (long later = 0; later < MOST_PLOTS && lowest < LONG_MAX - later; later++)
        WM_TRY(plot_column(report, lowest + later));
    draw_smith_chart(report);
    return WM_OK;
}

// Where the reactance rises through 0.
static void list_resonances(const wm_curves *curves, const wm_curve *entry, wm_text *caption) {
    const double *resistance = entry[REAL].values, *reactance = entry[IMAGINARY].values,
                 *axis = curves->axis.values;
    const double sign = strcmp(curves->axis.name, "wavelength") == 0 ? -1 : 1;
    int found = 0;
    for (size_t row = 1; row < curves->rows && found < MOST_DIPS; row++) {
        if (!(sign * reactance[row - 1] < 0 && sign * reactance[row] >= 0))
            continue;
        const double share = reactance[row - 1] / (reactance[row - 1] - reactance[row]);
        wm_text_print(
            caption, "%s %s with %s Ω", found++ == 0 ? " Series resonance at" : ",",
            wm_quantity_label(axis[row - 1] + share * (axis[row] - axis[row - 1]), curves->axis.unit, 4).text,
            wm_number_label(resistance[row - 1] + share * (resistance[row] - resistance[row - 1]), 3).text);
    }
    wm_text_print(caption, "%s", found > 0 ? "." : "");
}

static wm_status plot_impedance(const wm_probe_report *report, const wm_curve *entry) {
    const wm_curves *curves = &report->curves;
    const wm_label name = wm_complex_name(entry->name);
    const wm_series parts[] = {
        wm_report_series(report, wm_label_print("resistance"), entry[REAL].values, 0),
        wm_report_series(report, wm_label_print("reactance"), entry[IMAGINARY].values, 1)};
    WM_SCOPED(wm_text_free) wm_text caption = {0};
    wm_text_print(&caption, "%s.", name.text);
    if (reflects(entry))
        list_resonances(curves, entry, &caption);
    return wm_report_plot(report, (wm_measure){.name = name.text, .unit = "Ω"}, parts, 2,
                          wm_text_string(&caption));
}

wm_status wm_report_network(wm_probe_report *report) {
    const wm_curves *curves = &report->curves;
    if (report->table->kind == WM_S_PARAMETERS_TABLE)
        return report_scattering(report);
    const wm_curve *curve = curves->items;
    for (int plots = 0; curve < curves->items + curves->count && plots < 2 * MOST_PLOTS; plots++) {
        const bool is_complex = curve->part == WM_PART_CARTESIAN;
        const wm_label name = wm_words_label(curve->name);
        const wm_series series = wm_report_series(report, wm_label_print("%s", ""), curve->values, 0);
        WM_TRY(is_complex ? plot_impedance(report, curve)
                          : wm_report_plot(report, (wm_measure){.name = name.text, .unit = curve->unit},
                                           &series, 1, wm_label_print("%s.", name.text).text));
        curve += is_complex ? COMPLEX_CURVES : 1;
    }
    return WM_OK;
}
