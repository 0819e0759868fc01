// Queues the solids' kernels around the two stages of the liquid's step.
#include "engine/sph/physics/solids/state.h"
#include "engine/sph/step/step.h"

// As in kernels/sph/physics/solids/substeps.cl.
enum { OUTER_PHASES = 4, OPENING_PHASES = 2, PHASES_IN_SUBSTEP = 3 };
// Up to so many cells one work-group takes a whole step, since launches would cost more than they share out.
enum { MOST_CELLS_ALONE = 1024, GROUP_ALONE = 256 };
// In one launch, which a driver may end if it lasts.
enum { MOST_PHASES = 3000 };

static wm_status place_coats(const wm_sph *sph, const wm_sph_subdomain *sub, bool ends_step) {
    const wm_solid_subdomain *own = wm_solid_subdomain_of(sph, sub);
    const wm_sph_particles *walls = &sub->sets[WM_WALL];
    return WM_SPH_RUN(walls, own->program, "place_coat", walls->count, WM_BUFFER("solids", own->constants),
                      WM_BUFFER("shapes", own->shapes), WM_BUFFER("cells", own->cells),
                      WM_BUFFER("coats", own->coats), WM_BUFFER("coat_places", own->coat_places),
                      WM_BUFFER("nodes", own->nodes), WM_UNSIGNED("ends_step", ends_step),
                      WM_BODY_SHARED_ARGUMENT(sph));
}

static wm_status gather_on(const wm_sph *sph, const wm_sph_subdomain *sub) {
    const wm_sph_solids *all = wm_solids_of(sph);
    wm_solid_subdomain *own = wm_solid_subdomain_of(sph, sub);
    const wm_body_subdomain *bodies = wm_body_subdomain_of(sph, sub);
    const wm_sph_particles *walls = &sub->sets[WM_WALL];
    const wm_argument words = WM_BUFFER("words", own->words),
                      facet_count = WM_UNSIGNED("facet_count", all->facet_count);
    if (own->shared_sound_speed != sph->constants.sound_speed)
        WM_TRY(wm_sph_write_reals(own->shared, &wm_bodies_of(sph)->shared, WM_REALS_IN(wm_body_shared)));
    own->shared_sound_speed = sph->constants.sound_speed;
    WM_TRY(wm_buffer_zero(own->words, 0, all->word_count));
    if (sph->description->sph->fluid_count > 0)
        WM_TRY(WM_SPH_RUN(walls, own->program, "collect_loads", walls->cluster_count,
                          WM_BODY_SHARED_ARGUMENT(sph), facet_count, words));
    return WM_SPH_RUN(
        walls, own->program, "find_touches", walls->count, WM_BUFFER("bodies", bodies->constants),
        WM_BUFFER("poses", bodies->poses[0]), WM_BUFFER("stored_shared", own->shared),
        WM_BUFFER("solids", own->constants), WM_BUFFER("coats", own->coats), WM_BUFFER("facets", own->facets),
        WM_BUFFER("surface_masses", own->surface_masses), WM_BUFFER("heads", bodies->heads),
        WM_REAL("step_size", all->step_size), facet_count, words, WM_BUFFER("sums", bodies->sums[0]));
}

wm_status wm_solids_note_step(wm_sph *sph, const wm_scheme *scheme, double step_size) {
    (void)scheme;
    wm_solids_of(sph)->step_size = step_size;
    return WM_OK;
}

// The team's carrier, if that has joints.
static wm_body *jointed_carrier(const wm_sph *sph, const wm_solid_team *team) {
    return team->carrier == WM_NO_BODY ? NULL : wm_bodies_of(sph)->bodies[team->carrier].carrier;
}

static wm_status read_burdens(const wm_sph *sph) {
    const wm_sph_solids *all = wm_solids_of(sph);
    bool is_read = false;
    for (size_t team = 0; team < all->team_count; team++) {
        wm_body *carrier = jointed_carrier(sph, &all->teams[team]);
        if (carrier && !is_read)
            WM_TRY(wm_bodies_read_reals(sph, all->subdomains[0].carriers, all->carriers,
                                        all->team_count * WM_REALS_IN(wm_carrier_state)));
        is_read |= carrier != NULL;
        for (int part = 0; carrier && part < WM_FREEDOMS; part++)
            carrier->burden[part] = all->carriers[team].burden[part + part / 3];
    }
    return WM_OK;
}

wm_status wm_solids_gather(wm_sph *sph, int stage) {
    if (stage > 0)
        return WM_OK;
    const wm_sph_solids *all = wm_solids_of(sph);
    WM_TRY(read_burdens(sph));
    WM_TRY(wm_sph_await_halo(sph));
    WM_TRY(sph->description->sph->fluid_count > 0 ? wm_sph_run_on_demand(sph) : WM_OK);
    WM_FOR_SUBDOMAINS (sub, sph)
        WM_TRY(gather_on(sph, sub));
    if (sph->context.partitions->count == 1)
        return WM_OK;
    memset(all->words, 0, all->word_count * sizeof *all->words);
    for (int local = 0; local < sph->subdomain_count; local++) {
        WM_TRY(wm_buffer_read(all->subdomains[local].words, 0, all->word_count, all->incoming));
        for (size_t word = 0; word < all->word_count; word++)
            all->words[word] += all->incoming[word];
    }
    WM_TRY(wm_ranks_reduce(sph->ranks, all->words, all->word_count, WM_I64, WM_SUM));
    for (int local = 0; local < sph->subdomain_count; local++)
        WM_TRY(wm_buffer_write(all->subdomains[local].words, 0, all->word_count, all->words));
    return WM_OK;
}

// One team's step on one partition.
typedef struct team_step {
    const wm_sph *sph;
    const wm_sph_subdomain *sub;
    const wm_solid_team *team;
    size_t substeps;
    wm_argument sizes;
} team_step;

static wm_status run_phases(const team_step *step, wm_range range, size_t first, size_t end) {
    const wm_sph *sph = step->sph;
    const wm_solid_subdomain *own = wm_solid_subdomain_of(sph, step->sub);
    const wm_body_shared *shared = &wm_bodies_of(sph)->shared;
    wm_kernel *kernel;
    WM_TRY(wm_program_kernel(own->program, "advance_solids", &kernel));
    return WM_LAUNCH(
        kernel, range, WM_VALUE("span", &step->team->span, sizeof step->team->span), step->sizes,
        WM_UNSIGNED("first_phase", first), WM_UNSIGNED("end_phase", end),
        WM_UNSIGNED("substeps", step->substeps), WM_BUFFER("solids", own->constants),
        WM_BUFFER("shapes", own->shapes), WM_BUFFER("cells", own->cells), WM_BUFFER("links", own->links),
        WM_BUFFER("levers", own->levers), WM_BUFFER("clamped", own->clamped), WM_BUFFER("coats", own->coats),
        WM_BUFFER("coat_places", own->coat_places), WM_BUFFER("nodes", own->nodes),
        WM_BUFFER("corner_forces", own->corner_forces), WM_BUFFER("facets", own->facets),
        WM_BUFFER("carriers", own->carriers), WM_BUFFER("words", own->words),
        WM_UNSIGNED("facet_count", wm_solids_of(sph)->facet_count),
        WM_REAL("force_unit", shared->particle_mass * shared->load_unit), WM_BUFFER("needs", own->needs),
        WM_VALUE("kc", sph->constants.packed, sph->constants.packed_size),
        WM_BUFFER("reductions", step->sub->reductions), WM_UNSIGNED("reduction_slot", sph->reduction_slot));
}

static wm_status take_substeps(const team_step *step) {
    const wm_team_span *span = &step->team->span;
    const wm_device_info *device = wm_device_describe(step->sub->device);
    const size_t phases = OUTER_PHASES + PHASES_IN_SUBSTEP * step->substeps,
                 items = device->is_gpu ? GROUP_ALONE : 1;
    if (span->end_cell - span->first_cell <= MOST_CELLS_ALONE ||
        (!device->is_gpu && device->compute_units == 1)) {
        for (size_t first = 0; first < phases; first += MOST_PHASES)
            WM_TRY(run_phases(step, (wm_range){.items = {items}, .group = {items}}, first,
                              WM_MIN(first + MOST_PHASES, phases)));
        return WM_OK;
    }
    for (size_t phase = 0; phase < phases; phase++) {
        const bool is_of_carrier = phase >= OPENING_PHASES && phase + 2 < phases &&
                                   (phase - OPENING_PHASES) % PHASES_IN_SUBSTEP == 1;
        if (!is_of_carrier || span->carrier_kind != WM_BODY_FIXED)
            WM_TRY(run_phases(step, wm_range_of(is_of_carrier ? 1 : span->end_node - span->first_node), phase,
                              phase + 1));
    }
    return WM_OK;
}

// As `body_response` in kernels/sph/physics/solids/carrier.cl.
static wm_argument response_of(const wm_sph *sph, const wm_body *body,
                               double room[WM_FREEDOMS * WM_FREEDOMS]) {
    memcpy(room, body->response, sizeof body->response);
    return WM_VALUE("jointed", room,
                    wm_sph_store_reals(room, sph->description->precision, room, WM_REALS_IN(body->response)));
}

static wm_status move_linked(const wm_sph *sph, const wm_sph_subdomain *sub, const wm_solid_team *team,
                             bool ends_step) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    const wm_solid_subdomain *own = wm_solid_subdomain_of(sph, sub);
    const wm_body *carrier = jointed_carrier(sph, team);
    double room[WM_FREEDOMS * WM_FREEDOMS];
    for (size_t body = 0; carrier && body < all->count; body++)
        if (all->bodies[body].carrier == carrier && body != team->carrier)
            WM_TRY(WM_SPH_RUN(&sub->sets[WM_WALL], own->program, "follow_carrier", 1,
                              WM_REAL("step_size", wm_solids_of(sph)->step_size),
                              WM_BUFFER("memories", wm_body_subdomain_of(sph, sub)->memories),
                              WM_UNSIGNED("body", body), WM_UNSIGNED("team", team->span.index),
                              WM_UNSIGNED("ends_step", ends_step), response_of(sph, &all->bodies[body], room),
                              WM_BUFFER("poses", wm_body_subdomain_of(sph, sub)->poses[0]),
                              WM_BUFFER("carriers", own->carriers)));
    return WM_OK;
}

static wm_status advance_team(const team_step *step) {
    const wm_solid_team *team = step->team;
    if (team->carrier == WM_NO_BODY)
        return take_substeps(step);
    const wm_solid_subdomain *own = wm_solid_subdomain_of(step->sph, step->sub);
    const wm_body_subdomain *bodies = wm_body_subdomain_of(step->sph, step->sub);
    const wm_sph_particles *walls = &step->sub->sets[WM_WALL];
    const wm_argument body = WM_UNSIGNED("body", team->carrier),
                      number = WM_UNSIGNED("team", team->span.index),
                      constants = WM_BUFFER("bodies", bodies->constants),
                      poses = WM_BUFFER("poses", bodies->poses[0]),
                      memories = WM_BUFFER("memories", bodies->memories),
                      carriers = WM_BUFFER("carriers", own->carriers),
                      clamps = WM_BUFFER("clamps", own->clamps),
                      has_joints = WM_UNSIGNED("has_joints", jointed_carrier(step->sph, team) != NULL);
    double room[WM_FREEDOMS * WM_FREEDOMS];
    WM_TRY(WM_SPH_RUN(walls, own->program, "begin_carrier", 1, body, number, step->sizes, constants, poses,
                      memories, carriers, WM_BUFFER("start_poses", bodies->start_poses), clamps, has_joints,
                      response_of(step->sph, &wm_bodies_of(step->sph)->bodies[team->carrier], room)));
    WM_TRY(take_substeps(step));
    if (team->span.carrier_kind != WM_BODY_FREE)
        return WM_OK;
    WM_TRY(WM_SPH_RUN(walls, own->program, "end_carrier", 1, body, number, step->sizes, constants, poses,
                      carriers, clamps, has_joints));
    WM_TRY(move_linked(step->sph, step->sub, team, false));
    return WM_SPH_RUN(walls, bodies->program, "place_walls", walls->count, WM_BODY_SCENE(step->sph, bodies),
                      WM_UNSIGNED("ends_step", 0));
}

static wm_status kick_team(const wm_sph *sph, const wm_solid_team *team) {
    wm_solid_pace *pace = &wm_solids_of(sph)->paces[team->span.index];
    const double size = wm_solids_of(sph)->step_size, lagging = wm_solids_lagging(sph, team, size),
                 count = wm_solids_substeps(team, pace, size, lagging);
    // As `step_sizes` in kernels/sph/physics/solids/carrier.cl.
    double sizes[] = {size,
                      size / count,
                      sph->context.clock->last_step_size,
                      pace->last_substep,
                      lagging,
                      pace->is_near_plane != 0 ? 8 : 0.4};
    pace->last_substep = size / count;
    const size_t bytes = wm_sph_store_reals(sizes, sph->description->precision, sizes, WM_COUNT(sizes));
    WM_FOR_SUBDOMAINS (sub, sph)
        WM_TRY(advance_team(&(team_step){sph, sub, team, (size_t)count, WM_VALUE("sizes", sizes, bytes)}));
    return WM_OK;
}

static wm_status settle_carrier(const wm_sph *sph, const wm_solid_team *team) {
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_solid_subdomain *own = wm_solid_subdomain_of(sph, sub);
        WM_TRY(WM_SPH_RUN(&sub->sets[WM_WALL], own->program, "settle_carrier", 1,
                          WM_BUFFER("memories", wm_body_subdomain_of(sph, sub)->memories),
                          WM_UNSIGNED("body", team->carrier), WM_UNSIGNED("team", team->span.index),
                          WM_BUFFER("poses", wm_body_subdomain_of(sph, sub)->poses[0]),
                          WM_BUFFER("carriers", own->carriers)));
        WM_TRY(move_linked(sph, sub, team, true));
    }
    return WM_OK;
}

wm_status wm_solids_advance(wm_sph *sph, int stage, bool ends_step) {
    const wm_sph_solids *all = wm_solids_of(sph);
    bool seeps = false;
    for (size_t index = 0; index < all->count; index++)
        seeps |= all->constants[index].seeps != 0 && sph->description->sph->fluid_count > 0;
    for (const wm_solid_team *team = all->teams; all->step_size > 0 && team < all->teams + all->team_count;
         team++)
        if (stage == 0)
            WM_TRY(kick_team(sph, team));
        else if (team->span.carrier_kind == WM_BODY_FREE)
            WM_TRY(settle_carrier(sph, team));
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_solid_subdomain *own = wm_solid_subdomain_of(sph, sub);
        WM_TRY(place_coats(sph, sub, ends_step));
        if (seeps && stage == 0)
            WM_TRY(WM_SPH_RUN(&sub->sets[WM_WALL], own->program, "follow_heads", all->count,
                              WM_BUFFER("words", own->words),
                              WM_BUFFER("heads", wm_body_subdomain_of(sph, sub)->heads)));
    }
    return WM_OK;
}

wm_status wm_solids_read_paces(wm_sph *sph) {
    const wm_sph_solids *all = wm_solids_of(sph);
    WM_TRY(wm_buffer_read(all->subdomains[0].needs, 0, 2 * all->team_count, all->needs));
    for (size_t team = 0; team < all->team_count; team++) {
        float factor;
        memcpy(&factor, &all->needs[2 * team], sizeof factor);
        all->paces[team].stiffening = fmax(factor, 1);
        all->paces[team].is_near_plane = all->needs[2 * team + 1] != 0;
    }
    return WM_OK;
}
