#include "engine/sph/model.h"

#include "engine/sph/particles/particles.h"
#include "engine/sph/particles/programs.h"
#include "engine/sph/physics/features.h"
#include "engine/sph/plan.h"
#include "engine/sph/probes/probes.h"
#include "engine/sph/step/step.h"
#include "engine/util/log.h"

#include <math.h>
#include <stdlib.h>

wm_status wm_sph_create(const wm_model_context *context, const wm_sph_features *features, void **model) {
    wm_sph *sph = *model = calloc(1, sizeof *sph);
    WM_TRY_MEMORY(sph);
    const wm_partitions *partitions = context->partitions;
    sph->context = *context;
    sph->features = *features;
    sph->description = context->description;
    sph->ranks = partitions->ranks;
    WM_TAKE(&sph->arena, sph->boxes, partitions->count);
    WM_TAKE(&sph->arena, sph->subdomains, partitions->local_count);
    sph->subdomain_count = partitions->local_count;
    for (int local = 0; local < sph->subdomain_count; local++)
        sph->subdomains[local] =
            (wm_sph_subdomain){.device = partitions->devices[local], .index = partitions->first + local};
    return wm_sph_plan(sph);
}

static wm_status create(const wm_model_context *context, void **model) {
    const wm_sph_features features = wm_sph_built_in_features();
    return wm_sph_create(context, &features, model);
}

static void destroy(void *model) {
    wm_sph *sph = model;
    if (!sph)
        return;
    for (int index = 0; index < sph->features.count; index++)
        if (sph->states[index] && sph->features.items[index]->close)
            sph->features.items[index]->close(sph);
    wm_exchange_destroy(sph->exchange);
    WM_FOR_SUBDOMAINS (sub, sph)
        wm_sph_subdomain_close(sub);
    if (sph->fit)
        wm_sph_fit_free(sph->fit);
    wm_text_free(&sph->common_code);
    wm_text_free(&sph->pass_code);
    free(sph->literals.items);
    free(sph->sends.items);
    free(sph->receives.items);
    wm_arena_free(&sph->arena);
    free(sph);
}

static wm_status open_devices(wm_sph *sph) {
    sph->halo_under_way = WM_SPH_NO_HALO;
    WM_TRY(wm_exchange_create(sph->context.partitions, &sph->exchange));
    WM_FOR_SUBDOMAINS (sub, sph) {
        WM_TRY(wm_sph_subdomain_open(sph, sub));
        WM_TRY(wm_sph_build_programs(sph, sub));
        WM_TRY(wm_sph_build_passes(sph, sub));
    }
    WM_SPH_HOOK(sph, open, sph);
    return wm_sph_probes_open(sph);
}

static wm_status start(void *model) {
    wm_sph *sph = model;
    WM_TRY(open_devices(sph));
    WM_TRY(wm_sph_populate(sph, WM_SPH_ALL_SETS));
    wm_sph_set_time(sph, 0);
    WM_TRY(wm_sph_distribute(sph));
    return wm_sph_begin(sph);
}

static wm_status drop_particles(wm_sph *sph) {
    WM_TRY(wm_sph_await_halo(sph));
    WM_FOR_SUBDOMAINS (sub, sph) {
        sub->window = wm_sph_whole_window(&sph->lattice);
        WM_FOR_SETS (set, sph)
            sub->sets[set].count = 0;
    }
    return WM_OK;
}

static wm_status restore(void *model, wm_reader *reader) {
    wm_sph *sph = model;
    WM_TRY(wm_ranks_agree(sph->ranks, sph->exchange ? drop_particles(sph) : open_devices(sph)));
    WM_TRY(wm_sph_load(sph, reader));
    wm_sph_set_time(sph, sph->context.clock->time);
    WM_TRY(wm_sph_distribute(sph));
    WM_SPH_HOOK(sph, migrate, sph, reader->version);
    return wm_sph_prepare(sph, WM_SPH_ALL_SETS);
}

static wm_status amend(void *model, wm_reader *reader, const char *path) {
    wm_sph *sph = model;
    WM_TRY(wm_sph_await_halo(sph));
    WM_TRY(wm_ranks_agree(sph->ranks, wm_sph_load_property(sph, reader, path)));
    return wm_sph_prepare(sph, WM_SPH_ALL_SETS);
}

static wm_status drain(void *model) {
    wm_sph *sph = model;
    WM_TRY(wm_sph_probes_collect(sph));
    return wm_partitions_finish(sph->context.partitions);
}

static wm_status snapshot(void *model, wm_snapshot_writer *writer) {
    wm_sph *sph = model;
    WM_SPH_HOOK(sph, snapshot, sph, writer);
    return WM_OK;
}

static wm_status conclude(void *model) {
    const wm_sph *sph = model;
    const wm_location where = sph->description->sph->where;
    WM_FOR_SETS (set, sph)
        if (sph->sets[set].substeps > 0 && sph->sets[set].count == 0 && sph->sets[set].expected_count > 0)
            wm_warn(where, "all the %s has left through open sides", sph->sets[set].name);
    // Now and then a lone jet is held; more often means that the flow is not resolved in time.
    if (sph->control.held > sph->context.clock->step)
        wm_warn(where,
                "particles outran their neighbour lists and were held back %" PRId64
                " times; use a smaller time step",
                sph->control.held);
    WM_FOR_HOOKS (feature, sph, conclude)
        (*feature)->conclude(sph);
    return WM_OK;
}

static wm_status figures(void *model, wm_figures *list) {
    wm_sph *sph = model;
    int64_t bytes_sent = sph->exchange ? (int64_t)wm_exchange_bytes_sent(sph->exchange) : 0;
    WM_TRY(wm_ranks_reduce(sph->ranks, &bytes_sent, 1, WM_I64, WM_SUM));
    WM_FOR_SETS (set, sph) {
        const char *name = wm_arena_print(&sph->arena, "%s_particles", sph->sets[set].name);
        WM_TRY_MEMORY(name);
        WM_APPEND(list, (wm_figure){name, sph->sets[set].count});
    }
    const wm_figure all[] = {{"lost_particles", sph->control.lost},
                             {"held_particles", sph->control.held},
                             {"rebuilds", sph->control.rebuilds},
                             {"decompositions", sph->cut_count},
                             {"highest_load_percent", (int64_t)ceil(100 * sph->worst_imbalance)},
                             {"exchanged_bytes", bytes_sent}};
    for (size_t index = 0; index < WM_COUNT(all); index++)
        WM_APPEND(list, all[index]);
    WM_SPH_HOOK(sph, figures, sph, list);
    return WM_OK;
}

static wm_status control(void *model, wm_control *request) {
    wm_sph *sph = model;
    WM_SPH_HOOK(sph, control, sph, request);
    return WM_OK;
}

const wm_model_type wm_sph_model = {.name = "sph",
                                    .create = create,
                                    .destroy = destroy,
                                    .describe = wm_sph_describe,
                                    .start = start,
                                    .restore = restore,
                                    .amend = amend,
                                    .step = wm_sph_step,
                                    .drain = drain,
                                    .save = wm_sph_save,
                                    .snapshot = snapshot,
                                    .conclude = conclude,
                                    .figures = figures,
                                    .control = control};
