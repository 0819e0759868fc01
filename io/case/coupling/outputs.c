#include "engine/util/words.h"
#include "io/case/compare/compare.h"
#include "io/case/coupling/coupling.h"
#include "io/case/fdtd/fdtd.h"

static const wm_key heating_keys[] = {
    {"heating", "all: the power and the energy that the liquid absorbs", WM_OPTIONAL}, WM_COMPARE_KEY, {0}};

static const wm_key echo_keys[] = {
    {"echo", "the position of a receiver: the level that the surface's echo gives", WM_OPTIONAL},
    {"blanking", "echoes from nearer than this are ignored; what the direct pulse covers", WM_OPTIONAL},
    {0}};

static const wm_key receiver_keys[] = {
    {"field", "the component that is received", WM_REQUIRED}, WM_COMPARE_KEY, {0}};

static bool names_component(const char *name) {
    bool found = wm_same_word(name, "E") || wm_same_word(name, "H");
    for (int component = 0; component < WM_COMPONENTS; component++)
        found |= wm_same_word(name, wm_component_name(component));
    return found;
}

// Both models have `point` and `energy`. The field tells a point's model, and the energy of `all` is the
// liquid's.
static bool is_of_fields(const wm_node *probe) {
    const wm_node *field = wm_node_find(probe, "field");
    if (wm_node_find(probe, "point"))
        return field && (field->kind == WM_NODE_LIST || names_component(field->text));
    for (const wm_key *kind = wm_fdtd_probe_kinds; kind->name; kind++)
        if (wm_node_find(probe, kind->name))
            return !wm_same_word(kind->name, "energy") || !wm_node_is(wm_node_find(probe, "energy"), "all");
    return false;
}

static wm_status read_echo(wm_reader *reader, const wm_node *node, wm_echo_probe *echo, wm_node *receiver) {
    *echo = (wm_echo_probe){.name = node->key, .where = node->key_where};
    WM_TRY(wm_read_keys(node, echo_keys, receiver_keys));
    WM_TRY(wm_read_setting(reader, node, "blanking", WM_LENGTH, WM_AT_LEAST(0), &echo->blanking));
    WM_TRY(wm_read_components(wm_node_find(node, "field"), false, &(unsigned){0}));
    *receiver = *node;
    receiver->count = 2;
    WM_TAKE(reader->arena, receiver->children, receiver->count);
    receiver->children[0] = *wm_node_find(node, "field");
    receiver->children[1] = *wm_node_find(node, "echo");
    receiver->children[1].key = "point";
    return WM_OK;
}

static wm_status check_heating_probe(const wm_node *node) {
    const wm_node *subject = wm_node_find(node, "heating");
    WM_TRY(wm_read_keys(node, heating_keys, NULL));
    return wm_node_is(subject, "all") ? WM_OK : wm_refuse_at(subject->where, "'heating' must be all");
}

wm_status wm_sort_probes(wm_reader *reader, const wm_node *probes, size_t count, wm_coupling_case *coupling,
                         wm_sorted_probes *sorted) {
    wm_echo_probe *echoes = NULL;
    const char **heating_probes = NULL;
    *sorted = (wm_sorted_probes){0};
    WM_TAKE(reader->arena, sorted->of_liquid, count);
    WM_TAKE(reader->arena, sorted->of_fields, count);
    WM_TAKE(reader->arena, echoes, count);
    WM_TAKE(reader->arena, heating_probes, count);
    coupling->echoes = echoes;
    coupling->heating_probes = heating_probes;
    for (const wm_node *node = probes; node < probes + count; node++) {
        if (wm_node_find(node, "echo")) {
            WM_TRY(read_echo(reader, node, &echoes[coupling->echo_count++],
                             &sorted->of_fields[sorted->field_count++]));
        } else if (wm_node_find(node, "heating")) {
            WM_TRY(check_heating_probe(node));
            heating_probes[coupling->heating_probe_count++] = node->key;
            sorted->first_of_heating = sorted->first_of_heating ? sorted->first_of_heating : node;
        } else if (is_of_fields(node)) {
            const wm_node *compare = wm_node_find(node, "compare");
            if (compare)
                return wm_refuse_at(
                    compare->key_where,
                    "'%s' gains a table with each solve of the fields, so it cannot be compared", node->key);
            sorted->of_fields[sorted->field_count++] = *node;
        } else {
            sorted->of_liquid[sorted->liquid_count++] = *node;
        }
    }
    return WM_OK;
}

wm_status wm_check_coupled_probes(const wm_case *description, const wm_sorted_probes *sorted) {
    const wm_coupling_case *coupling = description->coupling;
    const wm_fdtd_case *fdtd = description->fdtd;
    if (sorted->first_of_heating && coupling->heating == WM_HEATING_NONE)
        return wm_refuse_at(sorted->first_of_heating->key_where, "'%s' needs 'coupling.heating'",
                            sorted->first_of_heating->key);
    for (const wm_fdtd_probe *probe = fdtd->probes; probe < fdtd->probes + fdtd->probe_count; probe++) {
        if (probe->kind == WM_FDTD_ABSORBED_POWER || probe->kind == WM_FDTD_SPECIFIC_ABSORPTION_RATE)
            return wm_refuse_at(probe->where,
                                "'%s' would leave the liquid out; use 'heating: all', or a 'point' probe of "
                                "the field 'heating'",
                                probe->name);
        if (coupling->is_steady)
            return wm_refuse_at(probe->where,
                                "'%s' needs fields that start anew in each solve, and continuous ones carry "
                                "on; use a 'pulse', which heats at 'coupling.frequency'",
                                probe->name);
    }
    if (coupling->echo_count > 0 && (fdtd->source_count > 1 || fdtd->sources->signal.kind != WM_SIGNAL_PULSE))
        return wm_refuse_at(coupling->echoes->where, "'%s' needs a single source with a 'pulse'",
                            coupling->echoes->name);
    return WM_OK;
}

static wm_status take_fields(wm_reader *reader, bool of_grid, wm_coupling_case *coupling) {
    const wm_snapshot_case *all = &reader->description->snapshots;
    wm_snapshot_case *own = of_grid ? &coupling->fields.snapshots : &coupling->liquid.snapshots;
    const char **names = NULL;
    wm_location *places = NULL;
    WM_TAKE(reader->arena, names, all->field_count);
    WM_TAKE(reader->arena, places, all->field_count);
    *own = (wm_snapshot_case){all->where, all->field_count == 0 ? all->every : 0, names, places, 0};
    for (size_t index = 0; index < all->field_count; index++) {
        const bool is_fill = wm_same_word(all->fields[index], "fill");
        if (of_grid != (is_fill || names_component(all->fields[index])))
            continue;
        own->every = all->every;
        coupling->shows_fill |= is_fill;
        names[own->field_count] = all->fields[index];
        places[own->field_count] = all->field_places[index];
        own->field_count += !is_fill;
    }
    return WM_OK;
}

wm_status wm_sort_snapshot_fields(wm_reader *reader, wm_coupling_case *coupling) {
    const wm_snapshot_case *all = &reader->description->snapshots;
    coupling->shows_fill = all->every > 0 && all->field_count == 0;
    WM_TRY(take_fields(reader, false, coupling));
    return take_fields(reader, true, coupling);
}
