// Mirror planes, and the Bloch phase of periodic sides.
#include "io/case/fdtd/fdtd.h"

static const wm_key mirror_keys[] = {{"x", "pec or pmc, for the plane across x; none", WM_OPTIONAL},
                                     {"y", "pec or pmc, for the plane across y; none", WM_OPTIONAL},
                                     {"z", "pec or pmc, for the plane across z; none", WM_OPTIONAL},
                                     {0}};

// The first two are in the order of wm_fdtd_side.
static const wm_key mirror_kinds[] = {{"pec", "E along the plane is odd, and 0 in it", WM_OPTIONAL},
                                      {"pmc", "H along the plane is odd, and 0 in it", WM_OPTIONAL},
                                      {"none", "no symmetry", WM_OPTIONAL},
                                      {0}};

static const wm_key bloch_kinds[] = {
    {"wavevector", "one number for each axis, in rad/m", WM_OPTIONAL},
    {"path", "corners in the Brillouin zone, in turns for each period", WM_OPTIONAL},
    {0}};

static const wm_key path_keys[] = {
    {"at", "the place on 'path': 0 at its first corner, 1 at its second", WM_OPTIONAL}, {0}};

static wm_status read_mirror(const wm_reader *reader, const wm_node *node, int axis, wm_fdtd_case *fdtd) {
    if (axis >= reader->description->dimensions)
        return wm_refuse_at(node->key_where, "a 2-D case has no 'z'");
    int row = 0;
    WM_TRY(wm_read_word(node, mirror_kinds, &row));
    if (row == 2)
        return WM_OK;
    fdtd->mirrors[axis] = (wm_fdtd_mirror){true, row == 0 ? WM_FDTD_PEC : WM_FDTD_PMC, node->where};
    if (fdtd->sides[axis][0] != fdtd->sides[axis][1])
        return wm_refuse_at(node->where,
                            "the mirror across %c needs the same kind of side at both ends of %c",
                            "xyz"[axis], "xyz"[axis]);
    if (fdtd->bloch.wavevector[axis] != 0)
        return wm_refuse_at(node->where, "a Bloch wave along %c is not symmetric about a mirror across %c",
                            "xyz"[axis], "xyz"[axis]);
    return WM_OK;
}

static wm_status read_path(wm_reader *reader, const wm_node *path, const wm_node *at, double wavevector[3]) {
    const wm_case *description = reader->description;
    if (path->kind != WM_NODE_LIST || path->count < 2 || !at)
        return wm_refuse_at(path->where,
                            "'path' needs two or more corners, as in [[0, 0], [0.5, 0]], and 'at' "
                            "for the place on it");
    double place = 0;
    WM_TRY(wm_read_number(reader, at, WM_PURE_NUMBER, WM_FROM_TO(0, (double)path->count - 1), &place));
    for (size_t index = 0; index < path->count; index++) {
        double corner[3] = {0};
        WM_TRY(wm_read_vector(reader, &path->children[index], WM_PURE_NUMBER, corner));
        const double share = fmax(1 - fabs(place - (double)index), 0);
        for (int axis = 0; axis < description->dimensions && axis < 3; axis++)
            wavevector[axis] += share * corner[axis] * 2 * WM_PI /
                                (description->domain_max[axis] - description->domain_min[axis]);
    }
    return WM_OK;
}

static wm_status read_bloch(wm_reader *reader, const wm_node *node, wm_fdtd_case *fdtd) {
    wm_fdtd_bloch *bloch = &fdtd->bloch;
    *bloch = (wm_fdtd_bloch){.given = true, .where = node->key_where};
    int by_path = 0;
    const wm_node *value = node;
    WM_TRY(wm_read_keys(node, bloch_kinds, path_keys));
    WM_TRY(wm_read_one_of(node, bloch_kinds, &by_path, &value));
    const wm_node *at = wm_node_find(node, "at");
    if (at && !by_path)
        return wm_refuse_at(at->key_where, "'at' goes with 'path', not with 'wavevector'");
    WM_TRY(by_path ? read_path(reader, value, at, bloch->wavevector)
                   : wm_read_vector(reader, value, (wm_dimension){.metre = -1}, bloch->wavevector));
    for (int axis = 0; axis < 3; axis++)
        if (bloch->wavevector[axis] != 0 && fdtd->sides[axis][0] != WM_FDTD_PERIODIC)
            return wm_refuse_at(value->where,
                                "the wavevector has a part along %c, so 'boundaries' must be periodic there",
                                "xyz"[axis]);
    return WM_OK;
}

wm_status wm_read_fdtd_symmetries(wm_reader *reader, const wm_node *section, wm_fdtd_case *fdtd) {
    const wm_node *bloch = wm_node_find(section, "bloch"), *mirrors = wm_node_find(section, "mirrors");
    WM_TRY(bloch ? read_bloch(reader, bloch, fdtd) : WM_OK);
    if (!mirrors || wm_node_is(mirrors, "none"))
        return WM_OK;
    WM_TRY(wm_read_keys(mirrors, mirror_keys, NULL));
    for (int axis = 0; axis < 3; axis++) {
        const wm_node *node = wm_node_find(mirrors, mirror_keys[axis].name);
        WM_TRY(node ? read_mirror(reader, node, axis, fdtd) : WM_OK);
    }
    return WM_OK;
}
