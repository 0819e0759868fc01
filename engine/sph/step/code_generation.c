#include "engine/sph/step/code_generation.h"

#include "engine/sph/physics/heat/heat.h"
#include "engine/sph/probes/totals.h"
#include "engine/sph/step/case_code.h"

#include <stdio.h>
#include <stdlib.h>

// The part of a vector type's name that gives its width.
static void print_width(wm_text *source, int width) {
    if (width > 1)
        wm_text_print(source, "%d", width);
}

static void define_width(wm_text *source, const char *name, int width) {
    wm_text_print(source, "#define %s ", name);
    print_width(source, width);
    wm_text_print(source, "\n");
}

static void print_field(wm_text *source, const wm_property *property, int lanes) {
    wm_text_print(source, " %s", wm_type_name(property->type));
    print_width(source, lanes);
    wm_text_print(source, property->components > 1 ? " %s%s[%d];" : " %s%s;", wm_sph_field_prefix(property),
                  property->name, property->components);
}

static void print_fields(wm_text *source, const wm_property_table *table, int row_kind, int lanes) {
    for (int index = 0; index < table->count; index++)
        if (wm_sph_row_kind(&table->properties[index]) == row_kind)
            print_field(source, &table->properties[index], lanes);
}

#define PRINT_SCALAR(name) wm_text_print(source, " real %s;", #name);
#define PRINT_ARRAY(name, count) wm_text_print(source, " real %s[%d];", #name, count);

static void print_types(const wm_sph *sph, int own_set, wm_text *source) {
    static const char *const row_names[] = {"record", "detail"};
    wm_text_print(source, "#define FLUID %d\n#define WALL %d\n#define OWN_SET %d\n", WM_FLUID, WM_WALL,
                  own_set);
    for (int kind = 0; kind < WM_ROW_KINDS; kind++) {
        for (int set = 0; set < WM_SPH_SETS; set++) {
            wm_text_print(source, "typedef struct __attribute__((aligned(%zu))) {",
                          wm_sph_row_alignment(kind));
            print_fields(source, &sph->physics.tables[set], kind, 1);
            wm_text_print(source, " } %s_%s;\n", sph->physics.tables[set].name, row_names[kind]);
        }
        wm_text_print(source, "typedef %s_%s own_%s;\n", sph->physics.tables[own_set].name, row_names[kind],
                      row_names[kind]);
    }
    wm_text_print(source, "typedef struct {");
    WM_SPH_NUMBERS(PRINT_SCALAR, PRINT_ARRAY)
    if (sph->description->precision == WM_F32) {
        WM_SPH_KEPT_WEIGHTS(PRINT_ARRAY)
    }
    wm_text_print(source, " } sph_numbers;\n#define MOST_STAGES %d\n", WM_MAX_STAGES);
}

static wm_status append_files(wm_text *source, const char *const *paths, size_t count) {
    for (size_t index = 0; index < count; index++)
        WM_TRY(wm_source_append(source, paths[index]));
    return WM_OK;
}

static wm_status begin_program(const wm_sph *sph, const wm_sph_part *part, int own_set, int lanes,
                               wm_text *source) {
    wm_text_print(source,
                  "#define DIMENSIONS %d\n#define IS_GPU %d\n#define LANES %d\n#define SHARE %d\n#define "
                  "LIST_BLOCK %d\n",
                  sph->lattice.dimensions, wm_device_describe(part->device)->is_gpu, lanes,
                  part->tuning.share, part->tuning.list_block);
    define_width(source, "LANES_SUFFIX", lanes);
    define_width(source, "CLUSTER_SUFFIX", lanes * part->tuning.share);
    wm_sph_print_traits(sph, source);
    wm_text_print(source, "#define HAS_HEAT %d\n#define HAS_HEATED_WALLS %d\n",
                  sph->description->sph->heat != NULL, wm_sph_has_heated_walls(sph->description));
    print_types(sph, own_set, source);
    return append_files(source, (const char *[]){"sph/particles/types.cl", "sph/particles/cells.cl"}, 2);
}

static wm_status append_smoothing(const wm_sph *sph, wm_text *source) {
    wm_text_print(source, "#define SMOOTHING_KERNEL %d\n", sph->description->sph->kernel);
    return wm_source_append(source, "sph/setup/smoothing.cl");
}

// Starts the build, if writing the source went well, and frees the source.
static wm_status build(const wm_sph *sph, const wm_sph_part *part, const char *name, wm_status written,
                       wm_text *source, wm_program **program) {
    wm_status status = written == WM_OK ? wm_text_status(source) : written;
    if (status == WM_OK)
        status = wm_program_start(part->device, name, source, sph->description->precision, program);
    wm_text_free(source);
    return status;
}

static wm_status write_set_program(const wm_sph *sph, const wm_sph_part *part, int set, wm_text *source) {
    WM_TRY(begin_program(sph, part, set, part->tuning.lanes, source));
    return append_files(source,
                        (const char *[]){"sph/particles/sort.cl", "sph/particles/send_lists.cl",
                                         "sph/particles/neighbours.cl", "sph/particles/export.cl"},
                        4);
}

static wm_status write_scalar_program(const wm_sph *sph, const wm_sph_part *part, int own_set,
                                      const wm_text *code, wm_text *source) {
    WM_TRY(wm_text_status(code));
    WM_TRY(begin_program(sph, part, own_set, 1, source));
    wm_source_place_constants(source, 0, sph->description->precision);
    WM_TRY(append_smoothing(sph, source));
    wm_text_print(source, "\n%s", wm_text_string(code));
    return WM_OK;
}

wm_status wm_sph_build_scalar_program(const wm_sph *sph, const wm_sph_part *part, int own_set,
                                      const char *name, const wm_text *code, wm_program **program) {
    wm_text source = {0};
    return build(sph, part, name, write_scalar_program(sph, part, own_set, code, &source), &source, program);
}

static wm_status write_probe_program(const wm_sph *sph, const wm_sph_part *part, wm_text *source) {
    WM_TRY(write_scalar_program(sph, part, WM_FLUID, &(wm_text){0}, source));
    WM_TRY(append_files(source, (const char *[]){"primitives/exact_sum.cl", "sph/probes/probes.cl"}, 2));
    for (size_t index = 0; index < sph->description->sph->probe_count; index++)
        if (wm_sph_is_total(&sph->description->sph->probes[index]))
            return wm_source_append(source, "sph/probes/totals.cl");
    return WM_OK;
}

wm_status wm_sph_build_probe_program(const wm_sph *sph, const wm_sph_part *part, wm_program **program) {
    wm_text source = {0};
    return build(sph, part, "SPH probes", write_probe_program(sph, part, &source), &source, program);
}

int wm_sph_kept_stages(const wm_scheme *scheme) {
    int count = scheme->stage_count;
    while (count > 0 && !wm_scheme_keeps_rates(scheme, count - 1))
        count--;
    return count;
}

// Every set has a velocity for its position to follow, so rates always hold those two.
static wm_property_mask rated_besides_position(const wm_pass *pass) {
    return (pass->integrated | wm_property_bit(WM_VELOCITY)) & ~wm_property_bit(WM_POSITION);
}

size_t wm_sph_rate_bytes(const wm_sph *sph) {
    const wm_schedule *schedule = &sph->physics.schedule;
    const wm_property_mask rated =
        rated_besides_position(&schedule->passes[schedule->pass_count - 1]) | wm_property_bit(WM_POSITION);
    size_t bytes = 0;
    for (int index = 0; index < sph->physics.tables[WM_FLUID].count; index++)
        bytes += wm_property_in(rated, index)
                     ? wm_property_bytes(&sph->physics.tables[WM_FLUID].properties[index])
                     : 0;
    return bytes;
}

typedef enum first_argument { NO_ARGUMENT, TYPE_ARGUMENT, ROW_ARGUMENT } first_argument;

// Defines a macro that applies SCALAR or VECTOR to each property in the mask.
static void define_each(wm_text *source, const char *name, const wm_property_table *table,
                        wm_property_mask mask, first_argument first) {
    wm_text_print(source, "#define %s(SCALAR_STEP, VECTOR_STEP)", name);
    for (int index = 0; index < table->count; index++) {
        const wm_property *property = &table->properties[index];
        if (!wm_property_in(mask, index))
            continue;
        wm_text_print(source, " %s_STEP(", property->components > 1 ? "VECTOR" : "SCALAR");
        if (first == TYPE_ARGUMENT)
            wm_text_print(source, "%s, ", wm_type_name(property->type));
        if (first == ROW_ARGUMENT)
            wm_text_print(source, "%s, ", wm_sph_row_kind(property) == WM_RECORD ? "record" : "detail");
        wm_text_print(source, "%s%s)", wm_sph_field_prefix(property), property->name);
    }
    wm_text_print(source, "\n");
}

static void print_pass_properties(const wm_sph *sph, const wm_pass *pass, int lanes, wm_text *source) {
    const wm_property_table *table = &sph->physics.tables[pass->set];
    const wm_property_mask in_record = wm_property_select(table, WM_PROPERTY_HALO),
                           rated = rated_besides_position(pass);
    wm_text_print(source, "#define OWN_RECORDS %s_records\ntypedef struct {", table->name);
    print_fields(source, table, WM_RECORD, lanes);
    wm_text_print(source, " } own_lanes;\n#define OWN_RATE_FIELDS");
    for (int index = 0; index < table->count; index++)
        if (wm_property_in(rated, index))
            print_field(source, &table->properties[index], 1);
    wm_text_print(source, "\n");
    define_each(source, "OWN_RECORD_FIELDS", table, in_record, TYPE_ARGUMENT);
    define_each(source, "INTEGRATED", table, rated, NO_ARGUMENT);
    define_each(source, "PUBLISHED", table, pass->advances ? pass->writes & ~in_record : pass->writes,
                ROW_ARGUMENT);
}

enum { ANY_SOURCE = -1 };

static const char *identifier_of(const wm_calc *calc) {
    const wm_sph_written_calc *written = calc->details;
    return written ? written->identifier : calc->name;
}

static void define_pair_calcs(wm_text *source, const char *name, const wm_pass *pass, int set) {
    wm_text_print(source, "#define %s(STEP)", name);
    for (int index = 0; index < pass->calc_count; index++) {
        const wm_calc *calc = pass->calcs[index];
        if (calc->kind == WM_PAIRWISE && (set == ANY_SOURCE || calc->neighbour_reads[set]))
            wm_text_print(source, " STEP(%s)", identifier_of(calc));
    }
    wm_text_print(source, "\n");
}

static void define_calc_order(wm_text *source, const char *name, const wm_pass *pass, int first, int end) {
    wm_text_print(source, "#define %s(PAIRWISE, POINTWISE)", name);
    for (int index = first; index < end; index++)
        wm_text_print(source, " %s(%s)", pass->calcs[index]->kind == WM_PAIRWISE ? "PAIRWISE" : "POINTWISE",
                      identifier_of(pass->calcs[index]));
    wm_text_print(source, "\n");
}

static void print_pass_calcs(const wm_sph *sph, const wm_pass *pass, wm_text *source) {
    const int before = pass->advances ? pass->advance_after : pass->calc_count;
    wm_text_print(
        source,
        "#define ADVANCES %d\n#define KEPT_STAGES %d\n#define READS_FLUID %d\n#define READS_WALL %d\n",
        pass->advances, pass->advances ? wm_sph_kept_stages(sph->context.scheme) : 0,
        pass->neighbour_reads[WM_FLUID] != 0, pass->neighbour_reads[WM_WALL] != 0);
    define_pair_calcs(source, "PAIR_CALCS", pass, ANY_SOURCE);
    define_pair_calcs(source, "FLUID_CALCS", pass, WM_FLUID);
    define_pair_calcs(source, "WALL_CALCS", pass, WM_WALL);
    define_calc_order(source, "CALCS_BEFORE_ADVANCE", pass, 0, before);
    define_calc_order(source, "CALCS_AFTER_ADVANCE", pass, before, pass->calc_count);
}

static wm_status append_calc(const wm_pass *pass, int index, wm_text *source) {
    const wm_sph_written_calc *written = pass->calcs[index]->details;
    if (written) {
        wm_text_print(source, "\n#line 1 \"generated\"\n#define CALC_TIME k->%s\n%s#undef CALC_TIME\n",
                      pass->advances && index >= pass->advance_after ? "reached_time" : "time",
                      written->text);
        return WM_OK;
    }
    char path[128];
    snprintf(path, sizeof path, "sph/calcs/%s.cl", pass->calcs[index]->name);
    return wm_source_append(source, path);
}

static wm_status write_pass_program(const wm_sph *sph, const wm_sph_part *part, const wm_pass *pass,
                                    const char *name, const wm_text *case_code, wm_text *source) {
    WM_TRY(begin_program(sph, part, pass->set, part->tuning.lanes, source));
    wm_source_place_constants(source, wm_buffer_count(part->constants), sph->description->precision);
    wm_text_print(source, "#define PASS_NAME %s\n%s", name, wm_text_string(case_code));
    print_pass_properties(sph, pass, part->tuning.lanes, source);
    print_pass_calcs(sph, pass, source);
    WM_TRY(append_smoothing(sph, source));
    WM_TRY(append_files(source, (const char *[]){"sph/step/calc.cl", "sph/calcs/pair_forces.cl"}, 2));
    if (sph->physics.user && pass->set == WM_FLUID)
        WM_TRY(wm_source_append(source, "sph/user/pairs.cl"));
    for (int index = 0; index < pass->calc_count; index++)
        WM_TRY(append_calc(pass, index, source));
    if (pass->advances)
        WM_TRY(wm_source_append(source, "sph/step/advance.cl"));
    return wm_source_append(source, "sph/step/pass.cl");
}

static wm_status build_pass(const wm_sph *sph, const wm_sph_part *part, const wm_pass *pass,
                            const wm_text *case_code, wm_sph_pass_code *code) {
    snprintf(code->name, sizeof code->name, "pass_%s",
             pass->advances ? "forces" : identifier_of(pass->calcs[0]));
    wm_text source = {0};
    return build(sph, part, code->name, write_pass_program(sph, part, pass, code->name, case_code, &source),
                 &source, &code->program);
}

static bool samples_forces(const wm_sph_case *description) {
    for (size_t index = 0; index < description->probe_count; index++)
        if (description->probes[index].kind == WM_PROBE_FORCE)
            return true;
    return false;
}

static wm_status build_passes(const wm_sph *sph, wm_sph_part *part, wm_text *case_code,
                              wm_numbers *constants) {
    WM_TRY(wm_sph_additions_write(sph, case_code, constants));
    WM_APPEND(constants, 0); // so that the buffer is never empty
    WM_TRY(wm_sph_write_case(sph, case_code, constants));
    wm_sph_store_reals(constants->items, sph->description->precision, constants->items, constants->count);
    WM_TRY(wm_buffer_reserve(part->constants, constants->count, 0));
    WM_TRY(wm_buffer_write(part->constants, 0, constants->count, constants->items));
    for (int index = 0; index < sph->physics.schedule.pass_count; index++)
        WM_TRY(build_pass(sph, part, &sph->physics.schedule.passes[index], case_code, &part->passes[index]));
    if (samples_forces(sph->description->sph) || sph->physics.has_motion)
        WM_TRY(build_pass(sph, part, &sph->physics.loads.passes[0], case_code, &part->load_pass));
    return WM_OK;
}

wm_status wm_sph_build_programs(const wm_sph *sph, wm_sph_part *part) {
    for (int set = 0; set < WM_SPH_SETS; set++) {
        wm_text source = {0};
        WM_TRY(build(sph, part, "SPH neighbour search", write_set_program(sph, part, set, &source), &source,
                     &part->sets[set].program));
    }
    wm_text case_code = {0};
    wm_numbers constants = {0};
    const wm_status status = build_passes(sph, part, &case_code, &constants);
    wm_text_free(&case_code);
    free(constants.items);
    return status;
}
