#include "io/post/sample.h"
#include "app/post/job.h"
#include "engine/util/scoped.h"
#include "io/csv/csv.h"
#include "io/csv/particle_csv.h"
#include "io/files/input_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const wm_option output_option = {0, "--output", "-o", "FILE",
                                        "a .csv or .vtk file; by default CSV goes to standard output"};
static const wm_option point_option = {0, "--point", NULL, "X,Y...", "at a point; may be repeated"};
static const wm_option points_option = {0, "--points", NULL, "FILE",
                                        "at the points in a CSV file's columns x, y and z"};
static const wm_option line_option = {0, "--line", NULL, "FROM:TO", "along a line, such as 0,0:0,50cm"};
static const wm_option plane_option = {0, "--plane", NULL, "PLANE", "on a plane, such as y=0.5m"};
static const wm_option grid_option = {0, "--grid", NULL, NULL, "on a grid over the domain"};
static const wm_option count_option = {
    0, "--count", NULL, "N,N", "the points along each axis, ends included; by default one per spacing"};
static const wm_option degree_option = {0, "--degree", NULL, "N",
                                        "of the interpolation: 0, 1 (the default), or 3 for fields"};

static const double most_on_line = 1e7, most_on_grid = 1e12;

static wm_status add_point(wm_targets *targets, const double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        WM_APPEND(&targets->points, point[axis]);
    return WM_OK;
}

static wm_status read_points(const char *path, int dimensions, wm_targets *targets) {
    WM_SCOPED(wm_text_free) wm_text text = {0};
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_particle_table table = {0};
    WM_TRY(wm_input_load(path, WM_MAX_CSV_BYTES, &text));
    WM_TRY(wm_point_csv_parse(&(wm_input_file){path, wm_text_string(&text), text.length}, dimensions, &arena,
                              &table));
    for (size_t row = 0; row < table.count; row++)
        WM_TRY(add_point(targets, table.positions[row]));
    return WM_OK;
}

// Replaces the counts by those of --count, where one number may stand for all.
static wm_status read_counts(const wm_invocation *invocation, int axes, double most, double *counts) {
    const char *text = wm_argument(invocation, &count_option);
    const int given = !text ? 0 : strchr(text, ',') ? axes : 1;
    double total = 1;
    WM_TRY(wm_parse_numbers(&count_option, text, ',', WM_PURE_NUMBER, given, counts));
    for (int index = 0; index < axes; total *= counts[index++]) {
        counts[index] = given == 1 ? counts[0] : counts[index];
        if (counts[index] < 1 || counts[index] != floor(counts[index]))
            return wm_refuse("--count needs whole numbers of 1 or more, not '%s'", text);
    }
    return total <= most ? WM_OK
                         : wm_refuse("%g points are more than %g; give a smaller --count", total, most);
}

static double spacing_of(const wm_snapshot_file *snapshot, int axis) {
    return snapshot->is_image ? snapshot->interval[axis] : snapshot->space.spacing;
}

static wm_status plan_line(const wm_invocation *invocation, const wm_snapshot_file *snapshot,
                           wm_targets *targets) {
    double from[3] = {0}, to[3] = {0};
    WM_TRY(wm_parse_two_points(&line_option, wm_argument(invocation, &line_option),
                               snapshot->space.dimensions, from, to));
    double count =
        1 + round(hypot(hypot(to[0] - from[0], to[1] - from[1]), to[2] - from[2]) / spacing_of(snapshot, 0));
    WM_TRY(read_counts(invocation, 1, most_on_line, &count));
    for (int index = 0; index < (int)count; index++) {
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = from[axis] + (to[axis] - from[axis]) * (count > 1 ? index / (count - 1) : 0.5);
        WM_TRY(add_point(targets, point));
    }
    return WM_OK;
}

static wm_status plan_grid(const wm_invocation *invocation, const wm_snapshot_file *snapshot,
                           wm_point_grid *grid) {
    const char *box = wm_argument(invocation, &wm_box_option),
               *plane = wm_argument(invocation, &plane_option);
    wm_snapshot_space space = snapshot->space;
    int normal = 3, axes = 0;
    bool has_place = false;
    double place = 0, counts[3] = {1, 1, 1};
    WM_TRY(box ? wm_parse_two_points(&wm_box_option, box, space.dimensions, space.min, space.max) : WM_OK);
    WM_TRY(plane ? wm_parse_plane(&plane_option, plane, &normal, &has_place, &place) : WM_OK);
    if (normal == space.dimensions && plane)
        return wm_refuse("a 2-D snapshot has no 'z'; --grid samples all of it");
    for (int axis = 0; axis < space.dimensions; axis++) {
        if (space.max[axis] < space.min[axis])
            return wm_refuse("--box needs its lower corner first");
        if (axis != normal)
            counts[axes++] = 1 + round((space.max[axis] - space.min[axis]) / spacing_of(snapshot, axis));
    }
    WM_TRY(read_counts(invocation, axes, most_on_grid, counts));
    for (int axis = 0, next = 0; axis < 3; axis++) {
        const double count = axis == normal || axis >= space.dimensions ? 1 : counts[next++];
        grid->size[axis] = (uint64_t)count;
        grid->interval[axis] =
            count > 1 ? (space.max[axis] - space.min[axis]) / (count - 1) : spacing_of(snapshot, axis);
        grid->origin[axis] = axis == normal && has_place ? place
                             : count > 1                 ? space.min[axis]
                                                         : (space.min[axis] + space.max[axis]) / 2;
    }
    return WM_OK;
}

static wm_status plan_targets(const wm_invocation *invocation, const wm_snapshot_file *snapshot,
                              wm_targets *targets) {
    WM_TRY(wm_snapshot_file_require_space(snapshot));
    if (wm_argument(invocation, &points_option))
        return read_points(wm_argument(invocation, &points_option), snapshot->space.dimensions, targets);
    if (wm_argument(invocation, &line_option))
        return plan_line(invocation, snapshot, targets);
    const char *text;
    for (size_t repeat = 0; (text = wm_options_find(&invocation->options, &point_option, repeat)); repeat++) {
        double point[3] = {0};
        WM_TRY(wm_parse_numbers(&point_option, text, ',', WM_LENGTH, snapshot->space.dimensions, point));
        WM_TRY(add_point(targets, point));
    }
    return targets->points.count > 0 ? WM_OK : plan_grid(invocation, snapshot, &targets->grid);
}

static wm_status sample_snapshot(const wm_invocation *invocation, const wm_selection *selection,
                                 wm_table_writer *writer) {
    int degree = 1;
    WM_TRY(wm_argument_whole(invocation, &degree_option, 0, 3, &degree));
    wm_targets targets = {0};
    wm_status status = plan_targets(invocation, &selection->snapshot, &targets);
    if (status == WM_OK)
        status = wm_sample(selection, &targets, degree, writer);
    free(targets.points.items);
    return status;
}

static wm_status sample_source(wm_invocation *invocation) {
    static const wm_option *const places[] = {&point_option, &points_option, &line_option,
                                              &plane_option, &grid_option,   NULL};
    bool has_place = false;
    for (size_t index = 0; places[index]; index++) {
        // Only a plane and a grid take a box, and points take no count.
        const wm_option *const unused[] = {&wm_box_option, index < 2 ? &count_option : NULL, NULL};
        has_place = has_place || wm_argument(invocation, places[index]);
        WM_TRY(wm_argument_excludes(invocation, places[index], places + index + 1));
        WM_TRY(index < 3 ? wm_argument_excludes(invocation, places[index], unused) : WM_OK);
    }
    if (!has_place)
        return wm_refuse("say where to sample, with --point, --points, --line, --plane or --grid");
    const char *path = wm_argument(invocation, &output_option),
               *points = wm_argument(invocation, &points_option);
    if (path && points && wm_same_file(path, points))
        return wm_refuse("cannot write %s: it is the input of --points; choose another name", path);
    return wm_job_write_tables(invocation, path, true, sample_snapshot);
}

const wm_command wm_sample_command = {
    .name = "sample",
    .operands = "SOURCE",
    .operand_count = 1,
    .own_options =
        (const wm_option *const[]){&output_option, &point_option, &points_option, &line_option, &plane_option,
                                   &grid_option, &wm_box_option, &count_option, &degree_option,
                                   &wm_time_option, &wm_field_option, &wm_where_option, NULL},
    .summary = "interpolate particles or fields onto points, a line, a plane or a grid",
    .examples =
        "  wavemote sample dam_break_3d.out --line 2.6,0.5,0:2.6,0.5,0.6 --field pressure --time all\n"
        "  wavemote sample dam_break_3d.out --plane y=0.5m --time 0.5s -o middle.vtk\n",
    .run = sample_source,
};
