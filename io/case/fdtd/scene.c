// What fills the grid: the background, the bodies, the circuit and the reference scene.
#include "engine/util/scoped.h"
#include "io/case/fdtd/fdtd.h"
#include "io/case/geometry/shape.h"
#include "io/case/materials/materials.h"
#include "io/case/yaml/copies.h"

const wm_key wm_fdtd_scene_keys[] = {
    {"background", "the material around the bodies; vacuum", WM_OPTIONAL},
    {"bodies", "named regions of material", WM_OPTIONAL},
    {"sheets", "named conductors without thickness", WM_OPTIONAL},
    {"wires", "named conductors thinner than a cell", WM_OPTIONAL},
    {"elements", "named resistors, inductors and capacitors", WM_OPTIONAL},
    {"ports", "named pairs of terminals, for sources and probes", WM_OPTIONAL},
    {"reference", "{bodies, incident}: the scene that gives the incident power", WM_OPTIONAL},
    {0}};

static const wm_key body_keys[] = {
    {"material", "the name of a material", WM_OPTIONAL},
    {"design", "in place of 'material', pixels that mix two: {materials, spacing, minimum_feature, file}",
     WM_OPTIONAL},
    WM_REPEAT_KEY,
    {0}};

static const wm_key reference_keys[] = {
    {"background", "the material around the bodies; that of the scene", WM_OPTIONAL},
    {"bodies", "the bodies without the scatterer; none", WM_OPTIONAL},
    {"sheets", "the sheets without the scatterer; none", WM_OPTIONAL},
    {"wires", "the wires without the scatterer; none", WM_OPTIONAL},
    {"elements", "the elements without the scatterer; none", WM_OPTIONAL},
    {"incident", "the plane that the incident power crosses", WM_REQUIRED},
    {0}};

wm_status wm_read_optics_of(wm_reader *reader, const wm_node *name, const wm_optics **optics) {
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
    WM_TRY(wm_read_keys(node, body_keys, wm_shape_keys()));
    if (!wm_node_find(node, "material") == !wm_node_find(node, "design"))
        return wm_refuse_at(node->key_where, "'%s' needs the key 'material', or else 'design'", node->key);
    WM_TRY(wm_read_optics_of(reader, wm_node_find(node, "material"), &body->optics));
    return wm_read_shape(reader, node, &body->shape);
}

typedef WM_LIST(wm_fdtd_body) body_list;

// A design gives two, so that all that looks at the bodies' materials finds both.
static wm_status add_design(wm_reader *reader, const wm_node *node, body_list *bodies, wm_fdtd_scene *scene) {
    wm_fdtd_body body;
    WM_TRY(read_body(reader, node, &body));
    if (scene->design || scene != &reader->description->fdtd->scene)
        return wm_refuse_at(node->key_where, "a case can have one design, and none in its 'reference'");
    WM_TRY(wm_read_design(reader, node, &body.shape, &scene->design));
    for (int end = 0; end < 2; end++) {
        body.optics = scene->design->materials[end];
        scene->design_body = bodies->count;
        WM_APPEND(bodies, body);
    }
    return WM_OK;
}

// An array of voxels gives a body for each of its materials.
static wm_status add_bodies(wm_reader *reader, const wm_node *node, body_list *bodies, wm_fdtd_scene *scene) {
    if (wm_node_find(node, "design"))
        return add_design(reader, node, bodies, scene);
    if (!wm_node_find(wm_node_find(node, "voxels"), "materials")) {
        WM_APPEND(bodies, (wm_fdtd_body){0});
        return read_body(reader, node, &bodies->items[bodies->count - 1]);
    }
    const wm_fdtd_body *parts = NULL;
    size_t count = 0;
    WM_TRY(wm_read_voxel_bodies(reader, node, &parts, &count));
    for (size_t index = 0; index < count; index++)
        WM_APPEND(bodies, parts[index]);
    return WM_OK;
}

static wm_status read_scene(wm_reader *reader, const wm_node *section, wm_fdtd_scene *scene) {
    WM_TRY(wm_read_optics_of(reader, wm_node_find(section, "background"), &scene->background));
    const wm_node *entries = NULL;
    size_t count = 0;
    WM_TRY(wm_read_copies(reader, wm_node_find(section, "bodies"), &entries, &count));
    WM_SCOPED(wm_list_free) body_list bodies = {0};
    for (size_t index = 0; index < count; index++) {
        wm_copy_enter(reader, &entries[index]);
        WM_TRY(wm_copy_leave(reader, add_bodies(reader, &entries[index], &bodies, scene)));
    }
    WM_COPY(reader->arena, scene->bodies, bodies.items, bodies.count);
    scene->body_count = bodies.count;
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
    for (const wm_fdtd_source_case *source = fdtd->sources; source < fdtd->sources + fdtd->source_count;
         source++) {
        if (source->ports.count > 1 && fdtd->source_count > 1)
            return wm_refuse_at(
                source->where,
                "'%s' drives its ports in turn, so it must be the only source; to drive ports "
                "together, give each a source of its own",
                source->name);
        if (source->ports.count > 1)
            fdtd->scene.circuit.extra_excitations = (int)source->ports.count - 1;
    }
    if (fdtd->bloch.given && fdtd->scene.circuit.port_count > 0)
        return wm_refuse_at(fdtd->scene.circuit.ports->where,
                            "ports do not work between sides with a Bloch phase; use plain periodic sides");
    WM_TRY(wm_fit_materials(reader, fdtd));
    return wm_settle_loss_tangents(reader, fdtd);
}
