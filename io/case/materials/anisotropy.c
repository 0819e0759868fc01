// Materials that differ along x, y and z.
#include "io/case/materials/optics.h"

#include "engine/util/words.h"

static bool is_per_axis(const wm_node *node) {
    static const char *const keys[] = {"index",        "permittivity", "permeability", "conductivity",
                                       "loss_tangent", "index_table",  "sellmeier"};
    for (size_t key = 0; node->kind == WM_NODE_LIST && key < WM_COUNT(keys); key++)
        if (wm_same_word(node->key, keys[key]))
            return true;
    return false;
}

static wm_status read_isotropic(wm_reader *reader, const wm_node *material, const wm_optics **result) {
    WM_TRY(wm_read_optics(reader, material, result));
    return *result ? wm_read_loss_tangent(reader, material, result) : WM_OK;
}

// Reads the material as if each list held only its value for one axis.
static wm_status read_axis(wm_reader *reader, const wm_node *material, int axis, wm_optics *optics) {
    wm_node view = *material;
    WM_TAKE(reader->arena, view.children, material->count);
    for (size_t index = 0; index < material->count; index++) {
        const wm_node *child = &material->children[index];
        if (is_per_axis(child) && child->count != 3)
            return wm_refuse_at(child->where, "'%s' must be one value, or three as [x, y, z], also in 2-D",
                                child->key);
        view.children[index] = is_per_axis(child) ? child->children[axis] : *child;
    }
    const wm_optics *read = NULL;
    WM_TRY(read_isotropic(reader, &view, &read));
    *optics = read ? *read : wm_vacuum_optics;
    return WM_OK;
}

wm_status wm_read_optics_along_axes(wm_reader *reader, const wm_node *material, const wm_optics **result) {
    const wm_node *listed = NULL;
    for (size_t index = 0; material->kind == WM_NODE_MAP && index < material->count; index++)
        listed = is_per_axis(&material->children[index]) ? &material->children[index] : listed;
    if (!listed)
        return read_isotropic(reader, material, result);
    wm_optics *optics = NULL;
    WM_TAKE(reader->arena, optics, 4);
    for (int axis = 0; axis < 3; axis++)
        WM_TRY(read_axis(reader, material, axis, &optics[1 + axis]));
    if (optics[1].nonlinear)
        return wm_refuse_at(listed->where, "a material with '%s' must be the same along all axes",
                            optics[1].nonlinear);
    // Where one number must stand for the material, it is that of the densest axis.
    *optics = wm_vacuum_optics;
    optics->name = optics[1].name;
    optics->permittivity = fmax(optics[1].permittivity, fmax(optics[2].permittivity, optics[3].permittivity));
    optics->permeability = fmax(optics[1].permeability, fmax(optics[2].permeability, optics[3].permeability));
    optics->axes = optics + 1;
    *result = optics;
    return WM_OK;
}
