// The parser folds constants, so an expression's value comes from parsing it with each name bound to a
// number. A reduction does that with its argument for every row. For a derivative, what depends on a
// probe is bound as an input instead, and each value goes on a tape.
#include "app/sweep/collect.h"

#include "app/sweep/reductions.h"
#include "app/sweep/tape.h"
#include "engine/util/numbers.h"
#include "engine/util/scoped.h"
#include "engine/util/words.h"
#include "io/csv/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 3, DEEPEST_NESTING = 8, FIRST_INPUT = 4 };

// A soft extreme's width, as shares of its samples' spread and of its own size.
static const double soft_share = 0.2, least_soft_share = 1e-4;

typedef struct known_call {
    const wm_sample_reduction *reduction;
    const char *arguments;
    bool is_ordinary; // the `min` or `max` of numbers
    wm_taped result;
    wm_dimension dimension;
} known_call;

typedef struct collector {
    const wm_collect_input *input;
    wm_collected *result;
    wm_arena arena;
    WM_LIST(const char *) names;
    WM_LIST(known_call) calls; // so that a reduction inside another is worked out once
    wm_tape tape;
    size_t extreme_count;
} collector;

// Where an expression is being read: outside any reduction, or at one row inside one.
typedef struct binding {
    collector *all;
    wm_arena *arena;
    int depth;
    bool has_row;
    size_t row;
    const wm_probe_table *table; // the first that the argument has named
    WM_LIST(wm_taped) inputs;    // of the expression that is being parsed
} binding;

static wm_status bind_value(binding *place, wm_taped value, wm_dimension dimension, wm_term *term) {
    if (value.entry == 0)
        return wm_term_constant(place->arena, value.value, dimension, term);
    WM_APPEND(&place->inputs, value);
    return wm_term_input(place->arena, FIRST_INPUT + (int)place->inputs.count - 1, dimension, term);
}

static wm_status trace_cell(const binding *place, const wm_probe_table *table, size_t column,
                            wm_taped *value) {
    const wm_probe_tables *tables = place->all->input->probes;
    wm_collect_tracing *tracing = place->all->input->tracing;
    bool varies = false;
    WM_TRY(tracing->check_column(tracing->context, table, column, &varies));
    if (!varies)
        return WM_OK;
    size_t number = 0;
    while (tables->list.items[number] != table)
        number++;
    if (!tracing->slopes[number])
        WM_TAKE(tracing->arena, tracing->slopes[number], table->values.count + table->column_count);
    return wm_tape_source(&place->all->tape,
                          tracing->slopes[number] + place->row * table->column_count + column, value);
}

static wm_dimension dimension_of(const wm_probe_column *column) {
    double value = 0;
    wm_dimension dimension = WM_PURE_NUMBER;
    const bool is_known = column->unit && wm_csv_quantity("1", column->unit, &value, &dimension) == WM_OK;
    return is_known ? dimension : WM_PURE_NUMBER;
}

static double cell(const wm_probe_table *table, size_t row, size_t column) {
    return row < wm_probe_table_rows(table) ? wm_table_cell(table, row, column) : NAN;
}

static wm_status find_column(const wm_probe_table *table, const char *name, size_t *column) {
    const char *dot = strchr(name, '.');
    for (*column = dot ? 0 : 1; *column < table->column_count; ++*column)
        if (dot ? strcmp(table->columns[*column].name, dot + 1) == 0 : table->column_count == 2)
            return WM_OK;
    WM_SCOPED(wm_text_free) wm_text choices = {0};
    for (size_t index = 0; index < table->column_count; index++)
        wm_text_print(&choices, "%s%s.%s", index > 0 ? ", " : "", table->name, table->columns[index].name);
    return wm_refuse("'%s' %s; write one of: %s", name, dot ? "is not a column" : "has several columns",
                     wm_text_string(&choices));
}

static wm_status bind_column(binding *place, const wm_probe_table *table, const char *name, wm_term *term) {
    size_t column = 0;
    WM_TRY(find_column(table, name, &column));
    if (!place->has_row)
        return wm_refuse("'%s' has many values; reduce them to one, as in max(%s) or last(%s)", name, name,
                         name);
    const wm_probe_table *first = place->table ? place->table : table;
    place->table = first;
    const size_t rows = wm_probe_table_rows(table);
    if (strcmp(first->columns[0].name, table->columns[0].name) != 0 || rows != wm_probe_table_rows(first) ||
        (rows > 0 && cell(table, place->row, 0) != cell(first, place->row, 0)))
        return wm_refuse("'%s' and '%s' are not sampled alike, so one reduction cannot take both",
                         first->name, table->name);
    wm_taped value = {cell(table, place->row, column), 0};
    WM_TRY(place->all->input->tracing ? trace_cell(place, table, column, &value) : WM_OK);
    return bind_value(place, value, dimension_of(&table->columns[column]), term);
}

static wm_status find_name(void *context, const char *name, wm_term *term) {
    binding *place = context;
    const wm_collect_input *input = place->all->input;
    const wm_probe_table *table = wm_probe_tables_find(input->probes, name, strcspn(name, "."));
    if (input->parameters->find_name && !(table && place->has_row))
        WM_TRY(input->parameters->find_name(input->parameters->context, name, term));
    return table && !term->expression ? bind_column(place, table, name, term) : WM_OK;
}

static wm_status call_function(void *context, const char *name, const char *arguments, wm_term *term);

static wm_status parse_bound(binding *place, const char *text, wm_term *term, wm_taped *result) {
    const wm_scope scope = {.arena = place->arena,
                            .dimensions = 3,
                            .context = place,
                            .find_name = find_name,
                            .call_function = call_function,
                            .names = place->all->names.items,
                            .name_count = place->all->names.count};
    WM_TRY(wm_expression_parse(&scope, text, term));
    const size_t count = FIRST_INPUT + place->inputs.count;
    double *variables = NULL, *slopes = NULL;
    *result = (wm_taped){0};
    if (count > FIRST_INPUT) {
        WM_TAKE(place->arena, variables, count);
        WM_TAKE(place->arena, slopes, count);
        for (size_t index = FIRST_INPUT; index < count; index++)
            variables[index] = place->inputs.items[index - FIRST_INPUT].value;
        WM_TRY(wm_expression_slopes(term->expression, variables, slopes));
    } else if (wm_expression_variables(term->expression)) {
        return wm_refuse("x, y, z and t have no value here; a probe's times are PROBE.time");
    }
    result->value = wm_expression_value_of(term->expression, variables);
    return slopes ? wm_tape_join(&place->all->tape, place->inputs.items, slopes + FIRST_INPUT,
                                 place->inputs.count, result)
                  : WM_OK;
}

static wm_status evaluate(binding *place, const char *text, wm_term *term, wm_taped *result) {
    const wm_status status = parse_bound(place, text, term, result);
    free(place->inputs.items);
    memset(&place->inputs, 0, sizeof place->inputs);
    return status;
}

// A place or a rank.
static wm_status evaluate_fixed(const binding *rows, const char *text, wm_term *term, double *value) {
    binding outside = {.all = rows->all, .arena = rows->arena, .depth = rows->depth};
    wm_taped result = {0};
    WM_TRY(evaluate(&outside, text, term, &result));
    *value = result.value;
    return result.entry == 0 ? WM_OK
                             : wm_refuse("'%s' depends on a probe, so what it picks has no gradient", text);
}

static wm_status read_samples(binding rows, const char *text, wm_taped *taped, wm_samples *samples) {
    const size_t count = wm_probe_table_rows(rows.table);
    double *axis = NULL, *values = NULL;
    WM_TAKE(&rows.all->arena, axis, count);
    WM_TAKE(&rows.all->arena, values, count);
    *samples = (wm_samples){.axis = axis, .values = values, .count = count};
    for (rows.row = 0; rows.row < count; rows.row++) {
        WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
        rows.arena = &scratch;
        axis[rows.row] = cell(rows.table, rows.row, 0);
        WM_TRY(evaluate(&rows, text, &(wm_term){0}, &taped[rows.row]));
        values[rows.row] = taped[rows.row].value;
    }
    return WM_OK;
}

static bool is_extreme(const wm_sample_reduction *reduction) {
    return strcmp(reduction->name, "min") == 0 || strcmp(reduction->name, "max") == 0;
}

static double find_softness(collector *all, const wm_samples *samples, const double window[2]) {
    wm_softness *softness = all->input->tracing->softness;
    if (!softness || all->extreme_count == WM_MOST_SOFT_EXTREMES)
        return 0;
    double *width = &softness->widths[all->extreme_count++];
    if (softness->renews) {
        const double low = wm_sample_reductions[0].reduce(samples, window[0], window[1]),
                     high = wm_sample_reductions[1].reduce(samples, window[0], window[1]);
        *width = fmax(soft_share * (high - low), least_soft_share * fmax(fabs(low), fabs(high)));
    }
    return isfinite(*width) ? *width : 0;
}

static wm_status apply(collector *all, wm_samples samples, const wm_taped *taped, const double window[2],
                       known_call *call) {
    if (all->input->tracing) {
        samples.softness = is_extreme(call->reduction) ? find_softness(all, &samples, window) : 0;
        WM_TAKE(&all->arena, samples.slopes, samples.count);
    }
    call->result.value =
        isnan(window[0]) || isnan(window[1]) ? NAN : call->reduction->reduce(&samples, window[0], window[1]);
    return samples.slopes ? wm_tape_join(&all->tape, taped, samples.slopes, samples.count, &call->result)
                          : WM_OK;
}

// Outside a reduction, the ordinary `min` and `max` of an objective can be softened too.
static wm_status take_ordinary(const binding *place, const char *const *parts, size_t count,
                               known_call *call) {
    const wm_collect_tracing *tracing = place->all->input->tracing;
    call->is_ordinary = !tracing || !tracing->softness || place->has_row || count > MOST_ARGUMENTS;
    if (call->is_ordinary)
        return WM_OK;
    wm_taped taped[MOST_ARGUMENTS] = {0};
    double values[MOST_ARGUMENTS] = {0};
    for (size_t index = 0; index < count; index++) {
        wm_term term = {0};
        WM_TRY(evaluate(&(binding){.all = place->all, .arena = &place->all->arena, .depth = place->depth + 1},
                        parts[index], &term, &taped[index]));
        values[index] = taped[index].value;
        call->dimension = term.has_unit ? term.dimension : call->dimension;
    }
    return apply(place->all, (wm_samples){.axis = values, .values = values, .count = count}, taped,
                 (const double[]){-INFINITY, INFINITY}, call);
}

// Cuts the text at the commas outside parentheses. Gives the number of parts, which may exceed those kept.
static size_t split_arguments(char *text, const char *parts[MOST_ARGUMENTS]) {
    size_t count = 1;
    parts[0] = text;
    for (int open = 0; *text; text++) {
        open += (*text == '(') - (*text == ')');
        if (*text != ',' || open > 0)
            continue;
        *text = '\0';
        if (count++ < MOST_ARGUMENTS)
            parts[count - 1] = text + 1 + strspn(text + 1, " ");
    }
    return count;
}

static wm_status read_window(const binding *rows, const char *const *bounds, size_t count, double window[2]) {
    const wm_probe_column *axis = &rows->table->columns[0];
    for (size_t index = 0; index < count; index++) {
        wm_term term = {0};
        WM_TRY(evaluate_fixed(rows, bounds[index], &term, &window[index]));
        if (!wm_term_fits(&term, dimension_of(axis)))
            return wm_refuse("'%s' runs along %s, but '%s' is %s", rows->table->name, axis->name,
                             bounds[index], wm_dimension_describe(term.dimension).characters);
    }
    window[1] = count == 1 ? window[0] : window[1];
    if (window[0] > window[1])
        return wm_refuse("the window from %s to %s is the wrong way round", bounds[0], bounds[1]);
    const double end = rows->all->input->end_time;
    // A run's last step may pass its end time, so only a run that has no samples yet can tell.
    if (wm_probe_table_rows(rows->table) == 0 && strcmp(axis->name, "time") == 0 &&
        window[0] > end * (1 + 1e-9))
        return wm_refuse("%s is after the end of the run, which is at %g s", bounds[0], end);
    return WM_OK;
}

static wm_status read_rank(const binding *rows, const char *text, double window[2]) {
    wm_term term = {0};
    WM_TRY(evaluate_fixed(rows, text, &term, window));
    if (!wm_term_fits(&term, WM_PURE_NUMBER) || !(window[0] >= 1) || window[0] != floor(window[0]))
        return wm_refuse("'nth' counts 1, 2, 3 and so on from the smallest value, not '%s'", text);
    window[1] = window[0];
    return WM_OK;
}

static void explain_gap(collector *all, const known_call *call, const wm_probe_table *table,
                        const wm_samples *samples) {
    char *gap = all->result->gap;
    if (gap[0])
        return;
    const int length = snprintf(gap, sizeof all->result->gap, "%s(%.80s) finds no samples to use",
                                call->reduction->name, call->arguments);
    if (samples->count > 0)
        snprintf(gap + length, sizeof all->result->gap - (size_t)length,
                 "; %.20s runs from %.9g to %.9g %.20s", table->columns[0].name, samples->axis[0],
                 samples->axis[samples->count - 1], table->columns[0].unit);
}

static wm_status reduce(const binding *place, known_call *call) {
    collector *all = place->all;
    const int depth = place->depth + 1;
    const wm_sample_reduction *reduction = call->reduction;
    static const char *const forms[] = {"), or with a window (PROBE, FROM, TO", ", PLACE", ", N"};
    const char *parts[MOST_ARGUMENTS] = {0};
    char *text = wm_arena_print(&all->arena, "%s", call->arguments);
    WM_TRY_MEMORY(text);
    const size_t count = split_arguments(text, parts);
    const bool has_namesake = is_extreme(reduction);
    if (reduction->argument != WM_TAKES_WINDOW ? count != 2 : count != 1 && count != 3)
        return has_namesake ? take_ordinary(place, parts, count, call)
                            : wm_refuse("write %s(PROBE%s)", reduction->name, forms[reduction->argument]);
    if (depth > DEEPEST_NESTING)
        return wm_refuse("reductions are nested more than %d deep", DEEPEST_NESTING);
    binding rows = {.all = all, .arena = &all->arena, .depth = depth, .has_row = true};
    wm_term term = {0};
    wm_taped value = {0}, *taped = NULL;
    double window[2] = {-INFINITY, INFINITY};
    WM_TRY(evaluate(&rows, parts[0], &term, &value));
    if (!rows.table)
        return has_namesake && count > 1
                   ? take_ordinary(place, parts, count, call)
                   : wm_refuse("'%s' needs a probe, but '%s' names none", reduction->name, parts[0]);
    WM_TRY(reduction->argument == WM_TAKES_RANK ? read_rank(&rows, parts[1], window)
                                                : read_window(&rows, parts + 1, count - 1, window));
    if (reduction->needs_curve && rows.table->repeated && wm_table_repeats_axis(rows.table))
        return wm_refuse(
            "'%s' has several rows for each solve of the fields, so '%s' has no meaning; use min "
            "or max, or a probe of one frequency",
            rows.table->name, reduction->name);
    wm_samples samples = {0};
    if (value.entry != 0 && reduction->unit == WM_UNIT_OF_AXIS)
        return wm_refuse("'%s' jumps from one sample to another, and so has no gradient", reduction->name);
    WM_TAKE(&all->arena, taped, wm_probe_table_rows(rows.table));
    WM_TRY(read_samples(rows, parts[0], taped, &samples));
    WM_TRY(apply(all, samples, taped, window, call));
    // Before a run there are no rows, but what follows must know that this depends on them.
    call->result.entry = samples.count > 0 ? call->result.entry : value.entry;
    if (isnan(call->result.value))
        explain_gap(all, call, rows.table, &samples);
    const wm_dimension own = reduction->unit == WM_UNIT_OF_AXIS ? WM_PURE_NUMBER : term.dimension;
    call->dimension =
        wm_dimension_combine(own, dimension_of(&rows.table->columns[0]), reduction->unit != WM_UNIT_OF_VALUE);
    return WM_OK;
}

static wm_status bind_call(binding *place, const known_call *call, wm_term *term) {
    return call->is_ordinary ? WM_OK : bind_value(place, call->result, call->dimension, term);
}

static wm_status call_function(void *context, const char *name, const char *arguments, wm_term *term) {
    binding *place = context;
    collector *all = place->all;
    known_call call = {.reduction = wm_sample_reductions};
    while (call.reduction->name && !wm_same_word(call.reduction->name, name))
        call.reduction++;
    if (!call.reduction->name)
        return WM_OK;
    for (size_t index = 0; index < all->calls.count; index++) {
        const known_call *known = &all->calls.items[index];
        if (known->reduction == call.reduction && strcmp(known->arguments, arguments) == 0)
            return bind_call(place, known, term);
    }
    WM_TRY_MEMORY(call.arguments = wm_arena_print(&all->arena, "%s", arguments));
    WM_TRY(reduce(place, &call));
    WM_APPEND(&all->calls, call);
    return bind_call(place, &call, term);
}

static void release_collector(collector *all) {
    free(all->names.items);
    free(all->calls.items);
    wm_tape_free(&all->tape);
    wm_arena_free(&all->arena);
}

wm_status wm_collect(const wm_collect_input *input, const char *text, wm_collected *result) {
    *result = (wm_collected){.value = NAN};
    WM_SCOPED(release_collector) collector all = {.input = input, .result = result};
    for (size_t index = 0; index < input->probes->list.count; index++) {
        const wm_probe_table *table = input->probes->list.items[index];
        WM_APPEND(&all.names, table->name);
        for (size_t column = 0; column < table->column_count; column++) {
            const char *name = wm_arena_print(&all.arena, "%s.%s", table->name, table->columns[column].name);
            WM_TRY_MEMORY(name);
            WM_APPEND(&all.names, name);
        }
    }
    for (size_t index = 0; index < input->parameters->name_count; index++)
        WM_APPEND(&all.names, input->parameters->names[index]);
    wm_term term = {0};
    wm_taped value = {0};
    if (input->tracing)
        WM_TAKE(input->tracing->arena, input->tracing->slopes, input->probes->list.count);
    WM_TRY(evaluate(&(binding){.all = &all, .arena = &all.arena}, text, &term, &value));
    wm_tape_rewind(&all.tape, value);
    result->value = value.value;
    result->dimension = term.dimension;
    // A comparison, or the ordinary `min` and `max`, would hide the gap behind a plausible number.
    if (result->gap[0])
        result->value = NAN;
    else if (isnan(result->value))
        snprintf(result->gap, sizeof result->gap, "the result is not a number");
    return WM_OK;
}
