#include "io/report/probes/curves.h"
#include "io/report/sweep/sweep.h"

#include <string.h>

enum { DISTINCT_COLOURS = 8 };

// Words keep the order in which they first appear.
static wm_status number_words(wm_arena *arena, wm_sweep_dimension *dimension, const double **keys) {
    const char **words;
    double *numbers;
    size_t known = 0;
    WM_TAKE(arena, words, dimension->count);
    WM_TAKE(arena, numbers, dimension->count);
    for (size_t level = 0; level < dimension->count; level++) {
        const char *word = dimension->parameter->settings[level * dimension->stride];
        size_t place = 0;
        while (place < known && strcmp(words[place], word) != 0)
            place++;
        words[place] = word;
        known = WM_MAX(known, place + 1);
        numbers[level] = (double)place;
    }
    dimension->measure.words = words;
    dimension->measure.word_count = known;
    *keys = numbers;
    return WM_OK;
}

wm_status wm_sweep_dimension_make(wm_arena *arena, const wm_sweep_parameter *parameter, size_t count,
                                  size_t stride, wm_sweep_dimension *dimension) {
    *dimension = (wm_sweep_dimension){
        .parameter = parameter, .axis = parameter->axis, .count = count, .stride = stride};
    dimension->measure = (wm_measure){.name = parameter->name, .unit = parameter->unit};
    const double *keys = parameter->values;
    const size_t key_stride = keys ? stride : 1;
    size_t *levels;
    WM_TRY(keys ? WM_OK : number_words(arena, dimension, &keys));
    WM_TRY(wm_order_by(arena, keys, key_stride, count, &levels));
    dimension->levels = levels;
    WM_TRY(wm_gather(arena, keys, key_stride, levels, count, &dimension->places));
    dimension->unit = wm_unit_of_values(dimension->places, count, parameter->unit);
    dimension->measure.logarithmic = parameter->is_logarithmic && dimension->places[0] > 0;
    return WM_OK;
}

static wm_status add_dimension(wm_sweep_report *report, size_t axis, size_t stride) {
    const wm_sweep_table *table = report->table;
    const wm_sweep_parameter *first = NULL;
    size_t parameters = 0;
    for (size_t index = table->parameter_count; index-- > 0;)
        if (table->parameters[index].axis == axis)
            first = &table->parameters[index], parameters++;
    if (!first || table->shape[axis] < 2)
        return WM_OK;
    wm_sweep_dimension *dimension = &report->dimensions[report->dimension_count++];
    WM_TRY(wm_sweep_dimension_make(&report->arena, first, (size_t)table->shape[axis], stride, dimension));
    dimension->is_scattered = parameters > 1 && strcmp(first->method, "zip") != 0;
    return WM_OK;
}

wm_status wm_sweep_find_dimensions(wm_sweep_report *report) {
    const wm_sweep_table *table = report->table;
    WM_TAKE(&report->arena, report->dimensions, table->axis_count);
    for (size_t axis = 0, stride = table->run_count; axis < table->axis_count; axis++) {
        stride /= (size_t)table->shape[axis];
        WM_TRY(add_dimension(report, axis, stride));
    }
    return WM_OK;
}

size_t wm_sweep_slice_start(const wm_sweep_report *report, const wm_sweep_dimension *first,
                            const wm_sweep_dimension *second, size_t index) {
    size_t run = 0;
    for (size_t number = report->dimension_count; number-- > 0;) {
        const wm_sweep_dimension *dimension = &report->dimensions[number];
        if (dimension == first || dimension == second)
            continue;
        run += dimension->levels[index % dimension->count] * dimension->stride;
        index /= dimension->count;
    }
    return run;
}

static wm_label value_label(const wm_sweep_dimension *dimension, size_t run) {
    const wm_sweep_parameter *parameter = dimension->parameter;
    const wm_shown_unit *unit = &dimension->unit;
    if (!parameter->values)
        return wm_label_print("%s", parameter->settings[run]);
    return wm_label_print("%s%s%s", wm_number_label(parameter->values[run] / unit->size, 4).text,
                          unit->text[0] ? " " : "", unit->text);
}

wm_label wm_sweep_run_label(const wm_sweep_report *report, size_t run, const wm_sweep_dimension *first,
                            const wm_sweep_dimension *second) {
    wm_label label = {""};
    for (size_t number = 0; number < report->dimension_count; number++) {
        const wm_sweep_dimension *dimension = &report->dimensions[number];
        if (dimension == first || dimension == second)
            continue;
        if (dimension->is_scattered)
            return wm_label_print("run %zu", run);
        label = wm_label_join(
            label,
            wm_label_print("%s = %s", dimension->parameter->name, value_label(dimension, run).text).text);
    }
    return label;
}

wm_label wm_sweep_key(const wm_sweep_report *report, const size_t *run) {
    wm_label label = {""};
    for (size_t number = 0; number < report->dimension_count; number++) {
        const wm_sweep_dimension *dimension = &report->dimensions[number];
        if (dimension->is_scattered)
            return run ? wm_label_print("%zu", *run) : wm_label_print("run");
        label = wm_label_join(label, run ? value_label(dimension, *run).text : dimension->parameter->name);
    }
    return label;
}

wm_colour wm_sweep_colour(size_t index, size_t count) {
    // The ramp's last tenth is too pale for a line on white.
    return count <= DISTINCT_COLOURS
               ? wm_colour_of_series(index)
               : wm_colour_map_at(WM_MAP_OCEAN, 0.9 * (double)index / (double)(count - 1));
}
