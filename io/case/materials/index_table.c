// A material whose poles are fitted to a table of n and k.
#include "io/case/materials/optics.h"

#include "engine/util/log.h"
#include "engine/util/scoped.h"
#include "engine/util/work_limit.h"
#include "io/csv/csv.h"
#include "io/formats/index_table.h"

enum { DEFAULT_POLES = 8, MOST_POLES_IN_CASE = WM_WORK_LIMIT(200) };
static const double default_tolerance = 0.002, poor_error = 0.03, rounding = 1e-9;

static const wm_key table_keys[] = {
    {"file", "a CSV file with a column of wavelengths, frequencies or energies, n and k", WM_REQUIRED},
    {"unit", "of that column, such as um, THz or eV, if the file names none", WM_OPTIONAL},
    {"tolerance", "the root mean square error of the index at which the fit stops; 0.002", WM_OPTIONAL},
    {"poles", "the most that the fit may use; 8", WM_OPTIONAL},
    {0}};

// Keeps the rows in the band, and the next one beyond either end.
static wm_status narrow_to_band(const wm_node *material, double band[2], wm_index_sample **samples,
                                size_t *count) {
    const double lowest = (*samples)[0].frequency, highest = (*samples)[*count - 1].frequency;
    if (band[1] == 0) {
        band[0] = lowest;
        band[1] = highest;
        return WM_OK;
    }
    if (band[0] < lowest * (1 - rounding) || band[1] > highest * (1 + rounding))
        return wm_refuse_at(wm_node_find(material, "band")->where,
                            "the band reaches beyond the table, which spans %.4g to %.4g Hz (%.4g to %.4g m)",
                            lowest, highest, WM_LIGHT_SPEED / highest, WM_LIGHT_SPEED / lowest);
    for (; *count > 2 && (*samples)[1].frequency <= band[0] * (1 + rounding); --*count)
        ++*samples;
    while (*count > 2 && (*samples)[*count - 2].frequency >= band[1] * (1 - rounding))
        --*count;
    return WM_OK;
}

// The poles are written as a case would have them.
static wm_status note_fit(wm_reader *reader, const wm_optics *optics, const char *file, size_t rows,
                          const wm_pole_fit *fit) {
    wm_text note = {0};
    wm_text_print(&note,
                  "%s, from %s: %zu pole%s fitted to %zu rows, for %.4g to %.4g Hz (%.4g to %.4g m)\n"
                  "  error of n + ik: %.2g%% rms, at most %.2g%%, at %.4g Hz (%.4g m)\n  permittivity %.6g\n",
                  optics->name, file, fit->pole_count, fit->pole_count == 1 ? "" : "s", rows, optics->band[0],
                  optics->band[1], WM_LIGHT_SPEED / optics->band[1], WM_LIGHT_SPEED / optics->band[0],
                  100 * fit->error, 100 * fit->worst_error, fit->worst_frequency,
                  WM_LIGHT_SPEED / fit->worst_frequency, fit->permittivity);
    if (fit->conductivity > 0)
        wm_text_print(&note, "  conductivity %.6g S/m\n", fit->conductivity);
    for (const wm_pole *pole = fit->poles; pole < fit->poles + fit->pole_count; pole++)
        if (pole->kind == WM_POLE_DRUDE)
            wm_text_print(&note, "  drude {plasma_frequency: %.6g, damping: %.6g}\n", pole->frequency,
                          pole->damping);
        else if (pole->kind == WM_POLE_LORENTZ)
            wm_text_print(&note, "  lorentz {strength: %.6g, frequency: %.6g, damping: %.6g}\n",
                          pole->strength, pole->frequency, pole->damping);
        else
            wm_text_print(&note, "  debye {strength: %.6g, relaxation_time: %.6g}\n", pole->strength,
                          pole->relaxation_time);
    return wm_add_note(reader, wm_text_keep(reader->arena, &note));
}

static wm_status fit_table(wm_reader *reader, const wm_node *material, wm_optics *optics) {
    const wm_node *node = wm_node_find(material, "index_table");
    const char *unit = NULL;
    double tolerance = default_tolerance;
    int64_t most_poles = DEFAULT_POLES;
    wm_input_file file = {0};
    WM_TRY(node->kind == WM_NODE_TEXT ? WM_OK : wm_read_keys(node, table_keys, NULL));
    WM_TRY(wm_read_text(wm_node_find(node, "unit"), &unit));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "tolerance"), WM_PURE_NUMBER, WM_FROM_TO(0, 1),
                          &tolerance));
    WM_TRY(wm_read_integer(reader, wm_node_find(node, "poles"), 0, WM_MOST_FITTED_POLES, &most_poles));
    WM_TRY(wm_read_named_file(reader, node->kind == WM_NODE_TEXT ? node : wm_node_find(node, "file"),
                              WM_MAX_CSV_BYTES, &file));
    wm_index_sample *samples = NULL;
    size_t count = 0;
    wm_pole_fit fit;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    WM_TRY(wm_index_table_parse(&file, reader->description->is_version_1, unit, &scratch, &samples, &count));
    WM_TRY(narrow_to_band(material, optics->band, &samples, &count));
    WM_TRY(wm_pole_fit_find(samples, count, tolerance, (size_t)most_poles, &fit));
    // The search for one more pole, which did not help, takes as long as the others.
    reader->fitted_poles += fit.pole_count + 1;
    if (reader->fitted_poles > MOST_POLES_IN_CASE && !reader->description->is_version_1)
        return wm_refuse_at(
            node->key_where,
            "the case's tables take more than %d poles to fit; remove unused materials, or give some "
            "the poles that 'wavemote check' prints",
            MOST_POLES_IN_CASE);
    if (fit.error > fmax(tolerance, poor_error))
        wm_warn(node->key_where,
                "the poles of '%s' miss its table by %.2g%% rms; give it a narrower 'band', or more 'poles'",
                optics->name, 100 * fit.error);
    WM_COPY(reader->arena, optics->poles, fit.poles, fit.pole_count);
    optics->pole_count = fit.pole_count;
    optics->permittivity = fit.permittivity;
    optics->conductivity = fit.conductivity;
    return note_fit(reader, optics, file.name, count, &fit);
}

wm_status wm_read_index_table(wm_reader *reader, const wm_node *material, wm_optics *optics) {
    static const char *const rivals[] = {"index",        "permittivity", "permeability", "conductivity",
                                         "loss_tangent", "drude",        "lorentz",      "debye"};
    for (size_t index = 0; index < WM_COUNT(rivals); index++)
        if (wm_node_find(material, rivals[index]))
            return wm_refuse_at(wm_node_find(material, rivals[index])->key_where,
                                "give '%s' or 'index_table', not both", rivals[index]);
    return fit_table(reader, material, optics);
}
