// A body's `motion`: each coordinate is an expression of time or a column of a CSV file.
#include "io/case/sph/bodies.h"
#include "io/case/sph/sph.h"

static const wm_key motion_keys[] = {
    {"displacement", "for each axis an expression of t or a table; 0", WM_OPTIONAL},
    {"rotation", "an angle, of t or a table; in 3-D without an axis, [roll, pitch, yaw]; 0", WM_OPTIONAL},
    {"axis", "in 3-D, the direction that the body turns about", WM_OPTIONAL},
    {"pivot", "the point that the body turns about; its centroid", WM_OPTIONAL},
    {0}};

static wm_status read_history(wm_reader *reader, const wm_node *node, wm_dimension dimension,
                              wm_history *history) {
    if (!node || wm_node_is(node, "0"))
        return WM_OK;
    return wm_read_history(reader, node, dimension, WM_USES_TIME, history);
}

static wm_status read_histories(wm_reader *reader, const wm_node *node, wm_dimension dimension,
                                wm_history histories[3]) {
    if (!node)
        return WM_OK;
    const size_t count = (size_t)reader->description->dimensions;
    if (node->kind != WM_NODE_LIST || node->count != count)
        return wm_refuse_at(node->where, "'%s' must be a list of %zu values in [ ], one for each axis%s",
                            node->key, count,
                            wm_dimension_equal(dimension, WM_ANGLE) ? ", or one angle with an 'axis'" : "");
    for (size_t axis = 0; axis < count; axis++)
        WM_TRY(read_history(reader, &node->children[axis], dimension, &histories[axis]));
    return WM_OK;
}

static wm_status read_rotation(wm_reader *reader, const wm_node *node, wm_prescribed_motion *motion) {
    const wm_node *rotation = wm_node_find(node, "rotation"), *axis = wm_node_find(node, "axis");
    const bool is_plane = reader->description->dimensions == 2;
    if (axis && is_plane)
        return wm_refuse_at(axis->key_where, "in 2-D a body turns about z, so it takes no 'axis'");
    if (axis && !rotation)
        return wm_refuse_at(axis->key_where, "'axis' needs a 'rotation'");
    if (!axis && !is_plane)
        return read_histories(reader, rotation, WM_ANGLE, motion->rotation);
    motion->has_axis = true;
    motion->axis[2] = 1;
    if (axis) {
        WM_TRY(wm_read_vector(reader, axis, WM_PURE_NUMBER, motion->axis));
        const double length = hypot(hypot(motion->axis[0], motion->axis[1]), motion->axis[2]);
        if (length == 0)
            return wm_refuse_at(axis->where, "'axis' cannot be 0");
        for (int index = 0; index < 3; index++)
            motion->axis[index] /= length;
    }
    return read_history(reader, rotation, WM_ANGLE, motion->rotation);
}

wm_status wm_read_prescribed_motion(wm_reader *reader, const wm_node *node,
                                    const wm_prescribed_motion **motion) {
    if (!node)
        return WM_OK;
    WM_TRY(wm_read_keys(node, motion_keys, NULL));
    const wm_node *displacement = wm_node_find(node, "displacement"), *pivot = wm_node_find(node, "pivot");
    if (!displacement && !wm_node_find(node, "rotation"))
        return wm_refuse_at(node->key_where, "'motion' needs a 'displacement' or a 'rotation'");
    wm_prescribed_motion *read = NULL;
    WM_TAKE(reader->arena, read, 1);
    *motion = read;
    read->has_pivot = pivot != NULL;
    WM_TRY(wm_read_vector(reader, pivot, WM_LENGTH, read->pivot));
    WM_TRY(read_histories(reader, displacement, WM_LENGTH, read->displacement));
    return read_rotation(reader, node, read);
}
