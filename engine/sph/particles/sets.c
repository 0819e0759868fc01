#include "engine/sph/particles/state.h"

#include <string.h>

wm_status wm_sph_add_set(wm_sph *sph, wm_sph_set set) {
    static const char *const suffixes[] = {"halo_fields", "local_fields", "starts", "places"};
    if (sph->set_count == WM_MAX_SETS)
        return wm_fail("there may be at most %d sets of particles", WM_MAX_SETS);
    const int index = sph->set_count++;
    set.spacing = set.spacing > 0 ? set.spacing : sph->description->sph->spacing.value;
    set.moves |= set.substeps > 0;
    set.table = &sph->tables[index];
    set.table->name = set.name;
    for (size_t kind = 0; kind < WM_COUNT(suffixes); kind++)
        WM_TRY_MEMORY(set.arguments[kind] = wm_arena_print(&sph->arena, "%s_%s", set.name, suffixes[kind]));
    sph->sets[index] = set;
    sph->variable_h |= set.variable_h;
    WM_TRY(wm_property_add(set.table, (wm_property){"id", WM_U64, 1, "1", WM_PROPERTY_STATE}));
    WM_TRY(
        wm_sph_add_property(sph, index, "position", "fixed point", WM_SPH_COORDINATES | WM_SPH_HALO_STATE));
    return wm_sph_add_property(sph, index, "anchor", "fixed point",
                               WM_SPH_COORDINATES | WM_SPH_INTERNAL_STATE);
}

wm_status wm_sph_add_property(wm_sph *sph, int set, const char *name, const char *unit, unsigned flags) {
    const wm_type real = sph->description->precision, coordinate = real == WM_F64 ? WM_U64 : WM_U32;
    const wm_type type = flags & WM_SPH_COORDINATES ? coordinate : flags & WM_SPH_WHOLE ? WM_U32 : real;
    const int axes = sph->description->dimensions;
    const int components = flags & WM_SPH_SCREENS                         ? (axes + 1) * (axes + 2)
                           : flags & WM_SPH_MATRIX                        ? axes * axes
                           : flags & WM_SPH_SYMMETRIC                     ? axes * (axes + 1) / 2
                           : flags & (WM_SPH_VECTOR | WM_SPH_COORDINATES) ? axes
                                                                          : 1;
    return wm_property_add(&sph->tables[set], (wm_property){name, type, components, unit, flags});
}

int wm_sph_find_property(const wm_sph_set *set, const char *name) {
    for (int index = 0; index < set->table->count; index++) {
        const wm_property *property = &set->table->properties[index];
        if (property->name[0] == name[0] && strcmp(property->name, name) == 0)
            return property->flags & WM_SPH_DECLARED ? -1 : index;
    }
    return -1;
}

void wm_sph_swap_properties(wm_sph_set *set, const char *one, const char *other) {
    wm_property *first = &set->table->properties[wm_sph_find_property(set, one)],
                *second = &set->table->properties[wm_sph_find_property(set, other)];
    const wm_property kept = *first;
    *first = *second;
    *second = kept;
}

static wm_status insert(const wm_sph *sph, const wm_calc *calc, wm_calc *list, int *count, int place) {
    if (*count == WM_MAX_CALCS)
        return wm_refuse("a case may have at most %d calcs, the built-in ones included", WM_MAX_CALCS);
    wm_calc *added = &list[place];
    memmove(added + 1, added, (size_t)((*count)++ - place) * sizeof *added);
    *added = *calc;
    WM_FOR_SETS (set, sph) {
        added->kind = calc->neighbour_reads[set] ? WM_PAIRWISE : added->kind;
        added->neighbour_reads[set] = sph->sets[set].is_empty ? NULL : calc->neighbour_reads[set];
    }
    return WM_OK;
}

wm_status wm_sph_insert_calc(wm_sph *sph, const wm_calc *calc, int place) {
    return insert(sph, calc, sph->calcs, &sph->calc_count, place);
}

wm_status wm_sph_add_on_demand_calc(wm_sph *sph, const wm_calc *calc) {
    return insert(sph, calc, sph->on_demand_calcs, &sph->on_demand_count, sph->on_demand_count);
}

wm_status wm_sph_add_calc(wm_sph *sph, const wm_calc *calc) {
    return wm_sph_insert_calc(sph, calc, sph->calc_count);
}

// As OpenCL C lays out structs with these members in this order.
static void lay_out(wm_sph_set *set) {
    for (int index = 0; index < set->table->count; index++) {
        const wm_property *property = &set->table->properties[index];
        size_t *bytes = &set->bytes[wm_sph_row_kind(property)];
        set->offset[index] = wm_round_up(*bytes, wm_type_size(property->type));
        *bytes = set->offset[index] + wm_property_bytes(property);
        if (index == WM_SPH_POSITION || wm_property_in(set->rated, index))
            set->rate_bytes += wm_property_bytes(property);
    }
    for (int kind = 0; kind < WM_ROW_KINDS; kind++)
        set->bytes[kind] = wm_round_up(set->bytes[kind], wm_sph_row_alignment(kind));
    // Neighbours' fields would all fall into the same banks of a GPU's cache, and load at half the speed.
    set->is_padded = set->bytes[WM_HALO_FIELDS] % 64 == 0;
    set->bytes[WM_HALO_FIELDS] += set->is_padded ? sizeof(uint32_t[4]) : 0;
}

static wm_status note_passes(wm_sph *sph, const wm_schedule *schedule) {
    for (const wm_pass *pass = schedule->passes; pass < schedule->passes + schedule->pass_count; pass++) {
        wm_sph_set *set = &sph->sets[pass->set];
        WM_FOR_SETS (source, sph)
            set->sources |= (unsigned)(pass->neighbour_reads[source] != 0) << source;
        if (!pass->advances)
            continue;
        const int velocity = wm_sph_find_property(set, "velocity");
        if (velocity < 0 || set->substeps == 0)
            return wm_fail("a calc integrates '%s', which has no velocity or no sub-steps", set->name);
        set->rated |= (pass->integrated | wm_property_bit(velocity)) & ~wm_property_bit(WM_SPH_POSITION);
    }
    return WM_OK;
}

// What `advance` in kernels/sph/step/advance.cl keeps from step to step.
static wm_status add_integrator_state(wm_sph *sph, int index) {
    wm_sph_set *set = &sph->sets[index];
    const unsigned flags = WM_SPH_INTERNAL_STATE | WM_SPH_SINCE_3;
    if (set->substeps > 0 && wm_scheme_is_staggered(sph->context.scheme))
        WM_TRY(wm_sph_add_property(sph, index, "last_acceleration", "m/s^2", flags | WM_SPH_VECTOR));
    set->compensated = set->rated & wm_property_select(set->table, WM_SPH_DECLARED);
    int count = 0;
    for (int property = 0; property < set->table->count; property++)
        count += wm_property_in(set->compensated, property) ? set->table->properties[property].components : 0;
    return count == 0
               ? WM_OK
               : wm_property_add(set->table, (wm_property){"rounding_carry", sph->description->precision,
                                                           count, "mixed", flags});
}

static wm_status build_schedule(wm_sph *sph, int group, wm_schedule *schedule) {
    wm_calc *calcs;
    int count = 0;
    WM_TAKE(&sph->arena, calcs, sph->calc_count);
    for (const wm_calc *calc = sph->calcs; calc < sph->calcs + sph->calc_count; calc++)
        if (group == 0 || calc->group == 0 || calc->group == group) {
            calcs[count] = *calc;
            calcs[count++].group = 0;
        }
    WM_TRY(wm_schedule_build(sph->tables, sph->set_count, calcs, count, schedule));
    return note_passes(sph, schedule);
}

static wm_status declare_feature(wm_sph *sph, const wm_sph_feature *feature) {
    WM_TRY(feature->declare ? feature->declare(sph) : WM_OK);
    for (const wm_sph_property *property = feature->properties; property && property->name; property++)
        WM_TRY(wm_sph_add_property(sph, feature->set, property->name, property->unit, property->flags));
    for (const wm_calc *calc = feature->calcs; calc && calc->name; calc++)
        WM_TRY(wm_sph_add_calc(sph, calc));
    return WM_OK;
}

wm_status wm_sph_declare(wm_sph *sph) {
    wm_sph_features *features = &sph->features;
    const int offered = features->count;
    features->count = 0;
    for (int index = 0; index < offered; index++) {
        const wm_sph_feature *feature = features->items[index];
        if (feature->is_used && !feature->is_used(sph->description->sph))
            continue;
        WM_TRY_MEMORY(sph->states[features->count] = wm_arena_take(&sph->arena, 1, feature->state_size));
        features->items[features->count++] = feature;
    }
    for (int index = 0; index < features->count; index++)
        WM_TRY(declare_feature(sph, features->items[index]));
    const wm_scheme *scheme = sph->context.scheme;
    sph->schedule_count = wm_scheme_is_staggered(scheme) ? scheme->stage_count : 1;
    for (int index = 0; index < sph->schedule_count; index++)
        WM_TRY(build_schedule(sph, scheme->stages[index].group, &sph->schedules[index]));
    WM_TRY(wm_schedule_build(sph->tables, sph->set_count, sph->on_demand_calcs, sph->on_demand_count,
                             &sph->on_demand));
    WM_TRY(note_passes(sph, &sph->on_demand));
    sph->holds = !wm_scheme_is_staggered(scheme);
    WM_FOR_SETS (set, sph) {
        sph->holds |= sph->sets[set].substeps > 1;
        WM_TRY(add_integrator_state(sph, set));
        lay_out(&sph->sets[set]);
    }
    return WM_OK;
}

int wm_sph_place_of(const wm_sph *sph, const wm_sph_feature *feature) {
    int index = 0;
    while (index < sph->features.count && sph->features.items[index] != feature)
        index++;
    return index;
}

void *wm_sph_state(const wm_sph *sph, const wm_sph_feature *feature) {
    return sph->states[wm_sph_place_of(sph, feature)];
}
