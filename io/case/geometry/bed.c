// The ground under a surveyed grid of heights.
#include "engine/geometry/space/vector.h"
#include "engine/util/log.h"
#include "io/case/geometry/shape.h"
#include "io/formats/survey.h"

#include <string.h>

static const wm_key bed_keys[] = {
    {"file", "an ESRI ASCII grid, or a table of x, y and z, or of x and z for a profile", WM_REQUIRED},
    {"origin", "the file's [x, y] or [x, y, z] that becomes the case's origin; 0", WM_OPTIONAL},
    {"scale", "the file's unit of length, or one for each of its three axes; 1 m", WM_OPTIONAL},
    {"positive", "up for heights, or down for depths; up", WM_OPTIONAL},
    {"no_data", "a value that marks a missing height, besides the header's, -9999 and the like", WM_OPTIONAL},
    {"missing",
     "what such a place gets: nearest, or a height in the case's coordinates; refused within the domain",
     WM_OPTIONAL},
    {"section",
     "in 2-D, the file's y at which it is cut, or a line {from, to} with x = 0 at its start; its middle",
     WM_OPTIONAL},
    {0}};

static const wm_key senses[] = {
    {"up", "the values are heights", WM_OPTIONAL}, {"down", "the values are depths", WM_OPTIONAL}, {0}};

static const wm_key line_keys[] = {{"from", "the file's [x, y] at the start", WM_REQUIRED},
                                   {"to", "the file's [x, y] at the end", WM_REQUIRED},
                                   {0}};

typedef struct bed {
    const wm_node *node;
    wm_input_file file;
    wm_survey survey; // once it is shifted and scaled, in the case's coordinates
    double origin[3], scale[3];
    double ends[2][2], start; // in 2-D: of the section, and its x at the first
    size_t missing_count;
} bed;

static double in_case(const bed *self, int axis, double value) {
    return (value - self->origin[axis]) * self->scale[axis];
}

static double in_file(const bed *self, int axis, double value) {
    return value / self->scale[axis] + self->origin[axis];
}

// What programs write for a missing value, often without saying so.
static bool is_usual_mark(double height) {
    return height == -9999 || height == -99999 || height == -32767 || height == -32768 || fabs(height) > 1e30;
}

// These might also be heights: nines, as in -999 or 9999.9, and the largest of 16 bits.
static bool may_be_mark(double height) {
    static const double marks[] = {99, 999, 9999, 99999, 999999, 9999999, 32767, 65535};
    for (size_t index = 0; index < WM_COUNT(marks); index++)
        if (floor(fabs(height)) == marks[index])
            return true;
    return false;
}

static wm_status refuse_doubtful_marks(const bed *self) {
    const wm_height_grid *grid = &self->survey.grid;
    const size_t count = grid->counts[0] * grid->counts[1];
    double low = INFINITY, high = -INFINITY;
    for (const double *height = grid->heights; height < grid->heights + count; height++)
        if (!is_usual_mark(*height) && !may_be_mark(*height)) {
            low = fmin(low, *height);
            high = fmax(high, *height);
        }
    for (size_t node = 0; low <= high && node < count; node++) {
        const double height = grid->heights[node];
        if (!is_usual_mark(height) && fmax(low - height, height - high) > 3 * (high - low) + 10)
            return wm_refuse_at(((wm_location){self->file.name, self->survey.file_lines[node], 0}),
                                "%.10g lies far from the other heights; give the bed 'no_data: %.10g' if it "
                                "marks a missing one, or else any other 'no_data'",
                                height, height);
    }
    return WM_OK;
}

static wm_status read_frame(wm_reader *reader, bed *self) {
    const wm_node *origin = wm_node_find(self->node, "origin"),
                  *positive = wm_node_find(self->node, "positive");
    wm_height_grid *grid = &self->survey.grid;
    int is_down = 0;
    double mark = NAN;
    WM_TRY(wm_read_numbers(reader, origin, WM_LENGTH, WM_ANY_VALUE, origin && origin->count == 3 ? 3 : 2,
                           self->origin));
    WM_TRY(wm_read_lengths(reader, wm_node_find(self->node, "scale"), WM_POSITIVE, 3, self->scale));
    WM_TRY(wm_read_word(positive, senses, &is_down));
    WM_TRY(wm_read_number(reader, wm_node_find(self->node, "no_data"), WM_LENGTH, WM_ANY_VALUE, &mark));
    if (self->survey.depths.line > 0 && !positive)
        return wm_refuse_at(self->survey.depths, "depths may count down or up; give the bed 'positive: "
                                                 "down', or 'positive: up' if they are negative under water");
    WM_TRY(isnan(mark) ? refuse_doubtful_marks(self) : WM_OK);
    self->scale[2] *= is_down ? -1 : 1;
    for (int axis = 0; axis < 2; axis++) {
        double *lines = grid->lines[axis];
        for (size_t line = 0; line < grid->counts[axis]; line++) {
            lines[line] = in_case(self, axis, lines[line]);
            if (!isfinite(lines[line]) || (line > 0 && lines[line] <= lines[line - 1]))
                return wm_refuse_at(self->node->key_where,
                                    "with this 'origin' and 'scale' the lines of %s cannot be told apart",
                                    self->file.name);
        }
        for (int end = 0; end < 2; end++)
            grid->edges[axis][end] = in_case(self, axis, grid->edges[axis][end]);
    }
    const size_t count = grid->counts[0] * grid->counts[1];
    for (double *height = grid->heights; height < grid->heights + count; height++) {
        *height = *height == mark || is_usual_mark(*height) ? (double)NAN : in_case(self, 2, *height);
        if (isinf(*height))
            return wm_refuse_at(self->node->key_where, "the heights of %s are too large once they are scaled",
                                self->file.name);
        self->missing_count += isnan(*height) != 0;
    }
    return self->missing_count < count
               ? WM_OK
               : wm_refuse_at((wm_location){.file = self->file.name}, "every height is missing");
}

static wm_status read_section(wm_reader *reader, bed *self) {
    const wm_node *section = wm_node_find(self->node, "section");
    const wm_height_grid *grid = &self->survey.grid;
    if (section && reader->description->dimensions == 3)
        return wm_refuse_at(section->key_where, "'section' is for a 2-D case");
    double y = in_file(self, 1, (grid->lines[1][0] + grid->lines[1][grid->counts[1] - 1]) / 2);
    const bool is_line = section && section->kind == WM_NODE_MAP;
    WM_TRY(is_line ? wm_read_keys(section, line_keys, NULL)
                   : wm_read_number(reader, section, WM_LENGTH, WM_ANY_VALUE, &y));
    self->start = is_line ? 0 : grid->edges[0][0];
    for (int end = 0; end < 2; end++) {
        double *place = self->ends[end];
        place[1] = y;
        WM_TRY(wm_read_numbers(reader, wm_node_find(section, line_keys[end].name), WM_LENGTH, WM_ANY_VALUE, 2,
                               place));
        place[0] = is_line ? in_case(self, 0, place[0]) : grid->edges[0][end];
        place[1] = in_case(self, 1, place[1]);
        for (int axis = 0; section && axis < 2; axis++)
            if (!(place[axis] >= grid->edges[axis][0] && place[axis] <= grid->edges[axis][1]))
                return wm_refuse_at(section->where, "the section leaves %s, which spans %c = %.10g to %.10g",
                                    self->file.name, "xy"[axis], in_file(self, axis, grid->edges[axis][0]),
                                    in_file(self, axis, grid->edges[axis][1]));
    }
    if (is_line && self->ends[0][0] == self->ends[1][0] && self->ends[0][1] == self->ends[1][1])
        return wm_refuse_at(section->where, "'from' and 'to' are the same place");
    return WM_OK;
}

// The box around the domain, in the bed's coordinates before it is turned and shifted.
static wm_status find_used_part(wm_reader *reader, const wm_node *map, const wm_shape *shape,
                                wm_placement *placement, wm_bounds *used) {
    const wm_bounds domain = wm_bounds_of(reader->description->domain_min, reader->description->domain_max);
    double pivot[3];
    wm_pivot_of(wm_shape_bounds(shape), pivot);
    WM_TRY(wm_read_placement(reader, map, shape->dimensions, pivot, placement));
    const wm_placement back = wm_placement_inverse(placement);
    *used = wm_placement_bounds(&back, &domain);
    return WM_OK;
}

// Whether the cells around the node lie in the used part. In 2-D the section must pass through them.
static bool is_used(const bed *self, int dimensions, const wm_bounds *used, const size_t index[2]) {
    const wm_height_grid *grid = &self->survey.grid;
    const double length = hypot(self->ends[1][0] - self->ends[0][0], self->ends[1][1] - self->ends[0][1]);
    double low = fmax((used->min[0] - self->start) / length, 0),
           high = fmin((used->max[0] - self->start) / length, 1);
    for (int axis = 0; axis < 2; axis++) {
        const double before = index[axis] > 0 ? grid->lines[axis][index[axis] - 1] : -INFINITY,
                     after =
                         index[axis] + 1 < grid->counts[axis] ? grid->lines[axis][index[axis] + 1] : INFINITY;
        const double from = self->ends[0][axis], way = self->ends[1][axis] - from;
        if (dimensions == 3 ? after <= used->min[axis] || before >= used->max[axis]
                            : way == 0 && (after <= from || before >= from))
            return false;
        if (way != 0) {
            low = fmax(low, fmin((before - from) / way, (after - from) / way));
            high = fmin(high, fmax((before - from) / way, (after - from) / way));
        }
    }
    return dimensions == 3 || low < high;
}

static wm_status refuse_gaps(const bed *self, int dimensions, const wm_bounds *used) {
    const wm_height_grid *grid = &self->survey.grid;
    for (size_t node = 0; node < grid->counts[0] * grid->counts[1]; node++) {
        const size_t index[2] = {node % grid->counts[0], node / grid->counts[0]};
        if (isnan(grid->heights[node]) && is_used(self, dimensions, used, index))
            return wm_refuse_at(((wm_location){self->file.name, self->survey.file_lines[node], 0}),
                                "there is no height at (%.10g, %.10g), which the domain needs; give the bed "
                                "'missing: nearest', or a height for such places",
                                in_file(self, 0, grid->lines[0][index[0]]),
                                in_file(self, 1, grid->lines[1][index[1]]));
    }
    return WM_OK;
}

static wm_status fill_gaps(wm_reader *reader, const wm_node *missing, wm_height_grid *grid) {
    if (!missing || wm_node_is(missing, "nearest"))
        return wm_height_grid_fill(grid);
    double height = 0;
    WM_TRY(wm_read_number(reader, missing, WM_LENGTH, WM_ANY_VALUE, &height));
    for (size_t node = 0; node < grid->counts[0] * grid->counts[1]; node++)
        grid->heights[node] = isnan(grid->heights[node]) ? height : grid->heights[node];
    return WM_OK;
}

static wm_status make_ground(wm_reader *reader, const bed *self, wm_shape *shape) {
    const wm_height_grid *whole = &self->survey.grid;
    wm_height_grid *grid;
    WM_COPY(reader->arena, grid, whole, 1);
    WM_COPY(reader->arena, grid->heights, whole->heights, whole->counts[0] * whole->counts[1]);
    WM_TRY(fill_gaps(reader, wm_node_find(self->node, "missing"), grid));
    const wm_height_grid filled = *grid;
    if (shape->dimensions == 2)
        WM_TRY(
            wm_height_grid_section(reader->arena, &filled, self->ends[0], self->ends[1], self->start, grid));
    *shape = wm_ground_shape(shape->dimensions, grid);
    return WM_OK;
}

static wm_status check_place(const bed *self, const wm_shape *shape, const wm_bounds *used) {
    const wm_height_grid *grid = &self->survey.grid;
    const int up = shape->dimensions - 1;
    const double corner[2] = {in_file(self, 0, grid->edges[0][0]),
                              in_file(self, 1, fmax(grid->edges[1][0], grid->counts[1] > 1 ? -INFINITY : 0))};
    const bool may_be_degrees = fabs(corner[0]) <= 360 && fabs(corner[1]) <= 90 &&
                                in_file(self, 0, grid->edges[0][1]) - corner[0] < 1;
    for (int axis = 0; axis < up; axis++)
        if (shape->max[axis] <= used->min[axis] || shape->min[axis] >= used->max[axis])
            return wm_refuse_at(
                self->node->key_where,
                "%s lies beside the domain, at %c = %.10g to %.10g m; 'origin: [%.10g, %.10g]' would put its "
                "corner at 0%s",
                self->file.name, "xy"[axis], shape -> min[axis], shape -> max[axis], corner[0], corner[1],
                may_be_degrees ? ", but a survey in degrees must first be projected to metres" : "");
    const wm_cover cover = wm_shape_cover(shape, used, 0);
    if (cover != WM_COVER_CUT)
        return wm_refuse_at(
            self->node->key_where,
            "the surface of %s lies wholly %s the domain; check its 'origin', 'scale' and 'positive'",
            self->file.name, cover == WM_COVER_ALL ? "above" : "below");
    return WM_OK;
}

// Clear of its floor and of its upright sides.
static bool is_well_within(const wm_case *description, const double point[3]) {
    for (int axis = 0; axis < description->dimensions; axis++) {
        const double low = description->domain_min[axis], high = description->domain_max[axis],
                     margin = 0.01 * (high - low);
        if (point[axis] < low + margin || (point[axis] > high - margin && axis + 1 < description->dimensions))
            return false;
    }
    return true;
}

// There is no ground beyond the survey, so water would fill a pit there.
static void warn_of_cliff(const wm_case *description, const bed *self, const wm_shape *shape,
                          const wm_placement *placement, const wm_bounds *used) {
    enum { SAMPLES = 100 };
    const int up = shape->dimensions - 1;
    for (int side = 0; side < 2 * up; side++)
        for (int sample = 0; sample < SAMPLES; sample++) {
            const int axis = side / 2, along = 1 - axis;
            const double from = fmax(shape->min[along], used->min[along]),
                         to = fmin(shape->max[along], used->max[along]);
            double own[3] = {0}, point[3];
            own[axis] = shape->heights->edges[axis][side % 2];
            own[along] = from + (sample + 0.5) / SAMPLES * (to - from);
            if (!isfinite(own[axis]))
                break;
            own[up] = wm_height_at(shape->heights, own[0], own[1]);
            wm_placement_apply(placement, own, point);
            if (is_well_within(description, point)) {
                wm_warn(self->node->key_where,
                        "%s ends within the domain, at %c = %.10g m, in a cliff down to the floor; check its "
                        "'origin' and 'scale', or trim it with 'where'",
                        self->file.name, "xy"[axis], point[axis]);
                return;
            }
        }
}

static wm_status refuse_other_formats(const wm_input_file *file) {
    static const char *const starts[][2] = {
        {"II*", "a TIFF"},     {"II+", "a TIFF"},      {"DSAA", "a Surfer"},
        {"DSBB", "a Surfer"},  {"DSRB", "a Surfer"},   {"CDF\1", "a NetCDF"},
        {"CDF\2", "a NetCDF"}, {"\x89HDF", "an HDF5"}, {"north:", "a GRASS"}};
    for (size_t index = 0; index < WM_COUNT(starts); index++)
        if (file->size >= strlen(starts[index][0]) &&
            memcmp(file->bytes, starts[index][0], strlen(starts[index][0])) == 0)
            return wm_refuse_at(
                (wm_location){.file = file->name},
                "this is %s file; make an ESRI ASCII grid of it, as with 'gdal_translate -of AAIGrid'",
                starts[index][1]);
    return WM_OK;
}

static wm_status note_bed(wm_reader *reader, const wm_node *map, const bed *self, const wm_shape *shape) {
    const wm_height_grid *grid = shape->heights;
    const size_t count = grid->counts[0] * grid->counts[1];
    wm_bounds bounds = wm_shape_bounds(shape);
    double lowest = INFINITY, mean = 0;
    for (size_t node = 0; node < count; node++) {
        lowest = fmin(lowest, grid->heights[node]);
        mean += grid->heights[node] / (double)count;
    }
    bounds.min[shape->dimensions - 1] = lowest;
    return wm_note_shape(reader, map, &self->file, bounds,
                         wm_arena_print(reader->arena, "%zu by %zu heights, %zu missing, mean %.6g m",
                                        self->survey.grid.counts[0], self->survey.grid.counts[1],
                                        self->missing_count, mean));
}

static wm_status read_bed(wm_reader *reader, const wm_node *map, const wm_node *node, wm_shape *shape) {
    bed self = {.node = node, .scale = {1, 1, 1}};
    const wm_node *hollow = wm_node_find(map, "hollow");
    if (hollow)
        return wm_refuse_at(hollow->key_where, "a bed cannot be hollow");
    WM_TRY(node->kind == WM_NODE_TEXT ? WM_OK : wm_read_keys(node, bed_keys, NULL));
    WM_TRY(wm_read_named_file(reader, node->kind == WM_NODE_TEXT ? node : wm_node_find(node, "file"),
                              WM_MAX_GEOMETRY_BYTES, &self.file));
    WM_TRY(refuse_other_formats(&self.file));
    WM_TRY((wm_is_esri_grid(&self.file) ? wm_esri_grid_parse : wm_xyz_parse)(reader->arena, &self.file,
                                                                             &self.survey));
    WM_TRY(read_frame(reader, &self));
    WM_TRY(read_section(reader, &self));
    WM_TRY(make_ground(reader, &self, shape));
    wm_bounds used;
    wm_placement placement;
    WM_TRY(find_used_part(reader, map, shape, &placement, &used));
    WM_TRY(wm_node_find(node, "missing") ? WM_OK : refuse_gaps(&self, shape->dimensions, &used));
    WM_TRY(check_place(&self, shape, &used));
    if (!wm_node_find(map, "where"))
        warn_of_cliff(reader->description, &self, shape, &placement, &used);
    return note_bed(reader, map, &self, shape);
}

const wm_shape_reader wm_bed_reader = {
    .key = {"bed", "the ground under a grid of heights: {file, origin, scale}", WM_OPTIONAL},
    .read = read_bed};
