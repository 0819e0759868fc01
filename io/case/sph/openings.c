// The `openings` of an `sph` section.
#include "engine/geometry/chord.h"
#include "engine/geometry/space/vector.h"
#include "io/case/geometry/shape.h"
#include "io/case/sph/sph.h"

// The first five are in the order of wm_opening_kind.
static const wm_key opening_keys[] = {
    {"flow_rate", "the volume that enters in a second, of t or a table; negative where it leaves",
     WM_OPTIONAL},
    {"speed", "along the direction, of x, y, z and t or a table; negative where liquid leaves", WM_OPTIONAL},
    {"pressure", "of still liquid behind the opening, of x, y, z and t or a table", WM_OPTIONAL},
    {"static_pressure", "the mean pressure in the opening of a full duct, of x, y, z and t or a table",
     WM_OPTIONAL},
    {"level",
     "of still water behind the opening; or beside a flow rate or a speed, the height up to which that "
     "enters. Of x, y, z and t or a table",
     WM_OPTIONAL},
    {"direction", "a vector that points from the opening into the flow", WM_REQUIRED},
    {"point", "of the plane that cuts the opening from the shape; the shape's middle", WM_OPTIONAL},
    {"material", "of the liquid that enters; that of the first fluid", WM_OPTIONAL},
    {0}};

static wm_status read_given(wm_reader *reader, const wm_node *node, wm_opening *opening) {
    const wm_dimension flow = {.metre = (signed char)reader->description->dimensions, .second = -1};
    const wm_dimension dimensions[] = {flow, WM_VELOCITY, WM_PRESSURE, WM_PRESSURE, WM_LENGTH};
    const wm_node *first = NULL;
    for (int kind = 0; kind <= WM_OPENING_LEVEL; kind++) {
        const wm_node *given = wm_node_find(node, opening_keys[kind].name);
        if (!given)
            continue;
        if (first && (kind != WM_OPENING_LEVEL || opening->kind > WM_OPENING_SPEED))
            return wm_refuse_at(given->key_where, "an opening takes '%s' or '%s', not both", first->key,
                                given->key);
        wm_history *value = NULL;
        WM_TAKE(reader->arena, value, 1);
        WM_TRY(wm_read_history(reader, given, dimensions[kind],
                               kind == WM_OPENING_FLOW_RATE ? WM_USES_TIME : WM_USES_SPACE | WM_USES_TIME,
                               value));
        opening->level = kind == WM_OPENING_LEVEL ? value : NULL;
        opening->kind = first ? opening->kind : (wm_opening_kind)kind;
        opening->given = first ? opening->given : value;
        first = given;
    }
    return first ? WM_OK
                 : wm_refuse_at(node->key_where,
                                "'%s' needs a 'level', a 'pressure', a 'flow_rate' or a 'speed'", node->key);
}

// The middle of the bounds within the domain, moved along the normal to that of the shape there.
static wm_status find_middle(const wm_case *description, const wm_node *node, const wm_shape *shape,
                             const double normal[3], double middle[3]) {
    double reach = 0, ends[2][3];
    for (int axis = 0; axis < description->dimensions; axis++) {
        const bool is_bounded = isfinite(shape->max[axis] - shape->min[axis]);
        if (!is_bounded && normal[axis] != 0)
            return wm_refuse_at(
                node->key_where,
                "the shape of '%s' has no middle along its direction; give a 'point' of its plane",
                node->key);
        middle[axis] = is_bounded ? (shape->min[axis] + shape->max[axis]) / 2
                                  : (description->domain_min[axis] + description->domain_max[axis]) / 2;
        reach += is_bounded ? 0.51 * fabs(normal[axis]) * (shape->max[axis] - shape->min[axis]) : 0;
    }
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis] = middle[axis] - reach * normal[axis];
        ends[1][axis] = middle[axis] + reach * normal[axis];
    }
    const wm_chord chord =
        wm_shape_contains(shape, middle) ? (wm_chord){0, 0} : wm_shape_chord(shape, ends[0], ends[1]);
    if (chord.from < chord.to)
        memcpy(middle, wm_point_between(ends[0], ends[1], (chord.from + chord.to) / 2).at, sizeof ends[0]);
    return WM_OK;
}

static wm_status read_plane(wm_reader *reader, const wm_node *node, const wm_sph_case *sph,
                            wm_opening *opening) {
    const wm_case *description = reader->description;
    const wm_node *direction = wm_node_find(node, "direction"), *point = wm_node_find(node, "point");
    const double spacing = sph->spacing.value;
    double normal[3] = {0}, center[3] = {0};
    reader->sheet_thickness = WM_SPH_SHEET_THICKNESS * spacing;
    WM_TRY(wm_read_shape(reader, node, &opening->shape));
    reader->sheet_thickness = 0;
    WM_TRY(wm_read_vector(reader, direction, WM_PURE_NUMBER, normal));
    const double length = hypot(hypot(normal[0], normal[1]), normal[2]);
    if (!(length > 0 && isfinite(length)))
        return wm_refuse_at(direction->where, "'direction' points nowhere");
    for (int axis = 0; axis < 3; axis++)
        normal[axis] /= length;
    WM_TRY(point ? wm_read_point(reader, point, center)
                 : find_middle(description, node, &opening->shape, normal, center));
    const double layers =
        ceil(sph->smoothing_ratio.value * (sph->kernel == WM_QUINTIC_SPLINE ? 3 : 2) - 1e-6);
    opening->casing = (wm_casing){.frame = wm_casing_frame(description->dimensions, center, normal),
                                  .depth = (fmax(layers, 3) + 1.5) * spacing,
                                  .wall = layers * spacing};
    return WM_OK;
}

// Bodies that move may uncover it.
static wm_status cut_mouth(wm_reader *reader, const wm_sph_case *sph, wm_opening *opening) {
    const wm_bounds domain = wm_bounds_of(reader->description->domain_min, reader->description->domain_max),
                    own = wm_bounds_grown(wm_shape_bounds(&opening->shape), sph->spacing.value);
    WM_SCOPED(wm_list_free) WM_LIST(wm_shape) solids = {0};
    for (const wm_sph_body *body = sph->bodies; body < sph->bodies + sph->body_count; body++) {
        const wm_bounds bounds = wm_shape_bounds(&body->shape);
        if (!wm_body_moves(&body->motion) && wm_bounds_meet(&bounds, &own))
            WM_APPEND(&solids, body->shape);
    }
    WM_TRY(wm_error_place(wm_casing_cut(reader->arena, &opening->shape, &domain, solids.items, solids.count,
                                        sph->spacing.value / 2, &opening->casing),
                          opening->where));
    if (opening->casing.outline)
        return WM_OK;
    if (!wm_bounds_meet(&domain, &own))
        return wm_refuse_at(opening->where, "'%s' is closed, since it lies outside the domain",
                            opening->name);
    WM_TRY(wm_error_place(wm_casing_cut(reader->arena, &opening->shape, &domain, NULL, 0,
                                        sph->spacing.value / 2, &opening->casing),
                          opening->where));
    return wm_refuse_at(
        opening->where, "'%s' is closed, since %s", opening->name,
        opening->casing.outline
            ? "a body stands before it; its 'direction' must point into the flow"
            : "the plane across its 'direction' cuts nothing from its shape within the domain");
}

wm_status wm_read_sph_openings(wm_reader *reader, const wm_node *node, wm_sph_case *sph,
                               wm_sph_fluid *fluids) {
    const wm_node *entries = NULL;
    WM_TRY(wm_read_named(reader, node, &entries, &sph->opening_count));
    if (sph->opening_count > WM_MOST_OPENINGS)
        return wm_refuse_at(node->key_where, "a case may have %d openings", WM_MOST_OPENINGS);
    if (sph->opening_count > 0 && !wm_sph_is_corrected(sph))
        return wm_refuse_at(node->key_where,
                            "openings need the scheme 'weakly_compressible' with 'density: continuity'");
    WM_TAKE(reader->arena, sph->openings, sph->opening_count);
    for (size_t index = 0; index < sph->opening_count; index++) {
        const wm_node *entry = &entries[index], *material = wm_node_find(entry, "material");
        wm_opening *opening = &sph->openings[index];
        *opening = (wm_opening){.name = entry->key, .where = entry->key_where, .fluid = sph->fluid_count};
        WM_TRY(wm_read_keys(entry, opening_keys, wm_shape_keys()));
        WM_TRY(read_given(reader, entry, opening));
        WM_TRY(read_plane(reader, entry, sph, opening));
        if (!material && sph->fluid_count == 0)
            return wm_refuse_at(entry->key_where,
                                "'%s' needs the key 'material', since the case has no fluid", entry->key);
        fluids[opening->fluid] =
            (wm_sph_fluid){.name = entry->key,
                           .where = entry->key_where,
                           .material = fluids->material,
                           .is_inlet = true,
                           .is_of_opening = true,
                           .shape = wm_box_shape(reader->description->dimensions, (wm_bounds){.min = {0}})};
        WM_TRY(material ? wm_read_liquid(reader, material, &fluids[opening->fluid].material) : WM_OK);
        sph->fluid_count++;
    }
    return WM_OK;
}

wm_status wm_add_sph_casings(wm_reader *reader, wm_sph_case *sph, const wm_node **entries) {
    if (sph->opening_count == 0)
        return WM_OK;
    for (size_t index = 0; index < sph->opening_count; index++)
        WM_TRY(cut_mouth(reader, sph, &sph->openings[index]));
    wm_sph_body *bodies = NULL;
    wm_node *nodes = NULL;
    WM_TAKE(reader->arena, bodies, sph->body_count + sph->opening_count);
    WM_TAKE(reader->arena, nodes, sph->body_count + sph->opening_count);
    const wm_bounds domain = wm_bounds_of(reader->description->domain_min, reader->description->domain_max);
    bool no_slip = wm_sph_sides_of_kind(sph, WM_SIDE_NO_SLIP) != 0;
    for (size_t index = 0; index < sph->body_count; index++) {
        bodies[index] = sph->bodies[index];
        nodes[index] = (*entries)[index];
        no_slip |= bodies[index].no_slip;
        for (size_t each = 0; each < sph->opening_count && !wm_body_moves(&bodies[index].motion); each++)
            WM_TRY(wm_casing_pierce(reader->arena, &sph->openings[each].casing, sph->spacing.value / 2,
                                    &bodies[index].shape));
    }
    for (wm_opening *opening = sph->openings; opening < sph->openings + sph->opening_count; opening++) {
        for (size_t other = 0; other < sph->body_count; other++)
            if (strcmp(bodies[other].name, opening->name) == 0)
                return wm_refuse_at(opening->where, "'%s' is also the name of a body", opening->name);
        opening->body = sph->body_count++;
        nodes[opening->body] = (wm_node){.key = opening->name, .key_where = opening->where};
        bodies[opening->body] = (wm_sph_body){
            .name = opening->name, .where = opening->where, .no_slip = no_slip, .is_casing = true};
        WM_TRY(wm_casing_make(reader->arena, reader->description->dimensions, &domain, &opening->casing,
                              &bodies[opening->body].shape));
    }
    sph->bodies = bodies;
    *entries = nodes;
    return WM_OK;
}
