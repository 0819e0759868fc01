#include "engine/coupling/model.h"

#include "engine/coupling/particles.h"
#include "engine/coupling/probes.h"
#include "engine/coupling/solve.h"
#include "engine/fdtd/monitors/snapshot.h"
#include "engine/sph/model.h"
#include "engine/util/log.h"
#include "engine/util/number_text.h"

#include <stdlib.h>
#include <string.h>

// Of what lies under "coupling/" in a checkpoint.
enum { STATE_VERSION = 1 };

typedef struct coupled_model {
    wm_model_context context;
    wm_arena arena;
    wm_case liquid_case, field_case;
    void *sph;
    wm_simulation fields; // with a clock and probe tables of their own
    wm_coupling_plan plan;
    wm_lattice lattice;
    wm_liquid liquid;
    wm_medium medium;
    wm_solve_probes probes;

    int64_t solves, solves_cut_short, field_steps;
    wm_heating_reading heating;
} coupled_model;

static wm_status create_fields(coupled_model *model) {
    const wm_scheme schemes[WM_MOST_SCHEMES] = {model->context.scheme[1]};
    WM_TRY(wm_simulation_create(&wm_fdtd_model, schemes, &model->field_case, model->context.partitions,
                                &model->fields));
    const wm_fdtd_insides fields = wm_fdtd_model_insides(model->fields.model);
    wm_medium_join(&model->medium, &fields);
    return WM_OK;
}

static wm_status create(const wm_model_context *context, void **handle) {
    coupled_model *model = *handle = calloc(1, sizeof *model);
    WM_TRY_MEMORY(model);
    model->context = *context;
    model->liquid_case = wm_case_of_liquid(context->description);
    model->field_case = wm_case_of_fields(context->description);
    wm_model_context of_liquid = *context;
    of_liquid.description = &model->liquid_case;
    WM_TRY(wm_ranks_agree(context->partitions->ranks, wm_sph_model.create(&of_liquid, &model->sph)));
    WM_TRY(create_fields(model));

    const wm_sph *sph = model->sph;
    const wm_fdtd_insides fields = wm_fdtd_model_insides(model->fields.model);
    WM_TRY(wm_coupling_plan_make(context, &fields, &model->arena, &model->plan));
    wm_lattice_plan(&model->plan, &fields.plan->grid, sph->lattice.step, &model->lattice);
    WM_TRY(wm_medium_plan(&model->lattice, fields.plan, &model->arena, &model->medium));
    return wm_solve_probes_plan(&model->plan, &model->fields, context->probes, &model->arena, &model->probes);
}

static void destroy(void *handle) {
    coupled_model *model = handle;
    wm_exchange_destroy(model->lattice.exchange);
    wm_liquid_close(&model->liquid);
    wm_medium_close(&model->medium);
    wm_simulation_destroy(&model->fields);
    wm_sph_model.destroy(model->sph);
    wm_arena_free(&model->arena);
    free(model);
}

static void describe_coupling(const coupled_model *model, wm_text *text) {
    const wm_coupling_plan *plan = &model->plan;
    const wm_coupling_case *coupling = plan->coupling;
    const wm_sph_case *sph = plan->description->sph;
    wm_text_print(text, "solves      %.0f, one every %g s; ",
                  floor(plan->description->time.end.value * (1 + 1e-9) / coupling->interval) + 1,
                  coupling->interval);
    if (coupling->is_steady)
        wm_text_print(text, "each carries on until the fields have settled to %g\n",
                      coupling->tolerance.value);
    else
        wm_text_print(text, "each runs the pulse for at most %.4g s\n", coupling->fields.time.end.value);
    for (size_t fluid = 0; fluid < sph->fluid_count; fluid++)
        wm_text_print(text,
                      "%-11s '%s' starts with a permittivity of %.4g and a loss factor of %.4g at %.4g Hz\n",
                      fluid == 0 ? "liquid" : "", sph->fluids[fluid].name, creal(plan->at_start[fluid]),
                      cimag(plan->at_start[fluid]), plan->frequency);
    if (plan->source_power > 0)
        wm_text_print(text, "sources     %.4g %s as they are driven\n", plan->source_power,
                      wm_fdtd_power_unit(plan->description->dimensions));
    wm_text_print(text, "lattice    ");
    for (int axis = 0; axis < wm_fdtd_axis_count(plan->description->dimensions); axis++)
        wm_text_print(text, "%s %d", axis > 0 ? " x" : "", model->lattice.nodes[axis]);
    wm_text_print(text, " nodes, %.4g m apart along x\nmemory      about %s more on this rank\n",
                  model->lattice.spacing[0], wm_bytes_format(model->medium.bytes).characters);
}

static wm_status describe(void *handle, wm_text *text) {
    const coupled_model *model = handle;
    wm_text_print(text, "== The liquid\n");
    WM_TRY(wm_sph_model.describe(model->sph, text));
    wm_text_print(text, "\n== The fields, in one solve\n");
    WM_TRY(wm_fdtd_model.describe(model->fields.model, text));
    wm_text_print(text, "\n== The coupling\n");
    describe_coupling(model, text);
    return wm_text_status(text);
}

static wm_status open_transfers(coupled_model *model) {
    if (model->lattice.exchange)
        return WM_OK;
    WM_TRY(wm_exchange_create(model->context.partitions, &model->lattice.exchange));
    WM_TRY(wm_liquid_open(&model->lattice, model->sph, &model->medium.lit, &model->arena, &model->liquid));
    return wm_medium_open(&model->medium, wm_fdtd_model_insides(model->fields.model).plan, &model->arena);
}

// A stated power holds for the whole interval, so it is taken in the middle.
static wm_status heat_liquid(coupled_model *model, const wm_solve_outcome *outcome) {
    const wm_coupling_plan *plan = &model->plan;
    const wm_coupling_case *coupling = plan->coupling;
    const double time = model->context.clock->time + coupling->interval / 2;
    const double stated = wm_expression_value(coupling->power, NULL, time);
    if (!(stated >= 0 && isfinite(stated))) {
        wm_error_set(coupling->heating_where, "the power is %g at t = %g s; it must be 0 or more", stated,
                     time);
        return model->solves == 0 ? WM_BAD_INPUT : WM_FAILED;
    }
    wm_heating_reading *heating = &model->heating;
    heating->share = plan->source_power > 0 ? outcome->power / plan->source_power : 0;
    heating->power = coupling->heating == WM_HEATING_SOURCE_POWER     ? stated * heating->share
                     : coupling->heating == WM_HEATING_ABSORBED_POWER ? stated
                                                                      : outcome->power;
    if (outcome->power == 0)
        wm_warn(coupling->heating_where,
                "the liquid absorbs nothing: it has no loss, or the fields do not reach it");
    WM_TRY(wm_medium_spread(&model->medium, &outcome->absorption));
    WM_TRY(wm_patches_pass(&model->lattice, &model->medium.patches, &model->liquid.patches,
                           wm_power_channels(plan)));
    return wm_liquid_heat(&model->liquid, &heating->power);
}

// A pulse starts from nothing each time, with all of its probes.
static wm_status solve_fields(coupled_model *model, wm_solve_outcome *outcome) {
    const bool is_steady = model->plan.coupling->is_steady;
    if (model->solves > 0 && !is_steady) {
        wm_simulation_destroy(&model->fields);
        WM_TRY(create_fields(model));
        WM_TRY(wm_simulation_start(&model->fields));
    }
    const wm_fdtd_insides fields = wm_fdtd_model_insides(model->fields.model);
    WM_TRY(wm_liquid_deposit(&model->liquid));
    WM_TRY(wm_patches_pass(&model->lattice, &model->liquid.patches, &model->medium.patches,
                           wm_liquid_channels(&model->plan)));
    WM_TRY(wm_medium_lay(&model->medium, &fields));
    WM_TRY(wm_solve_fields(&model->fields, &model->medium, outcome));
    return is_steady ? WM_OK : wm_simulation_conclude(&model->fields);
}

static wm_status couple(coupled_model *model) {
    const wm_coupling_case *coupling = model->plan.coupling;
    wm_solve_outcome outcome;
    // The fields would say the same after each solve, with other figures.
    wm_log_mute(model->solves > 0);
    const wm_status status = solve_fields(model, &outcome);
    wm_log_mute(false);
    WM_TRY(status);
    if (outcome.is_cut_short)
        wm_warn(coupling->fields.time.end.where,
                "the fields had not %s after %.4g s; set a later 'fdtd.time.end'",
                coupling->is_steady ? "settled" : "decayed", coupling->fields.time.end.value);
    WM_TRY(model->plan.heats ? heat_liquid(model, &outcome) : WM_OK);
    model->solves++;
    model->solves_cut_short += outcome.is_cut_short;
    model->field_steps += outcome.steps;
    return wm_solve_probes_record(&model->probes, &model->fields, model->context.clock->time,
                                  &model->heating);
}

static wm_status start(void *handle) {
    coupled_model *model = handle;
    WM_TRY(wm_sph_model.start(model->sph));
    WM_TRY(open_transfers(model));
    WM_TRY(wm_simulation_start(&model->fields));
    return couple(model);
}

static wm_status step(void *handle) {
    coupled_model *model = handle;
    const wm_clock *clock = model->context.clock;
    WM_TRY(wm_sph_model.step(model->sph));
    model->heating.energy += model->heating.power * clock->last_step_size;
    return wm_clock_is_due(clock, model->plan.coupling->interval) ? couple(model) : WM_OK;
}

// The fields are drained at the end of each solve.
static wm_status drain(void *handle) {
    const coupled_model *model = handle;
    return wm_sph_model.drain(model->sph);
}

static wm_status archive_counts(const wm_fdtd_archive *archive, coupled_model *model) {
    int32_t version = STATE_VERSION;
    WM_TRY(wm_fdtd_archive_values(archive, "coupling/version", WM_I32, 1, &version));
    if (version != STATE_VERSION)
        return wm_refuse("the stored coupling has format %d, but this Wavemote reads format %d", version,
                         STATE_VERSION);
    wm_clock *clock = &model->fields.clock;
    const struct {
        const char *path;
        wm_type type;
        void *value;
    } values[] = {{"coupling/solves", WM_I64, &model->solves},
                  {"coupling/solves_cut_short", WM_I64, &model->solves_cut_short},
                  {"coupling/field_steps", WM_I64, &model->field_steps},
                  {"coupling/absorbed_power", WM_F64, &model->heating.power},
                  {"coupling/absorbed_energy", WM_F64, &model->heating.energy},
                  {"coupling/field_clock/step", WM_I64, &clock->step},
                  {"coupling/field_clock/time", WM_F64, &clock->time},
                  {"coupling/field_clock/last_step_size", WM_F64, &clock->last_step_size}};
    for (size_t index = 0; index < WM_COUNT(values); index++)
        WM_TRY(
            wm_fdtd_archive_values(archive, values[index].path, values[index].type, 1, values[index].value));
    return WM_OK;
}

static wm_status archive_fills(const wm_fdtd_archive *archive, const coupled_model *model) {
    if (!model->plan.coupling->shows_fill)
        return WM_OK;
    const wm_fdtd_solver *solver = wm_fdtd_model_insides(model->fields.model).solvers;
    return wm_fdtd_archive_nodes(archive, "coupling/fill", solver->subdomains, &model->medium.fill, 0);
}

static wm_status restore(void *handle, wm_reader *reader) {
    coupled_model *model = handle;
    const wm_fdtd_archive archive = {.reader = reader};
    WM_TRY(archive_counts(&archive, model));
    WM_TRY(wm_sph_model.restore(model->sph, reader));
    WM_TRY(wm_ranks_agree(model->context.partitions->ranks, open_transfers(model)));
    WM_TRY(wm_fdtd_model.restore(model->fields.model, reader));
    return archive_fills(&archive, model);
}

static wm_status amend(void *handle, wm_reader *reader, const char *path) {
    const coupled_model *model = handle;
    return strncmp(path, "sph/", strlen("sph/")) == 0
               ? wm_sph_model.amend(model->sph, reader, path)
               : wm_fdtd_model.amend(model->fields.model, reader, path);
}

static wm_status save(void *handle, wm_writer *writer) {
    coupled_model *model = handle;
    const wm_fdtd_archive archive = {.writer = writer};
    WM_TRY(archive_counts(&archive, model));
    WM_TRY(wm_sph_model.save(model->sph, writer));
    WM_TRY(wm_fdtd_model.save(model->fields.model, writer));
    return archive_fills(&archive, model);
}

static wm_status snapshot_fields(const coupled_model *model, wm_snapshot_writer *writer) {
    const wm_fdtd_insides fields = wm_fdtd_model_insides(model->fields.model);
    const bool names_only_fill =
        model->field_case.snapshots.field_count == 0 && model->context.description->snapshots.field_count > 0;
    return wm_fdtd_snapshot(fields.solvers, names_only_fill ? 0 : fields.snapshot_components,
                            &model->medium.fill, model->plan.coupling->shows_fill, writer);
}

static wm_status snapshot(void *handle, wm_snapshot_writer *writer) {
    const coupled_model *model = handle;
    WM_TRY(model->liquid_case.snapshots.every > 0 ? wm_sph_model.snapshot(model->sph, writer) : WM_OK);
    return model->field_case.snapshots.every > 0 ? snapshot_fields(model, writer) : WM_OK;
}

static wm_status conclude(void *handle) {
    const coupled_model *model = handle;
    return wm_sph_model.conclude(model->sph);
}

static wm_status figures(void *handle, wm_figures *list) {
    const coupled_model *model = handle;
    WM_TRY(wm_sph_model.figures(model->sph, list));
    WM_TRY(model->fields.model ? wm_fdtd_model.figures(model->fields.model, list) : WM_OK);
    WM_APPEND(list, (wm_figure){"field_solves", model->solves});
    WM_APPEND(list, (wm_figure){"field_solves_cut_short", model->solves_cut_short});
    WM_APPEND(list, (wm_figure){"field_steps", model->field_steps});
    return WM_OK;
}

static wm_status control(void *handle, wm_control *request) {
    return wm_sph_model.control(((coupled_model *)handle)->sph, request);
}

const wm_model_type wm_coupled_model = {.name = "sph and fdtd",
                                        .create = create,
                                        .destroy = destroy,
                                        .describe = describe,
                                        .start = start,
                                        .restore = restore,
                                        .amend = amend,
                                        .step = step,
                                        .drain = drain,
                                        .save = save,
                                        .snapshot = snapshot,
                                        .conclude = conclude,
                                        .figures = figures,
                                        .control = control};
