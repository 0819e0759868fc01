// Queues the bodies' kernels around each stage of the fluid. On one partition the host waits for none of
// them.
#include "engine/sph/particles/rebuild.h"
#include "engine/sph/particles/send_lists.h"
#include "engine/sph/physics/bodies/bodies.h"
#include "engine/sph/physics/bodies/state.h"
#include "engine/sph/step/passes.h"

#include <math.h>
#include <string.h>

enum { CLUSTERS_PER_ITEM = 16 };

// The arguments that nearly all of these kernels take.
#define SCENE(sph, own)                                                                                      \
    WM_BUFFER("bodies", (own)->constants), WM_BUFFER("poses", (own)->poses[0]),                              \
        WM_SPH_NUMBERS_ARGUMENT(sph), WM_BODY_NUMBERS_ARGUMENT(sph)

// A few time steps, and less than the fluid can follow.
static double difference_interval(const wm_sph *sph) {
    return 0.5 * sph->lattice.smoothing_length / sph->numbers.sound_speed;
}

static wm_status prescribe(const wm_sph *sph, double time, wm_body_pose *poses) {
    const wm_sph_bodies *all = sph->bodies;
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

static wm_status place_walls(const wm_sph *sph, const wm_sph_part *part, bool ends_step) {
    const wm_body_part *own = wm_body_part_of(sph, part);
    const wm_sph_set *walls = &part->sets[WM_WALL];
    WM_SPH_RUN(own->program, "place_walls", walls->count, WM_UNSIGNED("count", walls->count),
               WM_BUFFER("records", walls->current), WM_BUFFER("details", walls->rows[WM_DETAIL]),
               SCENE(sph, own), WM_SPH_WINDOW(part), WM_UNSIGNED("ends_step", ends_step),
               WM_BUFFER("reports", own->reports), WM_UNSIGNED("report_slot", sph->report_slot));
    return WM_OK;
}

wm_status wm_sph_bodies_start(wm_sph *sph) {
    wm_sph_bodies *all = sph->bodies;
    if (!all)
        return WM_OK;
    wm_bodies_set_numbers(sph);
    for (size_t index = 0; index < all->count; index++)
        all->poses[index] = (wm_body_pose){.turn[3] = 1};
    WM_TRY(prescribe(sph, 0, all->poses));
    WM_TRY(wm_bodies_write_state(sph));
    WM_FOR_PARTS (part, sph) {
        const wm_body_part *own = wm_body_part_of(sph, part);
        const wm_sph_set *walls = &part->sets[WM_WALL];
        WM_SPH_RUN(own->program, "start_walls", walls->count, WM_UNSIGNED("count", walls->count),
                   WM_BUFFER("records", walls->current), WM_BUFFER("details", walls->rows[WM_DETAIL]),
                   WM_BUFFER("starts", walls->starts), WM_BUFFER("bodies", own->constants),
                   WM_SPH_WINDOW(part), WM_SPH_NUMBERS_ARGUMENT(sph), WM_BODY_NUMBERS_ARGUMENT(sph));
    }
    return wm_sph_rebuild(sph);
}

// The stagings take turns with the reports, so the one to fill has been free since the host took its step's.
wm_status wm_sph_bodies_drive(wm_sph *sph, const wm_stage *stages, int stage_count, double step_size) {
    const wm_sph_bodies *all = sph->bodies;
    if (!all || all->driven_count == 0)
        return WM_OK;
    for (int stage = 0; stage < stage_count; stage++)
        WM_TRY(prescribe(sph, sph->context.clock->time + step_size * stages[stage].reach,
                         all->poses + (size_t)stage * all->count));
    const size_t count = (size_t)stage_count * all->count * WM_REALS_IN(wm_body_pose);
    WM_FOR_PARTS (part, sph) {
        const wm_body_part *own = wm_body_part_of(sph, part);
        wm_staging *upload = own->uploads[sph->report_slot];
        WM_TRY(wm_staging_wait(upload));
        wm_sph_store_reals(wm_staging_data(upload), sph->description->precision, (const double *)all->poses,
                           count);
        WM_TRY(wm_staging_upload(upload, 0, own->driven, 0, count));
    }
    return WM_OK;
}

static wm_status gather_free(const wm_sph *sph, const wm_sph_part *part, bool marks) {
    const wm_body_part *own = wm_body_part_of(sph, part);
    const wm_sph_set *walls = &part->sets[WM_WALL];
    const wm_argument count = WM_UNSIGNED("count", walls->count), starts = WM_BUFFER("starts", walls->starts),
                      details = WM_BUFFER("details", walls->rows[WM_DETAIL]),
                      sums = WM_BUFFER("sums", own->sums[0]);
    WM_SPH_RUN(own->program, "sum_wrenches", wm_divide_up(walls->cluster_count, CLUSTERS_PER_ITEM),
               WM_UNSIGNED("cluster_count", walls->cluster_count), WM_BUFFER("clusters", walls->clusters),
               details, SCENE(sph, own), sums);
    if (marks)
        WM_SPH_RUN(own->program, "mark_near", walls->count, count, details, starts, SCENE(sph, own),
                   WM_SPH_WINDOW(part));
    WM_SPH_RUN(own->program, "sum_contacts", walls->count, count, WM_BUFFER("records", walls->current),
               details, starts, SCENE(sph, own), WM_BUFFER("grips", own->grips), WM_SPH_WINDOW(part), sums);
    return WM_OK;
}

static wm_status gauge_paddles(const wm_sph *sph, const wm_sph_part *part) {
    const wm_body_part *own = wm_body_part_of(sph, part);
    const wm_sph_set *fluid = &part->sets[WM_FLUID];
    WM_SPH_RUN(own->program, "gauge_paddles", sph->bodies->count * sph->bodies->gauge_sites,
               WM_UNSIGNED("sites_each", sph->bodies->gauge_sites),
               WM_BUFFER("fluid_records", fluid->current), WM_BUFFER("fluid_starts", fluid->starts),
               SCENE(sph, own), WM_SPH_WINDOW(part), WM_BUFFER("sums", own->sums[0]));
    return WM_OK;
}

static wm_status share_sums(wm_sph *sph) {
    const wm_sph_bodies *all = sph->bodies;
    memset(all->sums, 0, all->word_count * sizeof *all->sums);
    WM_FOR_PARTS (part, sph) {
        WM_TRY(wm_buffer_read(wm_body_part_of(sph, part)->sums[0], 0, all->word_count, all->incoming));
        for (size_t word = 0; word < all->word_count; word++)
            all->sums[word] = (int64_t)((uint64_t)all->sums[word] + (uint64_t)all->incoming[word]);
    }
    WM_TRY(wm_ranks_reduce(sph->ranks, all->sums, all->word_count, WM_I64, WM_SUM));
    WM_FOR_PARTS (part, sph)
        WM_TRY(wm_buffer_write(wm_body_part_of(sph, part)->sums[0], 0, all->word_count, all->sums));
    return WM_OK;
}

wm_status wm_sph_bodies_gather(wm_sph *sph, int stage_index) {
    wm_sph_bodies *all = sph->bodies;
    const bool gauges = all && all->gauge_sites > 0 && stage_index == 0;
    if (!all || (all->free_count == 0 && !gauges))
        return WM_OK;
    const int64_t sorted_at = sph->control.rebuilds + sph->cut_count;
    WM_TRY(wm_sph_await_halo(sph));
    if (all->free_count > 0)
        WM_TRY(wm_sph_find_loads(sph));
    WM_FOR_PARTS (part, sph) {
        if (all->free_count > 0)
            WM_TRY(gather_free(sph, part, all->marked_at != sorted_at));
        if (gauges)
            WM_TRY(gauge_paddles(sph, part));
    }
    all->marked_at = sorted_at;
    return sph->context.partitions->count > 1 ? share_sums(sph) : WM_OK;
}

static void swap(wm_buffer *pair[2]) {
    wm_buffer *first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
}

wm_status wm_sph_bodies_advance(wm_sph *sph, int stage_index, bool ends_step) {
    const wm_sph_bodies *all = sph->bodies;
    if (!all || all->free_count + all->driven_count == 0)
        return WM_OK;
    WM_FOR_PARTS (part, sph) {
        wm_body_part *own = wm_body_part_of(sph, part);
        WM_SPH_RUN(own->program, "move_bodies", all->count, SCENE(sph, own),
                   WM_UNSIGNED("link_count", sph->description->sph->link_count),
                   WM_BUFFER("links", own->links), WM_BUFFER("driven", own->driven),
                   WM_BUFFER("sums", own->sums[0]), WM_BUFFER("start_poses", own->start_poses),
                   WM_BUFFER("memories", own->memories), WM_BUFFER("grips", own->grips),
                   WM_BUFFER("next_poses", own->poses[1]), WM_BUFFER("next_sums", own->sums[1]),
                   WM_BUFFER("tableau", part->tableau), WM_UNSIGNED("stage", stage_index),
                   WM_BUFFER("reports", own->reports), WM_UNSIGNED("report_slot", sph->report_slot));
        swap(own->poses);
        swap(own->sums);
        WM_TRY(place_walls(sph, part, ends_step));
    }
    return WM_OK;
}

void wm_sph_bodies_limit_step(wm_sph *sph) {
    if (sph->bodies && !sph->description->time.step.given)
        sph->control.step_size = fmin(sph->control.step_size, sph->bodies->longest_step);
}

wm_status wm_sph_bodies_send_report(const wm_sph *sph, const wm_sph_part *part) {
    if (!sph->bodies)
        return WM_OK;
    const wm_body_part *own = wm_body_part_of(sph, part);
    return wm_staging_download(own->report_copies[sph->report_slot], 0, own->reports,
                               sph->report_slot * sizeof(wm_body_report), sizeof(wm_body_report));
}

wm_status wm_sph_bodies_merge_report(const wm_sph *sph, const wm_sph_part *part, wm_sph_report *report,
                                     uint64_t *fault) {
    if (!sph->bodies)
        return WM_OK;
    wm_staging *copy = wm_body_part_of(sph, part)->report_copies[1 - sph->report_slot];
    WM_TRY(wm_staging_wait(copy));
    const wm_body_report *own = wm_staging_data(copy);
    report->speed = WM_MAX(report->speed, own->speed);
    report->acceleration = WM_MAX(report->acceleration, own->acceleration);
    report->drift = WM_MAX(report->drift, own->drift);
    report->held += own->held;
    *fault = WM_MAX(*fault, own->fault);
    return WM_OK;
}

wm_status wm_sph_bodies_explain_fault(const wm_sph *sph, uint64_t fault) {
    const wm_sph_body *body = &sph->description->sph->bodies[fault - 1];
    return wm_fail("the run blew up in step %" PRId64
                   ", near t = %.6g s: body '%s' became faster than sound. "
                   "Likely cause: %s'sph.sound_speed', %.3g m/s, is under ten times the body's speed",
                   sph->reported_step, sph->context.clock->time, body->name,
                   body->motion.free ? "it is crushed between others, the time step is too large, or "
                                     : "its motion jumps, or ",
                   sph->numbers.sound_speed);
}
