// Queues the bodies' kernels around each stage of the fluid. On one partition the host waits for none of
// them.
#include "engine/sph/physics/bodies/state.h"
#include "engine/sph/step/step.h"
#include "engine/util/log.h"

#include <math.h>
#include <string.h>

// About a time step, and less than the fluid can follow.
static double difference_interval(const wm_sph *sph) {
    return 0.5 * sph->lattice.smoothing_length / sph->constants.sound_speed;
}

static wm_status prescribe(const wm_sph *sph, double time, wm_body_pose *poses) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    for (size_t index = 0; index < all->count; index++) {
        const wm_body *body = &all->bodies[index];
        if (all->constants[index].kind != WM_BODY_DRIVEN)
            continue;
        wm_body_driven_pose(body, &all->constants[index], time, difference_interval(sph), &poses[index]);
        if (isnan(wm_body_highest_speed(body, &poses[index])))
            return wm_fail("the motion of '%s' has no finite value near t = %.6g s", body->description->name,
                           time);
    }
    return WM_OK;
}

wm_status wm_bodies_start(wm_sph *sph) {
    wm_sph_bodies *all = wm_bodies_of(sph);
    const wm_setting *fixed = &sph->description->time.step;
    if (fixed->given && fixed->value > 2 * all->longest_step &&
        (all->highest_cfl < sph->description->sph->cfl.value || all->link_step < fixed->value))
        wm_warn(fixed->where, "the time step is far above the %.3g s that light bodies or stiff lines allow",
                all->longest_step);
    for (size_t index = 0; index < all->count; index++)
        all->poses[index] = (wm_body_pose){.turn[3] = 1};
    WM_TRY(prescribe(sph, 0, all->poses));
    WM_TRY(wm_bodies_write_state(sph));
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_body_subdomain *own = wm_body_subdomain_of(sph, sub);
        const wm_sph_particles *walls = &sub->sets[WM_WALL];
        WM_TRY(WM_SPH_RUN(walls, own->program, "start_walls", walls->count,
                          WM_BUFFER("bodies", own->constants), WM_BODY_SHARED_ARGUMENT(sph)));
    }
    return WM_OK;
}

wm_status wm_bodies_demand_sound(wm_sph *sph) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    const double ahead = sph->context.clock->time + 2 * difference_interval(sph);
    for (size_t index = 0; index < all->count; index++)
        if (all->constants[index].kind == WM_BODY_DRIVEN) {
            wm_body_pose pose;
            wm_body_driven_pose(&all->bodies[index], &all->constants[index], ahead, difference_interval(sph),
                                &pose);
            sph->control.sound = fmax(sph->control.sound, wm_body_highest_speed(&all->bodies[index], &pose) /
                                                              all->shared.most_mach_number);
        }
    return WM_OK;
}

// The stagings take turns with the reductions, so the one to fill has been free since the host took its
// step's.
wm_status wm_bodies_drive(wm_sph *sph, const wm_scheme *scheme, double step_size) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    if (all->driven_count == 0)
        return WM_OK;
    for (int stage = 0; stage < scheme->stage_count; stage++)
        WM_TRY(prescribe(sph, sph->context.clock->time + step_size * scheme->stages[stage].reach,
                         all->poses + (size_t)stage * all->count));
    const size_t count = (size_t)scheme->stage_count * all->count * WM_REALS_IN(wm_body_pose);
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_body_subdomain *own = wm_body_subdomain_of(sph, sub);
        wm_staging *upload = own->uploads[sph->reduction_slot];
        WM_TRY(wm_staging_wait(upload));
        wm_sph_store_reals(wm_staging_data(upload), sph->description->precision, (const double *)all->poses,
                           count);
        WM_TRY(wm_staging_upload(upload, 0, own->driven, 0, count));
    }
    return WM_OK;
}

static wm_status gather_free(const wm_sph *sph, const wm_sph_subdomain *sub, bool marks) {
    const wm_body_subdomain *own = wm_body_subdomain_of(sph, sub);
    const wm_sph_particles *walls = &sub->sets[WM_WALL];
    const wm_argument sums = WM_BUFFER("sums", own->sums[0]);
    WM_TRY(WM_SPH_RUN(walls, own->program, "sum_wrenches",
                      wm_divide_up(walls->cluster_count, WM_SPH_CLUSTERS_PER_ITEM), WM_BODY_SCENE(sph, own),
                      sums));
    if (marks)
        WM_TRY(WM_SPH_RUN(walls, own->program, "mark_near", walls->count, WM_BODY_SCENE(sph, own)));
    return WM_SPH_RUN(walls, own->program, "sum_contacts", walls->count, WM_BODY_SCENE(sph, own),
                      WM_BUFFER("grips", own->grips), WM_BUFFER("heads", own->heads), sums);
}

static wm_status gauge_paddles(const wm_sph *sph, const wm_sph_subdomain *sub) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    const wm_body_subdomain *own = wm_body_subdomain_of(sph, sub);
    return WM_SPH_RUN(&sub->sets[WM_FLUID], own->program, "gauge_paddles", all->count * all->gauge_sites,
                      WM_UNSIGNED("sites_each", all->gauge_sites), WM_BODY_SCENE(sph, own),
                      WM_BUFFER("sums", own->sums[0]));
}

static wm_status share_sums(wm_sph *sph) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    memset(all->sums, 0, all->word_count * sizeof *all->sums);
    WM_FOR_SUBDOMAINS (sub, sph) {
        WM_TRY(wm_buffer_read(wm_body_subdomain_of(sph, sub)->sums[0], 0, all->word_count, all->incoming));
        for (size_t word = 0; word < all->word_count; word++)
            all->sums[word] = (int64_t)((uint64_t)all->sums[word] + (uint64_t)all->incoming[word]);
    }
    WM_TRY(wm_ranks_reduce(sph->ranks, all->sums, all->word_count, WM_I64, WM_SUM));
    WM_FOR_SUBDOMAINS (sub, sph)
        WM_TRY(wm_buffer_write(wm_body_subdomain_of(sph, sub)->sums[0], 0, all->word_count, all->sums));
    return WM_OK;
}

wm_status wm_bodies_gather(wm_sph *sph, int stage_index) {
    wm_sph_bodies *all = wm_bodies_of(sph);
    const bool gauges = all->gauge_sites > 0 && stage_index == 0;
    if ((all->free_count == 0 && !gauges) || sph->context.scheme->stages[stage_index].group == WM_SPH_DRIFT)
        return WM_OK;
    const int64_t sorted_at = sph->control.rebuilds + sph->cut_count;
    WM_TRY(wm_sph_await_halo(sph));
    if (all->free_count > 0)
        WM_TRY(wm_sph_run_on_demand(sph));
    WM_FOR_SUBDOMAINS (sub, sph) {
        if (all->free_count > 0)
            WM_TRY(gather_free(sph, sub, all->marked_at != sorted_at));
        if (gauges)
            WM_TRY(gauge_paddles(sph, sub));
    }
    all->marked_at = sorted_at;
    return sph->context.partitions->count > 1 ? share_sums(sph) : WM_OK;
}

static void swap(wm_buffer *pair[2]) {
    wm_buffer *first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
}

wm_status wm_bodies_advance(wm_sph *sph, int stage_index, bool ends_step) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    if (all->free_count + all->driven_count == 0)
        return WM_OK;
    WM_FOR_SUBDOMAINS (sub, sph) {
        wm_body_subdomain *own = wm_body_subdomain_of(sph, sub);
        const wm_sph_particles *walls = &sub->sets[WM_WALL];
        WM_TRY(WM_SPH_RUN(walls, own->program, "move_bodies", all->count, WM_BODY_SCENE(sph, own),
                          WM_UNSIGNED("link_count", sph->description->sph->link_count),
                          WM_BUFFER("links", own->links), WM_BUFFER("driven", own->driven),
                          WM_BUFFER("sums", own->sums[0]), WM_BUFFER("start_poses", own->start_poses),
                          WM_BUFFER("memories", own->memories), WM_BUFFER("grips", own->grips),
                          WM_BUFFER("heads", own->heads), WM_BUFFER("next_poses", own->poses[1]),
                          WM_BUFFER("next_sums", own->sums[1]), WM_UNSIGNED("stage", stage_index)));
        swap(own->poses);
        swap(own->sums);
        WM_TRY(WM_SPH_RUN(walls, own->program, "place_walls", walls->count, WM_BODY_SCENE(sph, own),
                          WM_UNSIGNED("ends_step", ends_step)));
    }
    return WM_OK;
}

// The code is one more than the body's index. Those of a case's calcs are far higher.
wm_status wm_bodies_explain_fault(const wm_sph *sph, uint32_t fault) {
    if (fault > wm_bodies_of(sph)->count)
        return WM_OK;
    const wm_sph_body *body = &sph->description->sph->bodies[fault - 1];
    return wm_fail("the run blew up in step %" PRId64
                   ", near t = %.6g s: body '%s' became faster than sound. "
                   "Likely cause: %s'sph.sound_speed', %.3g m/s, is under ten times the body's speed",
                   sph->context.clock->step, sph->context.clock->time, body->name,
                   body->motion.free ? "it is crushed between others, the time step is too large, or "
                                     : "its motion jumps, or ",
                   sph->constants.sound_speed);
}
