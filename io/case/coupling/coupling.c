#include "io/case/coupling/coupling.h"

#include "engine/case/fdtd.h"
#include "engine/case/heat.h"
#include "engine/case/sph.h"
#include "engine/util/words.h"
#include "io/case/fdtd/fdtd.h"
#include "io/case/geometry/shape.h"
#include "io/case/sph/sph.h"

#include <string.h>

enum { MOST_STEADY_PERIODS = 2000 };
static const double default_tolerance = 5e-3, default_heating_decay = 1e-6;

static const wm_key coupling_keys[] = {
    {"interval", "the liquid's time between two solves of the fields", WM_REQUIRED},
    {"heating", "true, {source_power} or {absorbed_power}: the fields heat the liquid; false", WM_OPTIONAL},
    {"frequency", "at which a pulse heats and 'materials' hold; the middle of the first source's band",
     WM_OPTIONAL},
    {"materials", "for a liquid's material, {permittivity, loss_factor} that follow its temperature",
     WM_OPTIONAL},
    {"tolerance", "to which continuous fields settle; 0.005", WM_OPTIONAL},
    {0}};

// In the order of wm_heating_kind.
static const wm_key power_keys[] = {
    {"source_power", "the power that the sources send out, of t", WM_OPTIONAL},
    {"absorbed_power", "the power that the liquid absorbs, of t", WM_OPTIONAL},
    {0}};

static const wm_key optics_keys[] = {
    {"permittivity", "the real part, relative, of temperature, x, y, z and t; the material's", WM_OPTIONAL},
    {"loss_factor", "the imaginary part, likewise; the material's", WM_OPTIONAL},
    {0}};

static void show_side(wm_case *description, const wm_coupled_side *side) {
    memcpy(description->domain_min, side->domain_min, sizeof side->domain_min);
    memcpy(description->domain_max, side->domain_max, sizeof side->domain_max);
    description->domain_where = side->domain_where;
    description->time = side->time;
}

// The model's reader finds its domain and its time in the description.
static wm_status read_model(wm_reader *reader, const wm_model_reader *model, const wm_node *section,
                            const wm_node *probes, size_t probe_count, wm_coupled_side *side) {
    const wm_node *domain = wm_node_find(section, "domain");
    if (domain) {
        side->domain_where = domain->key_where;
        WM_TRY(wm_read_box(reader, domain, side->domain_min, side->domain_max));
    }
    show_side(reader->description, side);
    return model->read(reader, section, probes, probe_count);
}

static wm_status check_models(const wm_case *description, const wm_node *fields) {
    const wm_fdtd_case *fdtd = description->fdtd;
    if (description->sph->scheme == WM_SCHEME_GAS)
        return wm_refuse_at(description->sph->where, "only liquids can be coupled to fields, and not a gas");
    static const char *const refused[][2] = {{"mirrors", "the liquid need not stay symmetric"},
                                             {"bloch", "use plain periodic sides"},
                                             {"properties", "the liquid may have its own"},
                                             {"calcs", "the liquid may have its own"}};
    for (size_t index = 0; index < WM_COUNT(refused); index++) {
        const wm_node *node = wm_node_find(fields, refused[index][0]);
        if (node && !wm_node_is(node, "none"))
            return wm_refuse_at(node->key_where, "a coupled case cannot have 'fdtd.%s'; %s", node->key,
                                refused[index][1]);
    }
    if (fdtd->scene.background && !wm_optics_is_empty(fdtd->scene.background))
        return wm_refuse_at(wm_node_find(fields, "background")->where,
                            "the liquid takes the place of vacuum or air, so the background must be one of "
                            "them; make '%s' a body",
                            fdtd->scene.background->name);
    for (const wm_fdtd_body *body = fdtd->scene.bodies; body < fdtd->scene.bodies + fdtd->scene.body_count;
         body++)
        if (body->optics->nonlinear)
            return wm_refuse_at(body->where, "a coupled case cannot have a nonlinear medium such as '%s'",
                                body->optics->name);
    const wm_coupled_side *liquid = &description->coupling->liquid, *grid = &description->coupling->fields;
    for (int axis = 0; axis < description->dimensions; axis++)
        if (liquid->domain_min[axis] >= grid->domain_max[axis] ||
            liquid->domain_max[axis] <= grid->domain_min[axis])
            return wm_refuse_at(wm_node_find(fields, "domain") ? grid->domain_where : liquid->domain_where,
                                "the domains of the liquid and of the fields do not overlap along %c",
                                "xyz"[axis]);
    return WM_OK;
}

static wm_status heat_by_fields(wm_reader *reader, wm_location where, const wm_expression *power) {
    const wm_sph_case *plain = reader->description->sph;
    if (!plain->heat)
        return wm_refuse_at(
            where, "heating needs a liquid with a temperature, as in 'sph.heat: {temperature: 293 K}'");
    if (plain->heat->heating)
        return wm_refuse_at(where, "the fields set the liquid's heating, so leave 'sph.heat.heating' out");
    wm_sph_case *sph = NULL;
    wm_heat_case *heat = NULL;
    WM_COPY(reader->arena, sph, plain, 1);
    WM_COPY(reader->arena, heat, plain->heat, 1);
    heat->is_heated_by_fields = true;
    heat->field_power = power;
    sph->heat = heat;
    reader->description->sph = sph;
    return WM_OK;
}

static wm_status read_heating(wm_reader *reader, const wm_node *node, wm_coupling_case *coupling) {
    if (!node)
        return WM_OK;
    coupling->heating_where = node->key_where;
    if (node->kind == WM_NODE_MAP) {
        const wm_dimension power = {
            .kilogram = 1, .metre = reader->description->dimensions == 3 ? 2 : 1, .second = -3};
        int row = 0;
        WM_TRY(wm_read_keys(node, power_keys, NULL));
        WM_TRY(wm_read_one_of(node, power_keys, &row, &node));
        WM_TRY(wm_read_expression(reader, node, power, WM_USES_TIME, &coupling->power));
        coupling->heating = (wm_heating_kind)(WM_HEATING_SOURCE_POWER + row);
        coupling->heating_where = node->where;
    } else {
        bool heats = false;
        if (wm_read_flag(node, &heats) != WM_OK)
            return wm_refuse_at(node->where,
                                "'heating' must be true, false or a map, as in {source_power: %s}",
                                reader->description->dimensions == 3 ? "800 W" : "800 W/m");
        coupling->heating = heats ? WM_HEATING_AS_DRIVEN : WM_HEATING_NONE;
    }
    return coupling->heating == WM_HEATING_NONE ? WM_OK
                                                : heat_by_fields(reader, node->key_where, coupling->power);
}

static wm_status check_sources(const wm_fdtd_case *fdtd, wm_coupling_case *coupling) {
    const wm_signal_case *first = &fdtd->sources->signal;
    coupling->is_steady = first->kind == WM_SIGNAL_CONTINUOUS;
    for (const wm_fdtd_source_case *source = fdtd->sources; source < fdtd->sources + fdtd->source_count;
         source++)
        if ((source->signal.kind == WM_SIGNAL_CONTINUOUS) != coupling->is_steady ||
            (coupling->is_steady && source->signal.band[0] != first->band[0]))
            return wm_refuse_at(source->signal.where,
                                "the sources of a coupled case are all continuous at one frequency, or none "
                                "is; '%s' differs from '%s'",
                                source->name, fdtd->sources->name);
    if (coupling->is_steady && coupling->heating == WM_HEATING_NONE)
        return wm_refuse_at(first->where, "in a coupled case a continuous source only heats; add "
                                          "'coupling.heating', or sense with a 'pulse'");
    if (coupling->is_steady && coupling->frequency.given &&
        fabs(coupling->frequency.value / first->band[0] - 1) > 1e-9)
        return wm_refuse_at(coupling->frequency.where, "the sources run at %.6g Hz; leave 'frequency' out",
                            first->band[0]);
    if (!coupling->is_steady && coupling->tolerance.given)
        return wm_refuse_at(coupling->tolerance.where,
                            "'tolerance' is for continuous sources; a pulse ends by 'fdtd.time.decay'");
    return WM_OK;
}

static wm_status complete_field_time(const wm_fdtd_case *fdtd, wm_coupling_case *coupling) {
    wm_time_case *time = &coupling->fields.time;
    if (coupling->is_steady && time->decay.given)
        return wm_refuse_at(time->decay.where,
                            "continuous fields do not decay; they settle to 'coupling.tolerance'");
    if (!coupling->is_steady && !time->end.given)
        return wm_refuse_at(fdtd->where, "'fdtd' needs the length of a solve, as in 'time: {end: 10 ns}'");
    if (!time->end.given)
        time->end = (wm_setting){MOST_STEADY_PERIODS / fdtd->sources->signal.band[0], false, fdtd->where};
    if (!coupling->is_steady && coupling->heating != WM_HEATING_NONE && !time->decay.given)
        time->decay = (wm_setting){default_heating_decay, true, time->end.where};
    return WM_OK;
}

// The case's parameters, and beneath them the temperature.
typedef struct warm_scope {
    wm_scope outer;
    bool has_temperature;
} warm_scope;

static wm_status find_name(void *context, const char *name, wm_term *term) {
    const warm_scope *scope = context;
    WM_TRY(scope->outer.find_name ? scope->outer.find_name(scope->outer.context, name, term) : WM_OK);
    if (strcmp(name, "temperature") != 0)
        return WM_OK;
    if (term->expression)
        return wm_refuse("a parameter hides the liquid's 'temperature'; give it another name");
    if (!scope->has_temperature)
        return wm_refuse("the liquid has no temperature without 'sph.heat'");
    return wm_term_input(scope->outer.arena, WM_TEMPERATURE_INPUT, (wm_dimension){.kelvin = 1}, term);
}

static wm_status read_optics(wm_reader *reader, const wm_node *node, wm_liquid_optics *optics) {
    const unsigned variables = WM_USES_SPACE | WM_USES_TIME;
    warm_scope scope = {reader->scope, reader->description->sph->heat != NULL};
    wm_reader warm = *reader;
    warm.scope.context = &scope;
    warm.scope.find_name = find_name;
    warm.scope.call_function = NULL;
    optics->where = node->key_where;
    WM_TRY(wm_read_keys(node, optics_keys, NULL));
    WM_TRY(wm_read_expression(&warm, wm_node_find(node, "permittivity"), WM_PURE_NUMBER, variables,
                              &optics->permittivity));
    return wm_read_expression(&warm, wm_node_find(node, "loss_factor"), WM_PURE_NUMBER, variables,
                              &optics->loss_factor);
}

static wm_status read_materials(wm_reader *reader, const wm_node *node, wm_coupling_case *coupling) {
    const wm_sph_case *sph = reader->description->sph;
    const wm_node *entries = NULL;
    size_t count = 0;
    wm_liquid_optics *optics = NULL;
    WM_TRY(wm_read_named(reader, node, &entries, &count));
    WM_TAKE(reader->arena, optics, sph->fluid_count);
    coupling->optics = optics;
    for (size_t fluid = 0; fluid < sph->fluid_count; fluid++)
        optics[fluid].where = sph->fluids[fluid].where;
    for (const wm_node *entry = entries; entry < entries + count; entry++) {
        wm_suggestion suggestion = {.word = entry->key};
        bool is_used = false;
        for (size_t fluid = 0; fluid < sph->fluid_count; fluid++) {
            wm_suggestion_offer(&suggestion, sph->fluids[fluid].material->name);
            if (strcmp(sph->fluids[fluid].material->name, entry->key) != 0)
                continue;
            WM_TRY(read_optics(reader, entry, &optics[fluid]));
            is_used = true;
        }
        if (!is_used)
            return wm_refuse_at(entry->key_where, "no fluid has the material '%s'%s", entry->key,
                                suggestion.rank > 0 ? suggestion.text : "");
    }
    return WM_OK;
}

static wm_status read_section(wm_reader *reader, const wm_node *section, wm_coupling_case *coupling) {
    WM_TRY(wm_read_keys(section, coupling_keys, NULL));
    WM_TRY(
        wm_read_number(reader, wm_node_find(section, "interval"), WM_TIME, WM_POSITIVE, &coupling->interval));
    WM_TRY(wm_read_setting(reader, section, "frequency", WM_FREQUENCY, WM_POSITIVE, &coupling->frequency));
    coupling->tolerance.value = default_tolerance;
    WM_TRY(wm_read_setting(reader, section, "tolerance", WM_PURE_NUMBER, WM_FROM_TO(1e-4, 0.5),
                           &coupling->tolerance));
    WM_TRY(read_heating(reader, wm_node_find(section, "heating"), coupling));
    return read_materials(reader, wm_node_find(section, "materials"), coupling);
}

wm_status wm_read_coupled_models(wm_reader *reader, const wm_node *root, const wm_node *probes,
                                 size_t probe_count) {
    wm_case *description = reader->description;
    const wm_node *section = wm_node_find(root, "coupling"), *fields = wm_node_find(root, "fdtd"),
                  *field_time = wm_node_find(fields, "time");
    if (description->time.decay.given)
        return wm_refuse_at(description->time.decay.where,
                            "'time' is the liquid's in a coupled case; put 'decay' under 'fdtd.time'");
    wm_coupled_side whole = {.domain_where = description->domain_where, .time = description->time};
    memcpy(whole.domain_min, description->domain_min, sizeof whole.domain_min);
    memcpy(whole.domain_max, description->domain_max, sizeof whole.domain_max);
    wm_coupling_case *coupling = NULL;
    WM_TAKE(reader->arena, coupling, 1);
    *coupling = (wm_coupling_case){.where = section->key_where, .liquid = whole, .fields = whole};
    coupling->fields.time = (wm_time_case){0};
    WM_TRY(field_time ? wm_read_time(reader, field_time, &coupling->fields.time) : WM_OK);

    wm_sorted_probes sorted;
    WM_TRY(wm_sort_probes(reader, probes, probe_count, coupling, &sorted));
    WM_TRY(wm_sort_snapshot_fields(reader, coupling));
    WM_TRY(read_model(reader, &wm_sph_reader, wm_node_find(root, "sph"), sorted.of_liquid,
                      sorted.liquid_count, &coupling->liquid));
    WM_TRY(
        read_model(reader, &wm_fdtd_reader, fields, sorted.of_fields, sorted.field_count, &coupling->fields));
    show_side(description, &whole);
    description->coupling = coupling;

    WM_TRY(check_models(description, fields));
    WM_TRY(read_section(reader, section, coupling));
    WM_TRY(check_sources(description->fdtd, coupling));
    WM_TRY(complete_field_time(description->fdtd, coupling));
    return wm_check_coupled_probes(description, &sorted);
}
