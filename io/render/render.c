#include "io/render/render.h"

#include "engine/case/coupling.h"
#include "io/canvas/encoders.h"
#include "io/render/marks.h"
#include "io/render/poses.h"
#include "io/render/section.h"
#include "io/render/solids.h"
#include "io/render/value_range.h"
#include "io/render/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The colour scale is judged from this many frames, and from this many particles in each.
enum { SURVEYED_FRAMES = 12, SURVEYED_PARTICLES = 50000 };

struct wm_renderer {
    const wm_render_request *request;
    wm_arena arena;
    const char *field;
    wm_selection selection; // of the current frame
    bool is_image;
    wm_snapshot_space space;
    wm_measure label;
    wm_colour_map map;
    wm_colour_scale scale;
    wm_case model; // the case as the snapshots' model sees it; empty if it does not fit them
    wm_scene scene;
    wm_poses poses;
    wm_viewport viewport;
    wm_section section;
    wm_layer solids, particles;
    wm_slice slice;   // also holds the values of the particles that are surveyed
    double thickness; // within which those count as on a slice
    wm_canvas backdrop, canvas;
};

static wm_status open_frame(wm_renderer *self, size_t frame) {
    const char *path = self->request->frames->entries.items[frame].path;
    const wm_selection_request request = {&self->field, 1, self->request->condition, .magnitudes = true};
    wm_selection_close(&self->selection);
    WM_TRY(wm_selection_open(path, &request, &self->selection));
    const wm_snapshot_file *snapshot = &self->selection.snapshot;
    if (snapshot->is_image != self->is_image || snapshot->space.dimensions != self->space.dimensions)
        return wm_refuse("%s is of another kind than the other snapshots", path);
    return wm_snapshot_file_require_space(snapshot);
}

static wm_status gather_values(void *context, const wm_batch *batch) {
    wm_renderer *self = context;
    for (const double *row = batch->rows; row < batch->rows + batch->count * batch->width;
         row += batch->width)
        if (wm_viewport_shows(&self->viewport, row, self->thickness))
            WM_APPEND(&self->slice.values, row[3]);
    return WM_OK;
}

static double share_for(const wm_selection *selection, uint64_t most) {
    const uint64_t count = selection->snapshot.size[0];
    return most > 0 && count > most ? (double)most / (double)count : 1;
}

static wm_status survey_frame(wm_renderer *self, size_t frame, wm_value_range *range) {
    WM_TRY(open_frame(self, frame));
    self->slice.values.count = 0;
    const double share = share_for(&self->selection, SURVEYED_PARTICLES);
    self->thickness = self->space.spacing / cbrt(share);
    WM_TRY(self->is_image ? wm_slice_read(&self->selection, &self->viewport, &self->slice)
                          : wm_batches_visit(&self->selection, share, gather_values, self));
    wm_value_range_add(range, &self->slice.values);
    return WM_OK;
}

static wm_status survey(wm_renderer *self, wm_value_range *range) {
    const size_t count = self->request->frames->entries.count;
    const size_t surveyed = WM_MIN(WM_MIN(count, 2 + count / 3), SURVEYED_FRAMES);
    for (size_t index = 0; index < surveyed; index++)
        WM_TRY(survey_frame(self, count - 1 - index * count / surveyed, range));
    return WM_OK;
}

// Particles show their temperature, or else their speed. An image shows the electric component that is
// strongest in the middle frame.
static wm_status choose_field(wm_renderer *self, const wm_snapshot_file *snapshot) {
    const wm_stored_field *best = &snapshot->fields[0];
    double best_score = -INFINITY;
    for (const wm_stored_field *field = best; field < snapshot->fields + snapshot->field_count; field++) {
        double score = strcmp(field->name, "velocity") == 0 ? 1 : strcmp(field->name, "id") == 0 ? -2 : -1;
        score = strcmp(field->name, "temperature") == 0 ? 2 : score;
        if (self->is_image && field->name[0] == snapshot->fields[0].name[0] && snapshot->field_count > 1) {
            wm_value_range range = {0};
            self->field = field->name;
            WM_TRY(survey_frame(self, self->request->frames->entries.count / 2, &range));
            score = fmax(range.greatest, -range.least);
        }
        best = score > best_score ? field : best;
        best_score = fmax(score, best_score);
    }
    WM_TRY_MEMORY(self->field = wm_arena_print(&self->arena, "%s", best->name));
    return WM_OK;
}

// An image in 3-D is cut across its shortest axis unless the user says otherwise.
static wm_status plan_viewport(wm_renderer *self) {
    const wm_snapshot_space *space = &self->space;
    wm_view view = self->request->view;
    if (self->is_image && view.has_angles)
        return wm_refuse("--view is for particles; fields are drawn as a --slice");
    if (self->is_image && space->dimensions == 3 && !view.has_slice) {
        view.has_slice = true;
        view.slice_axis = 2;
        for (int axis = 2; axis-- > 0;)
            if (space->max[axis] - space->min[axis] <
                0.9 * (space->max[view.slice_axis] - space->min[view.slice_axis]))
                view.slice_axis = axis;
    }
    return wm_viewport_plan(&(wm_viewport_request){.view = &view,
                                                   .dimensions = space->dimensions,
                                                   .min = space->min,
                                                   .max = space->max,
                                                   .up_axis = self->scene.up_axis,
                                                   .side_room = WM_COLOUR_BAR_ROOM,
                                                   .least_height = WM_COLOUR_BAR_HEIGHT},
                            &self->viewport);
}

static wm_status plan(wm_renderer *self) {
    const wm_render_request *request = self->request;
    WM_SCOPED(wm_snapshot_file_close) wm_snapshot_file snapshot = {0};
    WM_TRY(wm_snapshot_file_open(request->frames->entries.items[0].path, &snapshot));
    self->is_image = snapshot.is_image;
    self->space = snapshot.space;
    self->field = request->field;
    WM_TRY(wm_snapshot_file_require_space(&snapshot));
    if (request->description && request->description->dimensions == self->space.dimensions)
        self->model = (self->is_image ? wm_case_of_fields : wm_case_of_liquid)(request->description);
    WM_TRY(wm_scene_make(&self->model, false, &self->scene));
    WM_TRY(plan_viewport(self));
    return self->field ? WM_OK : choose_field(self, &snapshot);
}

// What an image stores is a wave's component, which has both signs even if these frames show one.
static bool is_stored(const wm_snapshot_file *snapshot, const char *name) {
    for (int index = 0; index < snapshot->field_count; index++)
        if (strcmp(snapshot->fields[index].name, name) == 0)
            return true;
    return false;
}

static wm_status choose_colours(wm_renderer *self) {
    const wm_render_request *request = self->request;
    wm_value_range range = {0};
    WM_TRY(survey(self, &range));
    const wm_column *column = &self->selection.columns[0];
    WM_TRY_MEMORY(self->label.name = wm_arena_print(
                      &self->arena, "%s", strcmp(column->name, "|velocity|") == 0 ? "speed" : column->name));
    WM_TRY_MEMORY(self->label.unit = wm_arena_print(&self->arena, "%s", column->unit));
    // Particles that were white would vanish against the paper.
    const bool is_signed = request->limits ? request->limits[0] < 0 && request->limits[1] > 0
                                           : wm_value_range_is_signed(&range) ||
                                                 is_stored(&self->selection.snapshot, self->field);
    self->map = request->map      ? *request->map
                : !self->is_image ? WM_MAP_OCEAN
                : is_signed       ? WM_MAP_BALANCE
                                  : WM_MAP_EMBER;
    wm_colour_scale_set(&range, request->limits, self->map, &self->scale);
    return WM_OK;
}

static wm_path print_time(const wm_renderer *self, size_t frame) {
    const wm_sequence *frames = self->request->frames;
    return wm_reading_print("t", frames->entries.items[frame].time, "s",
                            frames->entries.items[frames->entries.count - 1].time);
}

static wm_status read_poses(wm_renderer *self, size_t frame) {
    return wm_poses_read(self->request->frames->entries.items[frame].path, &self->model, &self->scene,
                         &self->poses);
}

static wm_status trace_section(wm_renderer *self, const wm_scene *scene) {
    wm_section_free(&self->section);
    self->section = (wm_section){.scene = scene,
                                 .viewport = &self->viewport,
                                 .domain_min = self->space.min,
                                 .domain_max = self->space.max};
    return wm_section_trace(&self->section);
}

// They join the particles' layer.
static wm_status draw_moving_bodies(wm_renderer *self, size_t frame) {
    const bool had_moving = self->poses.has_moving;
    WM_TRY(read_poses(self, frame));
    if (self->viewport.is_flat)
        return self->poses.has_moving || had_moving
                   ? trace_section(self, self->poses.has_moving ? &self->poses.posed : &self->scene)
                   : WM_OK;
    WM_SCOPED(wm_layer_close) wm_layer moving = {0};
    WM_TRY(wm_solids_draw(&self->poses.moving, WM_PART_SOLID, &self->viewport, &moving));
    wm_layer_merge(&self->particles, &moving);
    return WM_OK;
}

// All that is the same in every frame.
static wm_status draw_backdrop(wm_renderer *self) {
    const wm_viewport *viewport = &self->viewport;
    const wm_case *description = self->request->description;
    WM_TRY(wm_canvas_open(viewport->width, viewport->height, &self->backdrop));
    if (!viewport->is_flat)
        wm_draw_backdrop(viewport, &self->backdrop);
    wm_draw_axes(viewport, &self->backdrop);
    wm_draw_title(
        viewport,
        wm_heading_print(viewport, self->space.dimensions, description ? description->title : NULL).text,
        print_time(self, self->request->frames->entries.count - 1).text, &self->backdrop);
    if (!self->request->scales_each_frame)
        wm_draw_colour_bar(viewport, &self->scale, self->label, &self->backdrop);
    WM_TRY(read_poses(self, 0));
    return viewport->is_flat ? trace_section(self, &self->scene)
                             : wm_solids_draw(self->poses.has_moving ? &self->poses.resting : &self->scene,
                                              WM_PART_SOLID, viewport, &self->solids);
}

wm_status wm_renderer_open(const wm_render_request *request, wm_renderer **renderer) {
    wm_renderer *self = *renderer = calloc(1, sizeof *self);
    WM_TRY_MEMORY(self);
    self->request = request;
    WM_TRY(plan(self));
    WM_TRY(choose_colours(self));
    WM_TRY(draw_backdrop(self));
    WM_TRY(self->is_image ? WM_OK : wm_layer_open(&self->viewport, &self->particles));
    return wm_canvas_open(self->viewport.width, self->viewport.height, &self->canvas);
}

void wm_renderer_close(wm_renderer *renderer) {
    if (!renderer)
        return;
    wm_canvas_close(&renderer->canvas);
    wm_canvas_close(&renderer->backdrop);
    wm_layer_close(&renderer->particles);
    wm_layer_close(&renderer->solids);
    wm_section_free(&renderer->section);
    wm_poses_free(&renderer->poses);
    wm_scene_free(&renderer->scene);
    wm_selection_close(&renderer->selection);
    wm_arena_free(&renderer->arena);
    free(renderer->slice.values.items);
    free(renderer);
}

// With those of any elastic solids, from the file beside the fluid's.
static wm_status draw_particles(wm_renderer *self, size_t frame) {
    const char *path = self->request->frames->entries.items[frame].path, *field = "body";
    const wm_path beside = wm_path_print("%s/solid_%s", wm_path_parent(path).text, wm_path_name(path));
    const bool has_solids = wm_path_exists(beside.text);
    WM_SCOPED(wm_selection_close) wm_selection solids = {0};
    WM_TRY(has_solids ? wm_selection_open(
                            beside.text, &(wm_selection_request){.fields = &field, .field_count = 1}, &solids)
                      : WM_OK);
    return wm_draw_particles(&self->selection, has_solids ? &solids : NULL,
                             share_for(&self->selection, self->request->most_particles), &self->scale,
                             &self->particles);
}

static wm_status draw_values(wm_renderer *self, size_t frame) {
    if (self->is_image) {
        WM_TRY(wm_slice_read(&self->selection, &self->viewport, &self->slice));
        wm_draw_slice(&self->slice, &self->viewport, &self->scale, &self->canvas);
        return WM_OK;
    }
    WM_TRY(draw_particles(self, frame));
    WM_TRY(draw_moving_bodies(self, frame));
    wm_layers_draw(&self->solids, &self->particles, 1, &self->canvas);
    wm_section_fill(&self->section, &self->canvas);
    return WM_OK;
}

wm_status wm_renderer_draw(wm_renderer *renderer, size_t frame, wm_canvas **canvas) {
    const wm_viewport *viewport = &renderer->viewport;
    wm_canvas *picture = &renderer->canvas;
    *canvas = picture;
    memcpy(picture->pixels, renderer->backdrop.pixels,
           (size_t)viewport->width * (size_t)viewport->height * sizeof(wm_colour));
    if (renderer->request->scales_each_frame) {
        wm_value_range range = {0};
        WM_TRY(survey_frame(renderer, frame, &range));
        wm_colour_scale_set(&range, NULL, renderer->map, &renderer->scale);
        wm_draw_colour_bar(viewport, &renderer->scale, renderer->label, picture);
    }
    WM_TRY(open_frame(renderer, frame));
    WM_TRY(draw_values(renderer, frame));
    const bool is_dark = renderer->is_image && renderer->map != WM_MAP_BALANCE;
    wm_section_outline(&renderer->section, fmax(1.2, 0.08 * viewport->em), picture);
    wm_canvas_paint(picture, is_dark ? WM_WHITE : WM_INK, renderer->is_image ? 0.8 : 1);
    wm_draw_paths(&renderer->poses.lines, viewport, (wm_colour){230, 60, 50}, picture);
    wm_draw_frame(viewport, picture);
    wm_draw_note(viewport, print_time(renderer, frame).text, picture);
    return WM_OK;
}

wm_status wm_renderer_animate(wm_renderer *renderer, double frame_rate, size_t most_bytes, FILE *stream) {
    const size_t count = renderer->request->frames->entries.count;
    wm_gif *gif = NULL;
    wm_status status = wm_gif_open(stream, renderer->viewport.width, renderer->viewport.height, &gif);
    for (size_t frame = 0; status == WM_OK && frame < count; frame++) {
        const bool is_last = frame + 1 == count;
        if (most_bytes > 0 && !is_last && (size_t)ftello(stream) > most_bytes / count * (frame + 1))
            continue;
        wm_canvas *canvas;
        status = wm_renderer_draw(renderer, frame, &canvas);
        if (status == WM_OK)
            status = wm_gif_add(gif, canvas, 1 / frame_rate + (is_last ? 1 : 0));
    }
    return wm_gif_close(gif, status);
}
