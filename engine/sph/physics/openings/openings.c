// Openings as a feature: their calcs, their probe and their checkpoints.
#include "engine/sph/physics/openings/openings.h"

#include "engine/geometry/space/vector.h"

// A level may rise over an empty buffer while nothing moves.
enum { MOST_STEPS_UNFED = 32 };
// What is given is tried at so many times before the run.
enum { CHECKED_TIMES = 101 };
enum { STATE_VALUES = sizeof(wm_opening_state) / sizeof(double) };

static const char state_path[] = "sph/openings";

static const wm_calc opening_state = {
    .name = "opening_state",
    .reads = "position velocity density rest_density? elastic_stress?",
    .writes = "velocity density damping_pressure opening opening_normal opening_excess"};
static const wm_calc calcs[] = {{.name = "opening_lag",
                                 .reads = "position pressure velocity opening opening_normal",
                                 .neighbour_reads = {"position pressure velocity density"},
                                 .integrating = true,
                                 .leaves = "opening_lag opening_lead"},
                                {.name = "opening_rates",
                                 .reads = "position velocity density pressure local_crowding rest_density? "
                                          "opening opening_normal opening_lag opening_lead",
                                 .writes = "position velocity density elastic_stress? hourglass_force?",
                                 .integrating = true,
                                 .overrules = true},
                                {0}};
static const wm_sph_property properties[] = {
    {"opening", "1", WM_SPH_WHOLE | WM_SPH_INTERNAL_STATE},
    {"opening_normal", "1", WM_SPH_VECTOR | WM_SPH_HALO_STATE | WM_PROPERTY_INTERNAL},
    {"opening_excess", "Pa", WM_SPH_INTERNAL_STATE}, // before an opening, over the given pressure
    {"opening_lag", "Pa or m/s", WM_PROPERTY_INTERNAL},
    {"opening_lead", "1", WM_PROPERTY_INTERNAL},
    {0}};

static bool is_used(const wm_sph_case *description) {
    return description->opening_count > 0;
}

#define PRINT_PLACE(NAME, name, count)                                                                       \
    wm_text_print(&sph->common_code, "#define OPENING_" #NAME " %zu\n",                                      \
                  offsetof(wm_opening_numbers, name) / sizeof(double));

static wm_status declare(wm_sph *sph) {
    WM_OPENING_NUMBERS(PRINT_PLACE)
    wm_text_print(&sph->common_code, "#define OPENING_NUMBERS %zu\n",
                  sizeof(wm_opening_numbers) / sizeof(double));
    WM_TRY(wm_source_append(&sph->common_code, "sph/physics/openings/buffer.cl"));
    // Just after the stop at the sides, so that the equation of state sees what it sets.
    return wm_sph_insert_calc(sph, &opening_state, 1);
}

typedef struct opening_line {
    const wm_sph *sph;
    const wm_opening_plan *plan;
    const double *mouth;
} opening_line;

// That of the flow, or of a fall from the level, or of a jet from the pressure.
static double speed_from(const void *context, double time, double interval) {
    const opening_line *line = context;
    const wm_sph *sph = line->sph;
    const wm_opening *opening = line->plan->description;
    const int up = sph->lattice.dimensions - 1;
    const double given = wm_history_value(opening->given, line->mouth, time);
    (void)interval;
    switch (opening->kind) {
    case WM_OPENING_FLOW_RATE:
        return 1.5 * fabs(given) / wm_opening_critical_area(sph, line->plan, given, time);
    case WM_OPENING_SPEED:
        return 1.5 * fabs(given);
    case WM_OPENING_LEVEL:
        return sqrt(2 * fabs(wm_opening_gravity(sph, time) * fmax(given - sph->lattice.domain_min[up], 0) -
                             sph->survey.pressure_datum / sph->constants.rest_density));
    default:
        return sqrt(2 * fabs(given - sph->survey.pressure_datum) / sph->constants.rest_density);
    }
}

// A level stands in for the fall of the fluid under it.
static void expect_speeds(wm_sph *sph, const wm_opening_plan *plan) {
    const int up = sph->lattice.dimensions - 1;
    const wm_opening_kind kind = plan->description->kind;
    for (size_t part = 0; part < 5; part++) {
        const opening_line line = {sph, plan, plan->lines[part * (plan->line_count - 1) / 4].mouth};
        const double speed = wm_sph_speed_ahead(sph->description, speed_from, &line);
        if (kind <= WM_OPENING_SPEED)
            sph->survey.highest_speed = fmax(sph->survey.highest_speed, speed);
        else
            sph->survey.highest_pressure =
                fmax(sph->survey.highest_pressure, sph->constants.rest_density * speed * speed / 2);
    }
    if (kind != WM_OPENING_LEVEL)
        sph->survey.fall[up] =
            fmax(sph->survey.fall[up],
                 plan->lines->mouth[up] - sph->lattice.domain_min[up] + sph->lattice.spacing);
}

static wm_status check_finite(const wm_opening *opening, const double point[3], double time) {
    if (!isfinite(wm_history_value(opening->given, point, time) +
                  (opening->level ? wm_history_value(opening->level, point, time) : 0)))
        return wm_refuse_at(opening->where, "what '%s' is given has no finite value at t = %.6g s",
                            opening->name, time);
    return WM_OK;
}

static wm_status check_given(const wm_sph *sph, const wm_opening_plan *plan) {
    const wm_opening *opening = plan->description;
    double gravity[3];
    wm_sph_central_gravity(sph->description, 0, gravity);
    if (opening->level && !(wm_opening_gravity(sph, 0) > 0.99 * sqrt(wm_dot(gravity, gravity))))
        return wm_refuse_at(opening->where, "the 'level' of '%s' needs gravity along -%c", opening->name,
                            "xyz"[sph->lattice.dimensions - 1]);
    wm_history_check_times(opening->given, sph->description->time.end.value);
    if (opening->level && opening->level != opening->given)
        wm_history_check_times(opening->level, sph->description->time.end.value);
    for (const wm_opening_line *line = plan->lines; line < plan->lines + plan->line_count; line++)
        WM_TRY(check_finite(opening, line->mouth, 0));
    for (int sample = 1; sample < CHECKED_TIMES; sample++)
        WM_TRY(check_finite(opening, plan->lines->mouth,
                            sph->description->time.end.value * sample / CHECKED_TIMES));
    return WM_OK;
}

static wm_status write_openings(wm_sph *sph) {
    wm_sph_openings *all = wm_openings_of(sph);
    all->first_number = sph->literals.count;
    WM_FOR_OPENINGS(plan, sph) {
        double numbers[sizeof plan->numbers / sizeof(double)];
        memcpy(numbers, &plan->numbers, sizeof numbers);
        for (size_t index = 0; index < WM_COUNT(numbers); index++)
            WM_APPEND(&sph->literals, numbers[index]);
    }
    wm_text_print(&sph->pass_code,
                  "#define OPENING_COUNT %zu\n#define FIRST_OPENING_NUMBER %zu\n#define SET_OPENING_VALUE",
                  all->count, all->first_number);
    WM_FOR_OPENINGS(plan, sph) {
        wm_text_print(&sph->pass_code, " if (opening == %d)", (int)(plan - all->plans));
        if (plan->description->given->count > 0)
            wm_text_print(&sph->pass_code, " given = TABLE_VALUE(numbers);");
        else
            WM_TRY(wm_sph_print_assignment(sph, "given", -1, plan->description->given->expression));
    }
    wm_text_print(&sph->pass_code, "\n");
    return wm_source_append(&sph->pass_code, "sph/physics/openings/opening_numbers.cl");
}

static wm_status plan_openings(wm_sph *sph) {
    wm_sph_openings *all = wm_openings_of(sph);
    all->count = sph->description->sph->opening_count;
    WM_TAKE(&sph->arena, all->plans, all->count);
    WM_TAKE(&sph->arena, all->states, all->count);
    for (size_t index = 0; index < all->count; index++) {
        wm_opening_plan *plan = &all->plans[index];
        *plan = (wm_opening_plan){.description = &sph->description->sph->openings[index],
                                  .state = &all->states[index]};
        WM_TRY(wm_opening_lay_lines(sph, plan));
        WM_TRY(check_given(sph, plan));
        plan->state->factor = plan->description->kind == WM_OPENING_FLOW_RATE
                                  ? 1 / ((double)plan->line_count * plan->line_area)
                                  : 1;
        expect_speeds(sph, plan);
    }
    size_t count;
    WM_TRY(wm_openings_fill_buffers(sph, NULL, &count));
    sph->sets[WM_FLUID].expected_count += (double)count;
    sph->sets[WM_FLUID].id_limit = INT64_MAX;
    return write_openings(sph);
}

static void describe(const wm_sph *sph, wm_text *text) {
    WM_FOR_OPENINGS(plan, sph)
    wm_text_print(text,
                  "opening %s: %zu particles across it, for %.4g %s, and a buffer of %.4g m behind it\n",
                  plan->description->name, plan->line_count, (double)plan->line_count * plan->line_area,
                  sph->lattice.dimensions == 2 ? "m" : "m^2", wm_opening_room(sph, plan));
}

static wm_status write_program(const wm_sph *sph, wm_text *code) {
    (void)sph;
    return WM_APPEND_SOURCES(code, "primitives/exact_sum.cl", "sph/probes/sums.cl",
                             "sph/physics/openings/tally.cl");
}

static wm_status open_buffers(wm_sph *sph) {
    wm_sph_openings *all = wm_openings_of(sph);
    all->sums = wm_arena_take(&sph->arena, 2 * (size_t)sph->subdomain_count, sizeof(wm_buffer *));
    WM_TRY_MEMORY(all->sums);
    all->depths = all->sums + sph->subdomain_count;
    for (int local = 0; local < sph->subdomain_count; local++) {
        wm_sph_subdomain *sub = &sph->subdomains[local];
        WM_TRY(wm_sph_new_buffer(sub, "openings", WM_U64, all->count * WM_OPENING_SUMS * WM_EXACT_SUM_WORDS,
                                 &all->sums[local]));
        WM_TRY(wm_sph_new_buffer(sub, "openings", WM_U32, all->cell_count, &all->depths[local]));
    }
    return WM_OK;
}

static wm_status place(const wm_sph *sph, wm_sph_batch *batch, uint64_t first, uint64_t stride) {
    (void)stride;
    return first == 0 ? wm_openings_fill_buffers(sph, batch, &(size_t){0}) : WM_OK;
}

// The first stage finds this for the case's own fluids.
static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    double normal[3] = {0}, number = 0;
    WM_FOR_OPENINGS(plan, sph)
    if (plan->description->fluid == site->source) {
        memcpy(normal, plan->numbers.axes + 6, sizeof normal);
        number = (double)(plan - wm_openings_of(sph)->plans) + 1;
    }
    wm_sph_fill_at(batch, wm_sph_find_property(&sph->sets[WM_FLUID], "opening_normal"), normal);
    wm_sph_fill(batch, "opening", number);
    return WM_OK;
}

// Kernels get a table as a straight line over the step, so it may be of any length.
static wm_status follow_tables(wm_sph *sph, double step_size) {
    const double time = sph->context.clock->time;
    bool has_table = false;
    WM_FOR_OPENINGS(plan, sph) {
        const wm_history *given = plan->description->given;
        if (given->count == 0)
            continue;
        has_table = true;
        const double start = wm_history_value(given, NULL, time);
        plan->numbers.table[0] = start;
        plan->numbers.table[1] =
            step_size > 0 ? (wm_history_value(given, NULL, time + step_size) - start) / step_size : 0;
    }
    return has_table ? wm_openings_publish(sph) : WM_OK;
}

static wm_status begin_step(wm_sph *sph, const wm_scheme *scheme, double step_size) {
    (void)scheme;
    const double time = sph->context.clock->time;
    WM_FOR_OPENINGS(plan, sph) {
        WM_TRY(check_finite(plan->description, plan->lines->mouth, time + step_size));
        if (plan->description->kind == WM_OPENING_FLOW_RATE)
            plan->state->wanted += step_size * wm_history_value(plan->description->given, plan->lines->mouth,
                                                                time + step_size / 2);
    }
    return follow_tables(sph, step_size);
}

static bool needs_rebuild(const wm_sph *sph) {
    return sph->context.clock->step % MOST_STEPS_UNFED == 0;
}

static wm_status sample(wm_sph *sph, const wm_sph_reading *reading, size_t row_slot) {
    const wm_opening_plan *plan = &wm_openings_of(sph)->plans[reading->probe->opening];
    WM_FOR_SUBDOMAINS (sub, sph) {
        WM_TRY(wm_opening_tally(sph, sub, plan, sub->samples, row_slot + reading->slot, NULL));
        if (sub->index == 0)
            WM_TRY(WM_SPH_RUN(&sub->sets[WM_FLUID],
                              sub->programs[wm_sph_place_of(sph, &wm_sph_openings_feature)], "count_added", 1,
                              WM_BUFFER("samples", sub->samples),
                              WM_UNSIGNED("slot", row_slot + reading->slot),
                              WM_UNSIGNED("added", (int64_t)plan->state->added)));
    }
    return WM_OK;
}

static void read_flow(const wm_sph *sph, const wm_sph_reading *reading, const wm_exact_sum *sums,
                      double *values) {
    const wm_opening_state *state = &wm_openings_of(sph)->states[reading->probe->opening];
    values[0] = sph->lattice.volume * wm_exact_sum_value(&sums[WM_SUM_FLOW]);
    values[1] = sph->lattice.volume * (state->held_at_start - wm_exact_sum_value(&sums[WM_SUM_HELD]));
}

static wm_status plan_probe(wm_sph *sph, wm_sph_reading *reading) {
    if (reading->probe->kind != WM_PROBE_FLOW_THROUGH)
        return WM_OK;
    wm_sph_add_column(reading, "flow_rate", -1, sph->lattice.dimensions == 2 ? "m^2/s" : "m^3/s");
    wm_sph_add_column(reading, "volume", -1, sph->lattice.dimensions == 2 ? "m^2" : "m^3");
    reading->slot_count = WM_OPENING_SUMS;
    reading->sample = sample;
    reading->read = read_flow;
    return WM_OK;
}

static wm_status save(wm_sph *sph, wm_writer *writer) {
    const wm_sph_openings *all = wm_openings_of(sph);
    return writer->values(writer, state_path, WM_F64, STATE_VALUES * all->count, all->states);
}

static wm_status restore(wm_sph *sph, wm_reader *reader) {
    const wm_sph_openings *all = wm_openings_of(sph);
    WM_TRY(reader->values(reader, state_path, WM_F64, STATE_VALUES * all->count, all->states));
    return wm_openings_publish(sph);
}

static wm_status figures(const wm_sph *sph, wm_figures *list) {
    int64_t born = 0;
    WM_FOR_OPENINGS(plan, sph)
    born += (int64_t)plan->state->born;
    WM_APPEND(list, (wm_figure){"particles_from_openings", born});
    return WM_OK;
}

const wm_sph_feature wm_sph_openings_feature = {.is_used = is_used,
                                                .calcs = calcs,
                                                .properties = properties,
                                                .state_size = sizeof(wm_sph_openings),
                                                .declare = declare,
                                                .plan = plan_openings,
                                                .plan_probe = plan_probe,
                                                .describe = describe,
                                                .write_program = write_program,
                                                .open = open_buffers,
                                                .place = place,
                                                .fill = fill,
                                                .start = wm_openings_start,
                                                .before_step = begin_step,
                                                .needs_rebuild = needs_rebuild,
                                                .before_rebuild = wm_openings_feed,
                                                .save = save,
                                                .restore = restore,
                                                .figures = figures};
