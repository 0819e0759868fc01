// Graded grids: given lines, and the rules for an automatic grid.
#include "engine/util/list.h"
#include "engine/util/scoped.h"
#include "io/case/fdtd/fdtd.h"

#include <stdlib.h>

static const double default_cells_per_wavelength = 20, default_growth = 1.3, default_finest_share = 0.1;
enum { DEFAULT_CELLS_ACROSS = 4 };

static const wm_key line_keys[] = {
    {"x", "the positions of nodes, each a number or {from, to, count}; none", WM_OPTIONAL},
    {"y", "the positions of nodes, each a number or {from, to, count}; none", WM_OPTIONAL},
    {"z", "the positions of nodes, each a number or {from, to, count}; none", WM_OPTIONAL},
    {0}};

static const wm_key axis_words[] = {{"x", "the first axis", WM_OPTIONAL},
                                    {"y", "the second", WM_OPTIONAL},
                                    {"z", "the third", WM_OPTIONAL},
                                    {0}};

static const wm_key grading_words[] = {
    {"automatic", "from the bodies and the shortest wavelength", WM_OPTIONAL},
    {"none", "only what 'lines' gives", WM_OPTIONAL},
    {0}};

static const wm_key grading_keys[] = {
    {"axes", "the axes along which the bodies decide the cells; all", WM_OPTIONAL},
    {"cells_per_wavelength", "in each material, at the highest frequency; 20", WM_OPTIONAL},
    {"cells_across", "the fewest cells across a body, and four times that if it is curved; 4", WM_OPTIONAL},
    {"growth", "the ratio of neighbouring cells that is aimed for; 1.3", WM_OPTIONAL},
    {"finest", "faces closer than this share a line; a tenth of the widest cell", WM_OPTIONAL},
    {"refine", "a list of regions, each with its own 'spacing'; none", WM_OPTIONAL},
    {0}};

static const wm_key refinement_keys[] = {{"spacing", "the widest cell in the region", WM_REQUIRED}, {0}};

static wm_status gather_lines(wm_reader *reader, const wm_node *node, int axis, wm_fdtd_lines *lines) {
    const double low = reader->description->domain_min[axis], high = reader->description->domain_max[axis];
    const double slack = 1e-9 * (high - low);
    const bool listed = node->kind == WM_NODE_LIST && node->count > 0;
    WM_SCOPED(wm_list_free) wm_numbers found = {0};
    for (size_t index = 0; index < (listed ? node->count : 1); index++) {
        const wm_node *item = listed ? &node->children[index] : node;
        const double *values = NULL;
        size_t count = 0;
        WM_TRY(wm_read_values(reader, item, WM_LENGTH, WM_ANY_VALUE, &values, &count));
        for (const double *value = values; value < values + count; value++) {
            if (*value < low - slack || *value > high + slack)
                return wm_refuse_at(item->where,
                                    "the line at %c = %g m is outside the domain, which spans %g to %g m",
                                    "xyz"[axis], *value, low, high);
            WM_APPEND(&found, fmin(fmax(*value, low), high));
        }
    }
    double *kept = NULL;
    WM_COPY(reader->arena, kept, found.items, found.count);
    qsort(kept, found.count, sizeof *kept, wm_ascending_doubles);
    *lines = (wm_fdtd_lines){kept, found.count};
    return WM_OK;
}

static wm_status read_lines(wm_reader *reader, const wm_node *node, wm_fdtd_grading *grading) {
    WM_TRY(wm_read_keys(node, line_keys, NULL));
    for (int axis = 0; axis < 3; axis++) {
        const wm_node *along = wm_node_find(node, line_keys[axis].name);
        if (!along)
            continue;
        if (axis >= reader->description->dimensions)
            return wm_refuse_at(along->key_where, "a 2-D case has no 'z'");
        WM_TRY(gather_lines(reader, along, axis, &grading->lines[axis]));
    }
    return WM_OK;
}

static wm_status read_axes(const wm_reader *reader, const wm_node *node, bool automatic[3]) {
    for (int axis = 0; axis < 3; axis++)
        automatic[axis] = !node && axis < reader->description->dimensions;
    const bool listed = node && node->kind == WM_NODE_LIST;
    for (size_t index = 0; node && index < (listed ? node->count : 1); index++) {
        const wm_node *word = listed ? &node->children[index] : node;
        int axis = 0;
        WM_TRY(wm_read_word(word, axis_words, &axis));
        if (axis >= reader->description->dimensions)
            return wm_refuse_at(word->where, "a 2-D case has no 'z'");
        automatic[axis] = true;
    }
    return WM_OK;
}

static wm_status read_refinements(wm_reader *reader, const wm_node *node, wm_fdtd_grading *grading) {
    const bool listed = node->kind == WM_NODE_LIST;
    wm_fdtd_refinement *refinements = NULL;
    grading->refinement_count = listed ? node->count : 1;
    WM_TAKE(reader->arena, refinements, grading->refinement_count);
    grading->refinements = refinements;
    for (size_t index = 0; index < grading->refinement_count; index++) {
        const wm_node *item = listed ? &node->children[index] : node;
        if (item->kind != WM_NODE_MAP)
            return wm_refuse_at(
                item->where, "'refine' lists regions with a spacing, as in {x: [0, 2 mm], spacing: 0.1 mm}");
        WM_TRY(wm_read_region(reader, item, refinement_keys, &refinements[index].region));
        WM_TRY(wm_read_number(reader, wm_node_find(item, "spacing"), WM_LENGTH, WM_POSITIVE,
                              &refinements[index].spacing));
    }
    return WM_OK;
}

static wm_status read_frequency(wm_reader *reader, const wm_node *map, double band[2]) {
    if (!wm_node_find(map, "frequency") && !wm_node_find(map, "wavelength"))
        return WM_OK;
    int by_wavelength = 0;
    const wm_node *node = map;
    double value = 0;
    WM_TRY(wm_read_one_of(map, wm_frequency_keys, &by_wavelength, &node));
    if (node->kind == WM_NODE_LIST)
        return wm_read_frequency_band(reader, map, band);
    WM_TRY(wm_read_number(reader, node, by_wavelength ? WM_LENGTH : WM_FREQUENCY, WM_POSITIVE, &value));
    band[0] = band[1] = by_wavelength ? WM_LIGHT_SPEED / value : value;
    return WM_OK;
}

static wm_status read_rules(wm_reader *reader, const wm_node *node, wm_fdtd_grading *grading) {
    if (node->kind == WM_NODE_TEXT) {
        int word = 0;
        WM_TRY(wm_read_word(node, grading_words, &word));
        return word == 0 ? read_axes(reader, NULL, grading->automatic) : WM_OK;
    }
    WM_TRY(wm_read_keys(node, grading_keys, wm_frequency_keys));
    WM_TRY(read_axes(reader, wm_node_find(node, "axes"), grading->automatic));
    WM_TRY(read_frequency(reader, node, grading->band));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "cells_per_wavelength"), WM_PURE_NUMBER, WM_AT_LEAST(4),
                          &grading->cells_per_wavelength));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "cells_across"), WM_PURE_NUMBER, WM_AT_LEAST(1),
                          &grading->cells_across));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "growth"), WM_PURE_NUMBER, WM_FROM_TO(1.001, 3),
                          &grading->growth));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "finest"), WM_LENGTH, WM_POSITIVE, &grading->finest));
    const wm_node *refine = wm_node_find(node, "refine");
    return refine ? read_refinements(reader, refine, grading) : WM_OK;
}

static void widen(double band[2], double frequency) {
    band[0] = band[1] == 0 ? frequency : fmin(band[0], frequency);
    band[1] = fmax(band[1], frequency);
}

static void find_band(const wm_fdtd_case *fdtd, double band[2]) {
    for (const wm_fdtd_source_case *source = fdtd->sources; source < fdtd->sources + fdtd->source_count;
         source++)
        for (int end = 0; end < 2 && source->signal.kind != WM_SIGNAL_EXPRESSION; end++)
            widen(band, source->signal.band[end]);
    for (const wm_fdtd_probe *probe = fdtd->probes; probe < fdtd->probes + fdtd->probe_count; probe++)
        for (size_t index = 0; index < probe->frequency_count; index++)
            widen(band, probe->frequencies[index]);
}

static double widest_gap(const wm_case *description, const wm_fdtd_lines *lines, int axis) {
    double widest = 0, last = description->domain_min[axis];
    for (size_t index = 0; index < lines->count; last = lines->at[index++])
        widest = fmax(widest, lines->at[index] - last);
    return fmax(widest, description->domain_max[axis] - last);
}

// Without a spacing the wavelength gives the widest cell, or else the lines of all axes are the grid.
static wm_status choose_spacing(const wm_case *description, bool automatic, wm_fdtd_case *fdtd) {
    const wm_fdtd_grading *grading = &fdtd->grading;
    if (automatic && grading->band[1] == 0)
        return wm_refuse_at(grading->where,
                            "'grading' cannot tell the shortest wavelength from these sources; "
                            "give it a 'frequency' or a 'wavelength', or set 'fdtd.spacing'");
    fdtd->spacing.where = grading->where;
    fdtd->spacing.value = automatic ? WM_LIGHT_SPEED / grading->band[1] / grading->cells_per_wavelength : 0;
    for (int axis = 0; !automatic && axis < description->dimensions && axis < 3; axis++) {
        if (grading->lines[axis].count == 0)
            return wm_refuse_at(
                fdtd->where, "'fdtd' needs 'spacing', or 'grading: automatic', or 'lines' along every axis");
        fdtd->spacing.value = fmax(fdtd->spacing.value, widest_gap(description, &grading->lines[axis], axis));
    }
    return WM_OK;
}

wm_status wm_read_fdtd_grading(wm_reader *reader, const wm_node *section, wm_fdtd_case *fdtd) {
    const wm_node *lines = wm_node_find(section, "lines"), *rules = wm_node_find(section, "grading");
    wm_fdtd_grading *grading = &fdtd->grading;
    *grading = (wm_fdtd_grading){.where = (rules   ? rules
                                           : lines ? lines
                                                   : section)
                                              ->key_where,
                                 .cells_per_wavelength = default_cells_per_wavelength,
                                 .cells_across = DEFAULT_CELLS_ACROSS,
                                 .growth = default_growth};
    WM_TRY(lines ? read_lines(reader, lines, grading) : WM_OK);
    WM_TRY(rules ? read_rules(reader, rules, grading) : WM_OK);
    if (grading->band[1] == 0)
        find_band(fdtd, grading->band);
    const bool automatic = grading->automatic[0] || grading->automatic[1] || grading->automatic[2];
    WM_TRY(fdtd->spacing.given ? WM_OK : choose_spacing(reader->description, automatic, fdtd));
    const double in_vacuum =
        grading->band[1] > 0 ? WM_LIGHT_SPEED / grading->band[1] / grading->cells_per_wavelength : INFINITY;
    grading->has_finest = grading->finest > 0;
    if (!grading->has_finest)
        grading->finest = default_finest_share * fmin(fdtd->spacing.value, in_vacuum);
    return WM_OK;
}
