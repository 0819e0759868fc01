// What fills the grid: the background, the bodies, the circuit and the reference scene.
#include "io/case/read_fdtd_circuit.h"
#include "io/case/read_loss_tangent.h"

const wm_key wm_fdtd_scene_keys[] = {
    {"background", "the material around the bodies; vacuum", WM_OPTIONAL},
    {"bodies", "named regions of material", WM_OPTIONAL},
    {"sheets", "named conductors without thickness", WM_OPTIONAL},
    {"wires", "named conductors thinner than a cell", WM_OPTIONAL},
    {"elements", "named resistors, inductors and capacitors", WM_OPTIONAL},
    {"ports", "named pairs of terminals, for sources and probes", WM_OPTIONAL},
    {"reference", "{bodies, incident}: the scene that gives the incident power", WM_OPTIONAL},
    {0}};

static const wm_key body_keys[] = {{"material", "the name of a material", WM_REQUIRED}, {0}};

static const wm_key reference_keys[] = {
    {"background", "the material around the bodies; that of the scene", WM_OPTIONAL},
    {"bodies", "the bodies without the scatterer; none", WM_OPTIONAL},
    {"sheets", "the sheets without the scatterer; none", WM_OPTIONAL},
    {"wires", "the wires without the scatterer; none", WM_OPTIONAL},
    {"elements", "the elements without the scatterer; none", WM_OPTIONAL},
    {"incident", "the plane that the incident power crosses", WM_REQUIRED},
    {0}};

static wm_status read_optics_of(wm_reader *reader, const wm_node *name, const wm_optics **optics) {
    const wm_material *material = NULL;
    if (!name)
        return WM_OK;
    WM_TRY(wm_read_material(reader, name, &material));
    *optics = material->optics;
    if (!*optics)
        return wm_refuse_at(name->where, "the material '%s' has no 'permittivity' or other optical key",
                            material->name);
    return WM_OK;
}

static wm_status read_body(wm_reader *reader, const wm_node *node, wm_fdtd_body *body) {
    *body = (wm_fdtd_body){.name = node->key, .where = node->key_where};
    WM_TRY(wm_read_keys(node, body_keys, wm_shape_keys));
    WM_TRY(read_optics_of(reader, wm_node_find(node, "material"), &body->optics));
    return wm_read_shape(reader, node, &body->shape);
}

static wm_status read_scene(wm_reader *reader, const wm_node *section, wm_fdtd_scene *scene) {
    const wm_node *entries = NULL;
    wm_fdtd_body *bodies = NULL;
    WM_TRY(read_optics_of(reader, wm_node_find(section, "background"), &scene->background));
    WM_TRY(wm_read_named(reader, wm_node_find(section, "bodies"), &entries, &scene->body_count));
    WM_TAKE(reader->arena, bodies, scene->body_count);
    scene->bodies = bodies;
    for (size_t index = 0; index < scene->body_count; index++)
        WM_TRY(read_body(reader, &entries[index], &bodies[index]));
    return WM_OK;
}

static wm_status read_reference(wm_reader *reader, const wm_node *node, wm_fdtd_case *fdtd) {
    fdtd->has_reference = true;
    WM_TRY(wm_read_keys(node, reference_keys, NULL));
    WM_TRY(wm_read_region(reader, wm_node_find(node, "incident"), NULL, &fdtd->incident));
    if (wm_region_flatness(reader, &fdtd->incident) > 1)
        return wm_refuse_at(fdtd->incident.where,
                            "'incident' must be a plane, as in {x: 0}, or a box around the source");
    fdtd->reference.background = fdtd->scene.background;
    WM_TRY(read_scene(reader, node, &fdtd->reference));
    return wm_read_fdtd_circuit(reader, node, &fdtd->scene.circuit, &fdtd->reference.circuit);
}

wm_status wm_read_fdtd_scenes(wm_reader *reader, const wm_node *section, wm_fdtd_case *fdtd) {
    WM_TRY(read_scene(reader, section, &fdtd->scene));
    WM_TRY(wm_read_fdtd_circuit(reader, section, NULL, &fdtd->scene.circuit));
    const wm_node *reference = wm_node_find(section, "reference");
    return reference ? read_reference(reader, reference, fdtd) : WM_OK;
}

wm_status wm_read_fdtd_scenes_finish(wm_reader *reader, wm_fdtd_case *fdtd) {
    return wm_settle_loss_tangents(reader, fdtd);
}
