#include "io/post/spectrum.h"

#include "engine/numerics/harmonic_inversion.h"
#include "engine/util/numbers.h"
#include "engine/util/scoped.h"
#include "engine/util/words.h"

#include <complex.h>
#include <math.h>
#include <string.h>

// Padding with zeros puts enough frequencies on a peak to read its height.
enum { FEWEST_SAMPLES = 8, PADDING = 4, LONGEST_PADDED = 1 << 20 };

// The rows within the time asked for, and as many even times from the first of them to the last.
typedef struct record {
    const wm_probe_table *probe;
    const double *rows;
    size_t count, first_column, column_count;
    double interval;
    double *samples; // of one column
    wm_arena *arena;
} record;

wm_status wm_probe_find_column(const wm_probe_table *probe, const char *name, size_t *column) {
    wm_suggestion suggestion = {.word = name};
    for (*column = 1; *column < probe->column_count; ++*column) {
        if (strcmp(probe->columns[*column].name, name) == 0)
            return WM_OK;
        wm_suggestion_offer(&suggestion, probe->columns[*column].name);
    }
    return wm_refuse("the probe '%s' has no column '%s'%s", probe->name, name, suggestion.text);
}

static wm_status open_record(const wm_probe_table *probe, const wm_spectrum_request *request, size_t fewest,
                             wm_arena *arena, record *self) {
    const size_t width = probe->column_count;
    *self = (record){
        .arena = arena, .probe = probe, .first_column = 1, .column_count = request->column ? 1 : width - 1};
    if ((probe->kind != WM_SERIES_TABLE && !probe->repeated) || width < 2)
        return wm_refuse("the probe '%s' is a table over %s, not a signal in time", probe->name,
                         probe->columns[0].name);
    if (request->column)
        WM_TRY(wm_probe_find_column(probe, request->column, &self->first_column));
    for (size_t index = 0; index < wm_probe_table_rows(probe); index++) {
        const double *row = probe->values.items + index * width;
        if (!isfinite(row[0]) || (index > 0 && row[0] <= *(row - width)))
            return wm_refuse("the times of the probe '%s' do not rise at row %zu", probe->name, index + 1);
        if (row[0] >= request->from && row[0] <= request->to && self->count++ == 0)
            self->rows = row;
    }
    if (self->count < fewest)
        return wm_refuse("the probe '%s' has %zu samples in that time, and %zu are needed", probe->name,
                         self->count, fewest);
    self->interval = (self->rows[(self->count - 1) * width] - self->rows[0]) / (double)(self->count - 1);
    if (request->low >= 0.5 / self->interval)
        return wm_refuse("the probe '%s' is sampled too seldom to show more than %g Hz", probe->name,
                         0.5 / self->interval);
    WM_TAKE(self->arena, self->samples, self->count);
    return WM_OK;
}

// A cubic through the four nearest rows, which leaves even samples as they are.
static wm_status resample(record *self, size_t column) {
    const size_t width = self->probe->column_count;
    for (size_t index = 0, first = 0; index < self->count; index++) {
        const double time = self->rows[0] + self->interval * (double)index;
        if (!isfinite(self->rows[index * width + column]))
            return wm_refuse("'%s' of the probe '%s' is not a number at t = %g s; choose a span with --time",
                             self->probe->columns[column].name, self->probe->name, self->rows[index * width]);
        while (first + 4 < self->count && self->rows[(first + 2) * width] < time)
            first++;
        const double *near = self->rows + first * width;
        self->samples[index] = 0;
        for (size_t node = 0; node < 4; node++) {
            double term = near[node * width + column];
            for (size_t other = 0; other < 4; other++)
                term *= other == node
                            ? 1
                            : (time - near[other * width]) / (near[node * width] - near[other * width]);
            self->samples[index] += term;
        }
    }
    return WM_OK;
}

// Cooley and Tukey's radix-2 transform with exp(+i...), in place.
static void transform(double complex *values, size_t count) {
    for (size_t index = 1, mirror = 0; index < count; index++) {
        size_t bit = count / 2;
        for (; mirror & bit; bit /= 2)
            mirror ^= bit;
        mirror |= bit;
        if (index < mirror) {
            const double complex kept = values[index];
            values[index] = values[mirror];
            values[mirror] = kept;
        }
    }
    for (size_t half = 1; half < count; half *= 2) {
        for (size_t offset = 0; offset < half; offset++) {
            const double complex turn = cexp(I * WM_PI * (double)offset / (double)half);
            for (size_t low = offset; low < count; low += 2 * half) {
                const double complex turned = turn * values[low + half];
                values[low + half] = values[low] - turned;
                values[low] += turned;
            }
        }
    }
}

// Gives the sum of the window's weights.
static double fill_window(const record *self, bool is_tapered, double complex *values, size_t length) {
    double total = 0, mean = 0;
    memset(values, 0, length * sizeof *values);
    for (size_t index = 0; index < self->count; index++) {
        const double weight =
            is_tapered ? pow(sin(WM_PI * ((double)index + 0.5) / (double)self->count), 2) : 1;
        values[index] = weight;
        total += weight;
        mean += is_tapered ? weight * self->samples[index] : 0;
    }
    for (size_t index = 0; index < self->count; index++)
        values[index] *= self->samples[index] - mean / total;
    return total;
}

static wm_status add_spectrum_table(record *self, wm_probe_tables *tables, wm_probe_table **table) {
    static const char *const endings[] = {"amplitude", "real", "imaginary"};
    wm_probe_column *columns;
    WM_TAKE(self->arena, columns, 1 + 3 * self->column_count);
    columns[0] = (wm_probe_column){"frequency", "Hz"};
    for (size_t index = 0; index < 3 * self->column_count; index++) {
        const wm_probe_column *signal = &self->probe->columns[self->first_column + index / 3];
        WM_TRY_MEMORY(columns[1 + index].name =
                          wm_arena_print(self->arena, "%s_%s", signal->name, endings[index % 3]));
        WM_TRY_MEMORY(columns[1 + index].unit =
                          wm_arena_print(self->arena, "%s%s", signal->unit, index % 3 ? "*s" : ""));
    }
    WM_TRY(wm_probe_tables_add(tables, self->probe->name, columns, 1 + 3 * self->column_count, table));
    (*table)->kind = WM_SPECTRUM_TABLE;
    return WM_OK;
}

wm_status wm_spectrum(const wm_probe_table *probe, const wm_spectrum_request *request,
                      wm_probe_tables *tables) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    record self;
    WM_TRY(open_record(probe, request, FEWEST_SAMPLES, &scratch, &self));
    size_t length = 1;
    while (length < self.count || length < WM_MIN(PADDING * self.count, LONGEST_PADDED))
        length *= 2;
    const double resolution = 1 / (self.interval * (double)length);
    const size_t first = (size_t)ceil(request->low / resolution),
                 end = (size_t)fmin(request->high / resolution, (double)length / 2) + 1;
    if (end <= first)
        return wm_refuse("the band is narrower than the %g Hz between the spectrum's frequencies",
                         resolution);
    double complex *values;
    wm_probe_table *table;
    WM_TAKE(&scratch, values, length);
    WM_TRY(add_spectrum_table(&self, tables, &table));
    WM_RESERVE(&table->values, (end - first) * table->column_count);
    table->values.count = (end - first) * table->column_count;
    for (size_t column = 0; column < self.column_count; column++) {
        WM_TRY(resample(&self, self.first_column + column));
        const double total = fill_window(&self, request->is_tapered, values, length);
        transform(values, length);
        for (size_t bin = first; bin < end; bin++) {
            double *row = table->values.items + (bin - first) * table->column_count;
            row[0] = resolution * (double)bin;
            const double complex integral =
                values[bin] * self.interval * cexp(2 * I * WM_PI * row[0] * self.rows[0]);
            row[1 + 3 * column] = (bin == 0 || 2 * bin == length ? 1 : 2) * cabs(values[bin]) / total;
            row[2 + 3 * column] = creal(integral);
            row[3 + 3 * column] = cimag(integral);
        }
    }
    return WM_OK;
}

wm_status wm_spectrum_resonances(const wm_probe_table *probe, const wm_spectrum_request *request,
                                 wm_probe_tables *tables) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    record self;
    WM_TRY(open_record(probe, request, WM_FEWEST_RESONANCE_SAMPLES, &scratch, &self));
    const wm_probe_column *signal = &probe->columns[self.first_column];
    if (self.column_count > 1)
        return wm_refuse("the probe '%s' has several columns; choose one, as in --probe %s.%s", probe->name,
                         probe->name, signal->name);
    if (!(request->low > 0 && request->high < 0.5 / self.interval))
        return wm_refuse(
            "--resonances needs --band LOW:HIGH, above 0 and below the %g Hz that this probe can show",
            0.5 / self.interval);
    WM_TRY(resample(&self, self.first_column));
    WM_SCOPED(wm_list_free) wm_resonances found = {0};
    WM_TRY(
        wm_harmonic_inversion(self.samples, self.count, self.interval, request->low, request->high, &found));
    const wm_probe_column columns[] = {
        {"frequency", "Hz"}, {"Q", "1"}, {"amplitude", signal->unit}, {"error", "1"}};
    wm_probe_table *table;
    WM_TRY(wm_probe_tables_add(tables, probe->name, columns, WM_COUNT(columns), &table));
    table->kind = WM_RESONANCES_TABLE;
    for (size_t index = 0; index < found.count; index++) {
        const wm_resonance *mode = &found.items[index];
        WM_TRY(wm_probe_table_append(
            table, (double[]){mode->frequency, mode->quality, mode->amplitude, mode->error}));
    }
    return WM_OK;
}
