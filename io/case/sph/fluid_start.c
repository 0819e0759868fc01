#include "io/case/sph/fluid_start.h"

#include "engine/sph/setup/flood_fill.h"
#include "engine/util/number_text.h"
#include "io/case/geometry/shape.h"
#include "io/case/sph/particles.h"

wm_status wm_read_fluid_start(wm_reader *reader, const wm_node *fluid, wm_shape *shape) {
    const wm_node *pour = wm_node_find(fluid, "pour"), *file = wm_node_find(fluid, "particles");
    if (pour && file)
        return wm_refuse_at(file->key_where, "give 'pour' or 'particles', not both");
    if (file && reader->description->sph->scheme == WM_SCHEME_GAS)
        return wm_refuse_at(file->key_where,
                            "a gas cannot start from 'particles'; give it a shape, a density and a pressure");
    bool has_shape = !pour && !file;
    for (const wm_key *key = wm_shape_keys(); key->name; key++)
        has_shape |= wm_node_find(fluid, key->name) != NULL;
    *shape = wm_unbounded_shape(reader);
    WM_TRY(has_shape ? wm_read_shape(reader, fluid, shape) : WM_OK);
    return file ? wm_read_particle_file(reader, file, &(wm_input_file){0}) : WM_OK;
}

// The depth is counted from the level, also beneath a body, where a column has no surface of its own.
static wm_status set_pressure(wm_reader *reader, const wm_sph_flood_request *pour, wm_sph_fluid *fluid) {
    const wm_sph_case *sph = reader->description->sph;
    for (size_t index = 0; index < sph->fluid_count; index++)
        if (sph->fluids[index].material->density.value != fluid->material->density.value)
            return WM_OK;
    const int axis = wm_sph_level_axis(reader->description, pour->seed);
    const double weight =
        fluid->material->density.value * wm_expression_value(sph->gravity[axis], pour->seed, 0);
    const char *text =
        wm_arena_print(reader->arena, "(%s) * (%c - (%s))", wm_number_format(weight).characters, "xyz"[axis],
                       wm_number_format(pour->surface).characters);
    wm_term term = {0};
    WM_TRY_MEMORY(text);
    WM_TRY(wm_expression_parse(&reader->scope, text, &term));
    fluid->pressure = term.expression;
    return WM_OK;
}

static wm_status read_pour(wm_reader *reader, const wm_node *node, int64_t *work, wm_sph_fluid *fluid) {
    static const wm_key keys[] = {{"from", "a point in the fluid", WM_REQUIRED},
                                  {"level", "the coordinate of its surface, along gravity", WM_REQUIRED},
                                  {0}};
    wm_sph_flood_request pour = {.name = fluid->name, .where = node->key_where, .work = *work};
    WM_TRY(wm_read_keys(node, keys, NULL));
    WM_TRY(wm_read_point(reader, wm_node_find(node, "from"), pour.seed));
    WM_TRY(wm_read_coordinate(reader, wm_node_find(node, "level"),
                              wm_sph_level_axis(reader->description, pour.seed), &pour.level));
    WM_TRY(wm_sph_flood_fill(reader->description, &pour, reader->arena, &fluid->shape));
    fluid->pool = pour.pool;
    *work = pour.work;
    const bool is_plane = reader->description->dimensions == 2;
    WM_TRY(wm_add_note(reader, wm_arena_print(reader->arena, "%s, poured: %.6g m^%d\n", fluid->name,
                                              pour.volume, is_plane ? 2 : 3)));
    return fluid->pressure ? WM_OK : wm_error_place(set_pressure(reader, &pour, fluid), pour.where);
}

wm_status wm_read_particles_and_pours(wm_reader *reader, const wm_node *section) {
    // The reader made them.
    wm_sph_fluid *fluids = (wm_sph_fluid *)reader->description->sph->fluids;
    const wm_node *entries = NULL;
    size_t count = 0;
    int64_t work = reader->description->is_version_1 ? INT64_MAX : WM_MOST_FLOOD_WORK;
    WM_TRY(wm_read_named(reader, wm_node_find(section, "fluids"), &entries, &count));
    for (size_t index = 0; index < count; index++) {
        const wm_node *node = wm_node_find(&entries[index], "particles");
        WM_TRY(node ? wm_read_particles(reader, &entries[index], node, &fluids[index]) : WM_OK);
    }
    for (size_t index = 0; index < count; index++) {
        const wm_node *node = wm_node_find(&entries[index], "pour");
        WM_TRY(node ? read_pour(reader, node, &work, &fluids[index]) : WM_OK);
    }
    return WM_OK;
}
