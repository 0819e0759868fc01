#include "app/sweep/convergence.h"

#include <math.h>
#include <string.h>

enum { BISECTIONS = 100 };

static const double lowest_order = 1e-3, highest_order = 30;

// The coarser change over the finer one, for an error of this order. It grows with the order.
static double ratio_of_changes(const double spacing[3], double order) {
    return (pow(spacing[0] / spacing[1], order) - 1) / (1 - pow(spacing[2] / spacing[1], order));
}

wm_convergence wm_convergence_fit(const double spacing[3], const double value[3]) {
    const double ratio = (value[0] - value[1]) / (value[1] - value[2]);
    double low = lowest_order, high = highest_order;
    if (value[1] == value[2])
        return (wm_convergence){NAN, value[2]};
    if (!(ratio > ratio_of_changes(spacing, low) && ratio < ratio_of_changes(spacing, high)))
        return (wm_convergence){NAN, NAN};
    for (int step = 0; step < BISECTIONS; step++) {
        const double middle = (low + high) / 2;
        *(ratio_of_changes(spacing, middle) < ratio ? &low : &high) = middle;
    }
    return (wm_convergence){low, value[2] + (value[2] - value[1]) / (pow(spacing[1] / spacing[2], low) - 1)};
}

// The three runs of a series with the smallest distinct spacings, coarsest first. False if there are fewer.
static bool find_finest(const double *spacing, size_t first, size_t stride, size_t count, size_t runs[3]) {
    double bound = 0;
    runs[2] = first;
    for (int place = 2; place >= 0; place--) {
        double least = INFINITY;
        for (size_t run = first; run < first + count * stride; run += stride) {
            if (spacing[run] > bound && spacing[run] < least) {
                least = spacing[run];
                runs[place] = run;
            }
        }
        if (isinf(least))
            return false;
        bound = least;
    }
    return true;
}

wm_status wm_convergence_estimate(const wm_sweep_plan *plan, wm_sweep_table *table) {
    const wm_swept *swept = &plan->swept.items[plan->convergence];
    const wm_sweep_parameter *parameter = &table->parameters[plan->convergence];
    const size_t stride = wm_sweep_plan_stride(plan, swept->axis);
    bool varies = false;
    for (size_t level = 1; level < swept->count; level++)
        varies = varies || table->spacing[level * stride] != table->spacing[0];
    table->spacing_unit = varies || !parameter->values ? "m" : parameter->unit;
    table->spacing = varies || !parameter->values ? table->spacing : parameter->values;
    table->series_count = table->run_count / swept->count;
    WM_TAKE(&table->arena, table->finest_run, table->series_count);
    for (wm_sweep_result *result = table->results; result < table->results + table->result_count; result++) {
        WM_TAKE(&table->arena, result->order, table->series_count);
        WM_TAKE(&table->arena, result->extrapolated, table->series_count);
        for (size_t series = 0; series < table->series_count; series++) {
            const size_t first = series / stride * stride * swept->count + series % stride;
            size_t runs[3] = {0};
            const bool found = find_finest(table->spacing, first, stride, swept->count, runs);
            double spacing[3], value[3];
            for (int level = 0; level < 3; level++) {
                spacing[level] = table->spacing[runs[level]];
                value[level] = found ? result->values[runs[level]] : NAN;
            }
            const wm_convergence fit = wm_convergence_fit(spacing, value);
            table->finest_run[series] = (int64_t)runs[2];
            result->order[series] = fit.order;
            result->extrapolated[series] = fit.extrapolated;
        }
    }
    return WM_OK;
}

static void describe_estimate(const wm_sweep_table *table, const wm_sweep_result *result, size_t series,
                              wm_text *text) {
    const size_t finest = (size_t)table->finest_run[series];
    const bool is_pure = strcmp(result->unit, "1") == 0;
    const char *space = is_pure ? "" : " ", *unit = is_pure ? "" : result->unit;
    const double limit = result->extrapolated[series];
    wm_text_print(text, "%s", result->name);
    for (size_t index = 0; index < table->parameter_count; index++)
        if (strcmp(table->parameters[index].method, "convergence") != 0)
            wm_text_print(text, ", %s=%s", table->parameters[index].name,
                          table->parameters[index].settings[finest]);
    if (isnan(limit))
        wm_text_print(text,
                      ": no estimate, which needs the three finest runs to approach a limit from one side\n");
    else if (isnan(result->order[series]))
        wm_text_print(text, ": the two finest runs both give %.9g%s%s\n", limit, space, unit);
    else
        wm_text_print(text, ": order %.2f, extrapolated %.7g%s%s; the finest run is off by %.2g%s%s\n",
                      result->order[series], limit, space, unit, result->values[finest] - limit, space, unit);
}

void wm_convergence_describe(const wm_sweep_table *table, wm_text *text) {
    for (size_t series = 0; series < table->series_count; series++)
        for (size_t index = 0; index < table->result_count; index++)
            describe_estimate(table, &table->results[index], series, text);
}
