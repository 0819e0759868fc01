#include "io/render/poses.h"

#include "engine/case/sph.h"
#include "engine/geometry/space/vector.h"
#include "io/snapshots/snapshot_file.h"

#include <string.h>

enum { PLACE, START, ROTATION, BODY, COLUMN_COUNT };

static wm_status read_column(const wm_snapshot_file *snapshot, const char *name, int components,
                             wm_arena *arena, double **values) {
    for (int index = -1; index < snapshot->field_count; index++) {
        wm_stored_field field = index < 0 ? snapshot->positions : snapshot->fields[index];
        if (snapshot->is_image || strcmp(field.name, name) != 0 || field.components != components)
            continue;
        field.is_single = false;
        WM_TAKE(arena, *values, snapshot->size[0] * components);
        return wm_snapshot_file_read(
            snapshot, &field, &(wm_slab){.count = {snapshot->size[0], 1, 1}, .stride = {1, 1, 1}}, *values);
    }
    return wm_refuse("%s is damaged: it has no '%s'", snapshot->input.path.text, name);
}

static wm_placement placement_of(double *const columns[COLUMN_COUNT], size_t row) {
    const double *rotation = columns[ROTATION] + 3 * row, *start = columns[START] + 3 * row;
    const double angle = sqrt(wm_dot(rotation, rotation));
    wm_placement placement = WM_IN_PLACE;
    if (angle > 0)
        wm_placement_turn(&placement,
                          (double[]){rotation[0] / angle, rotation[1] / angle, rotation[2] / angle}, angle,
                          start);
    for (int axis = 0; axis < 3; axis++)
        placement.shift[axis] += columns[PLACE][3 * row + axis] - start[axis];
    return placement;
}

// Along a periodic axis the body is brought back into the domain, and shows at both sides as it crosses one.
// The first of these images takes the place of the part.
static wm_status add_images(const wm_case *description, size_t part, const wm_placement *placement,
                            const double place[3], wm_poses *poses) {
    const wm_scene_part original = poses->posed.parts.items[part];
    const wm_bounds domain = wm_bounds_of(description->domain_min, description->domain_max);
    for (int image = 0; image < 27; image++) {
        wm_placement shifted = *placement;
        bool exists = true;
        for (int axis = 0, digits = image; axis < 3; axis++, digits /= 3) {
            const bool wraps =
                axis < description->dimensions && description->sph->sides[axis][0].kind == WM_SIDE_PERIODIC;
            const double period = domain.max[axis] - domain.min[axis];
            const int periods = (digits + 1) % 3 - 1;
            exists &= wraps || periods == 0;
            shifted.shift[axis] +=
                wraps ? period * (periods - floor((place[axis] - domain.min[axis]) / period)) : 0;
        }
        if (!exists)
            continue;
        wm_shape *shape = NULL;
        WM_TAKE(&poses->arena, shape, 1);
        *shape = wm_shape_placed(original.shape, &shifted);
        wm_scene_part copy = original;
        copy.shape = shape;
        const wm_bounds bounds = wm_bounds_of(shape->min, shape->max);
        if (image == 0)
            poses->posed.parts.items[part] = copy;
        else if (wm_bounds_meet(&bounds, &domain))
            WM_APPEND(&poses->posed.parts, copy);
    }
    return WM_OK;
}

// From the file of the lines' nodes, and the ends that the bodies have carried along.
static wm_status read_lines(const char *path, const wm_sph_case *sph, const wm_placement *placements,
                            wm_poses *poses) {
    WM_SCOPED(wm_snapshot_file_close) wm_snapshot_file snapshot = {0};
    double *nodes;
    WM_TRY(wm_snapshot_file_open(path, &snapshot));
    WM_TRY(read_column(&snapshot, "Points", 3, &poses->arena, &nodes));
    size_t first = 0;
    for (const wm_link *link = sph->links; link < sph->links + sph->link_count; link++) {
        if (!link->cable)
            continue;
        const size_t count = link->cable->node_count;
        if (first + count > snapshot.size[0])
            return wm_refuse("%s has fewer nodes than the case", path);
        double(*points)[3];
        WM_TAKE(&poses->arena, points, count + 2);
        memcpy(points + 1, nodes + 3 * first, count * sizeof *points);
        for (int end = 0; end < 2; end++)
            wm_placement_apply(&placements[WM_MIN(link->bodies[end], sph->body_count)], link->points[end],
                               points[end * (count + 1)]);
        WM_APPEND(
            &poses->lines.marks,
            (wm_scene_mark){.is_rigging = true, .path = (const double(*)[3])points, .path_count = count + 2});
        first += count;
    }
    return WM_OK;
}

wm_status wm_poses_read(const char *snapshot_path, const wm_case *description, const wm_scene *scene,
                        wm_poses *poses) {
    const char *number = strrchr(wm_path_name(snapshot_path), '_');
    wm_poses_free(poses);
    if (!number || scene->parts.count == 0 || !description->sph)
        return WM_OK;
    const wm_path path = wm_path_print("%s/bodies%s", wm_path_parent(snapshot_path).text, number);
    if (!wm_path_exists(path.text))
        return WM_OK;
    WM_SCOPED(wm_snapshot_file_close) wm_snapshot_file snapshot = {0};
    WM_TRY(wm_snapshot_file_open(path.text, &snapshot));
    static const char *const names[COLUMN_COUNT] = {"Points", "start", "rotation", "id"};
    double *columns[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++)
        WM_TRY(
            read_column(&snapshot, names[column], column == BODY ? 1 : 3, &poses->arena, &columns[column]));
    for (size_t part = 0; part < scene->parts.count; part++)
        WM_APPEND(&poses->posed.parts, scene->parts.items[part]);
    wm_placement *placements; // of the bodies, and then of the ground
    WM_TAKE(&poses->arena, placements, description->sph->body_count + 1);
    for (size_t body = 0; body <= description->sph->body_count; body++)
        placements[body] = WM_IN_PLACE;
    for (size_t row = 0; row < snapshot.size[0]; row++) {
        const double body = columns[BODY][row];
        if (!(body >= 0 && body < (double)description->sph->body_count))
            return wm_refuse("%s has a body that the case has not", path.text);
        const wm_placement placement = placements[(size_t)body] = placement_of(columns, row);
        WM_TRY(add_images(description, scene->first_body + (size_t)body, &placement, columns[PLACE] + 3 * row,
                          poses));
    }
    for (size_t part = 0; part < poses->posed.parts.count; part++) {
        const bool rests = part < scene->parts.count &&
                           poses->posed.parts.items[part].shape == scene->parts.items[part].shape;
        WM_APPEND(rests ? &poses->resting.parts : &poses->moving.parts, poses->posed.parts.items[part]);
    }
    poses->has_moving = poses->moving.parts.count > 0;
    const wm_path lines = wm_path_print("%s/lines%s", wm_path_parent(snapshot_path).text, number);
    return wm_path_exists(lines.text) ? read_lines(lines.text, description->sph, placements, poses) : WM_OK;
}

void wm_poses_free(wm_poses *poses) {
    wm_scene_free(&poses->resting);
    wm_scene_free(&poses->moving);
    wm_scene_free(&poses->posed);
    wm_scene_free(&poses->lines);
    wm_arena_free(&poses->arena);
    *poses = (wm_poses){0};
}
