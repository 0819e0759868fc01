// A table of x, y and z whose points lie on a rectangular grid, in any order; or of x and z, for a profile.
#include "engine/util/words.h"
#include "io/csv/csv.h"
#include "io/formats/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Coordinates within this share of the usual gap are one line, which was printed with different roundings.
static const double rounding = 0.02;
// Points that fill less of the grid that their coordinates span are scattered.
static const double least_filled = 0.1;

#define NO_COLUMN SIZE_MAX

static const char *const names[3][10] = {
    {"x", "easting", "east", "e", "distance", "chainage"},
    {"y", "northing", "north", "n"},
    {"z", "elevation", "depth", "height", "elev", "level", "altitude", "bed", "h"}};

static wm_status refuse_degrees(const wm_csv_table *table) {
    static const char *const angles[] = {"lon", "long", "longitude", "lat", "latitude"};
    size_t column;
    for (size_t index = 0; index < WM_COUNT(angles); index++)
        if (wm_csv_find_column(table, angles[index], &column))
            return wm_refuse_at(table->columns[column].where,
                                "'%s' is in degrees; project the survey to metres first, as to UTM",
                                table->columns[column].name);
    return WM_OK;
}

static bool names_depths(const char *heading) {
    return strcasestr(heading, "depth") || strcasestr(heading, "sounding") || strcasestr(heading, "bathy");
}

// By name; those that no name gives take the columns that are left, if there are just enough.
static wm_status find_columns(const wm_csv_table *table, size_t columns[3]) {
    size_t named = 0;
    for (int axis = 0; axis < 3; axis++) {
        columns[axis] = NO_COLUMN;
        for (size_t index = 0, found; names[axis][index] && columns[axis] == NO_COLUMN; index++)
            if (wm_csv_find_column(table, names[axis][index], &found)) {
                columns[axis] = found;
                named++;
            }
    }
    if (named == 3)
        return WM_OK;
    WM_TRY(refuse_degrees(table));
    // A profile with other columns, unless one stands where y would.
    if (named == 2 && columns[1] == NO_COLUMN && columns[2] != columns[0] + 2)
        return WM_OK;
    if (table->column_count != 2 && table->column_count != 3)
        return wm_refuse_at(table->columns[0].where,
                            "this table has %zu column%s; a bed needs x, y and z, which a header must name "
                            "if there are others",
                            table->column_count, table->column_count == 1 ? "" : "s");
    const bool is_profile = table->column_count == 2;
    if (is_profile && columns[1] != NO_COLUMN) {
        columns[columns[2] == NO_COLUMN ? 2 : 0] = columns[1];
        columns[1] = NO_COLUMN;
    }
    size_t next = 0;
    for (int axis = 0; axis < 3; axis += is_profile ? 2 : 1) {
        while (next == columns[0] || next == columns[1] || next == columns[2])
            next++;
        if (columns[axis] == NO_COLUMN && next >= table->column_count)
            return wm_refuse_at(table->columns[0].where, "name these columns x, y and z");
        columns[axis] = columns[axis] == NO_COLUMN ? next : columns[axis];
    }
    return WM_OK;
}

// The gap between lines is the least that makes up much of the span, since roundings make up next to none.
static double usual_gap(const double *sorted, size_t count, double *gaps) {
    for (size_t index = 0; index + 1 < count; index++)
        gaps[index] = sorted[index + 1] - sorted[index];
    qsort(gaps, count - 1, sizeof *gaps, wm_ascending_doubles);
    double sum = 0;
    for (size_t index = 0; index + 1 < count; index++) {
        sum += gaps[index];
        if (sum > rounding * (sorted[count - 1] - sorted[0]))
            return gaps[index];
    }
    return 0;
}

// Each line is the lowest of its coordinates.
static wm_status find_lines(wm_arena *arena, wm_arena *scratch, const double *places, size_t count,
                            double tolerance, int axis, wm_height_grid *grid) {
    double *sorted, *gaps;
    WM_COPY(scratch, sorted, places, count);
    WM_TAKE(scratch, gaps, count);
    qsort(sorted, count, sizeof *sorted, wm_ascending_doubles);
    const double least = tolerance * usual_gap(sorted, count, gaps);
    size_t kept = 1;
    for (size_t index = 1; index < count; index++)
        if (sorted[index] - sorted[kept - 1] > least)
            sorted[kept++] = sorted[index];
    grid->counts[axis] = kept;
    WM_COPY(arena, grid->lines[axis], sorted, kept);
    // A point stands for a cell, as in the raster that it was written from.
    const double half = tolerance > 0 && kept > 1 ? 0.5 : 0;
    grid->edges[axis][0] = kept > 1 ? sorted[0] - half * (sorted[1] - sorted[0]) : -INFINITY;
    grid->edges[axis][1] =
        kept > 1 ? sorted[kept - 1] + half * (sorted[kept - 1] - sorted[kept - 2]) : INFINITY;
    return WM_OK;
}

// Successive rows of a profile with the same x draw an upright face, which gets a hair's width.
static wm_status part_steps(wm_arena *scratch, size_t count, const double *values[3]) {
    const double *given = values[0], hair = 1e-7 * (given[count - 1] - given[0]);
    double *places;
    WM_COPY(scratch, places, given, count);
    for (size_t row = 1; row < count; row++)
        if (given[row] == given[row - 1])
            places[row] = places[row - 1] + hair;
    values[0] = places;
    return WM_OK;
}

static wm_status place_points(const wm_csv_table *table, const double *const values[3], wm_survey *survey) {
    wm_height_grid *grid = &survey->grid;
    for (size_t node = 0; node < grid->counts[0] * grid->counts[1]; node++)
        grid->heights[node] = NAN;
    for (size_t row = 0; row < table->row_count; row++) {
        const size_t node = wm_height_grid_line(grid, 1, values[1][row]) * grid->counts[0] +
                            wm_height_grid_line(grid, 0, values[0][row]);
        const wm_location where = wm_csv_cell_at(table, row, 0)->where;
        const double height = values[2][row];
        if (!isnan(grid->heights[node]) && !isnan(height) && grid->heights[node] != height)
            return wm_refuse_at(where, "this place has the height %.9g, but %.9g on line %d", height,
                                grid->heights[node], survey->file_lines[node]);
        if (isnan(grid->heights[node])) {
            grid->heights[node] = height;
            survey->file_lines[node] = where.line;
        }
    }
    return WM_OK;
}

wm_status wm_xyz_parse(wm_arena *arena, const wm_input_file *file, wm_survey *survey) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    wm_csv_table table;
    size_t columns[3];
    const double *values[3];
    if (file->size > WM_MAX_CSV_BYTES)
        return wm_refuse_at((wm_location){.file = file->name},
                            "a table may have %d MiB; crop it, or save it as an ESRI ASCII grid",
                            WM_MAX_CSV_BYTES >> 20);
    WM_TRY(wm_csv_parse(
        &scratch, &(wm_csv_source){.name = file->name, .bytes = file->bytes, .size = file->size}, &table));
    WM_TRY(find_columns(&table, columns));
    if (names_depths(table.columns[columns[2]].name))
        survey->depths = table.columns[columns[2]].where;
    survey->depths.file = file->name;
    WM_TAKE(&scratch, values[1], table.row_count);
    values[0] = values[2] = values[1];
    for (int axis = 0; axis < 3; axis++) {
        if (columns[axis] == NO_COLUMN)
            continue;
        WM_TRY(wm_csv_read_column(&table, columns[axis], &WM_LENGTH, &values[axis]));
        for (size_t row = 0; axis < 2 && row < table.row_count; row++)
            if (isnan(values[axis][row]))
                return wm_refuse_at(wm_csv_cell_at(&table, row, columns[axis])->where, "this row has no %c",
                                    "xy"[axis]);
    }
    WM_TRY(wm_csv_check_rows(&table));
    WM_TRY(columns[1] == NO_COLUMN ? part_steps(&scratch, table.row_count, values) : WM_OK);
    wm_height_grid *grid = &survey->grid;
    WM_TRY(find_lines(arena, &scratch, values[1], table.row_count, rounding, 1, grid));
    WM_TRY(
        find_lines(arena, &scratch, values[0], table.row_count, grid->counts[1] > 1 ? rounding : 0, 0, grid));
    const double nodes = (double)grid->counts[0] * (double)grid->counts[1];
    if (grid->counts[0] < 2)
        return wm_refuse_at(table.columns[columns[0]].where, "all points have the same x");
    if ((double)table.row_count < least_filled * nodes ||
        (grid->counts[1] > 1 && table.row_count < grid->counts[0] + grid->counts[1]))
        return wm_refuse_at(table.columns[columns[0]].where,
                            "these %zu points lie on no grid along the axes, as they have %zu values of x "
                            "and %zu of y; grid them first, as with gdal_grid",
                            table.row_count, grid->counts[0], grid->counts[1]);
    WM_TAKE(arena, grid->heights, (size_t)nodes);
    WM_TAKE(arena, survey->file_lines, (size_t)nodes);
    return place_points(&table, values, survey);
}
