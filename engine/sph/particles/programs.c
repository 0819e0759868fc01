#include "engine/sph/particles/programs.h"

// The part of a vector type's name that gives its width.
static void print_width(wm_text *code, const char *before, int width) {
    wm_text_print(code, width > 1 ? "%s%d" : "%s", before, width);
}

void wm_sph_print_field(wm_text *code, const wm_property *property, int lanes) {
    wm_text_print(code, " ");
    print_width(code, wm_type_name(property->type), lanes);
    wm_text_print(code, property->components > 1 ? " %s%s[%d];" : " %s%s;", wm_sph_field_prefix(property),
                  property->name, property->components);
}

bool wm_sph_is_always_zero(const wm_expression *expression) {
    return wm_expression_variables(expression) == 0 &&
           wm_expression_value(expression, (double[3]){0}, 0) == 0;
}

wm_status wm_sph_print_assignment(wm_sph *sph, const char *vector, int axis,
                                  const wm_expression *expression) {
    wm_text_print(&sph->pass_code, axis < 0 ? " %s = " : " %s[%d] = ", vector, axis);
    WM_TRY(wm_expression_emit(expression, &sph->pass_code, &sph->literals));
    wm_text_print(&sph->pass_code, ";");
    return WM_OK;
}

wm_status wm_sph_define_literal(wm_sph *sph, const char *name, double value) {
    wm_text_print(&sph->pass_code, "#define %s constants[%zu]\n", name, sph->literals.count);
    WM_APPEND(&sph->literals, value);
    return WM_OK;
}

// See TRAIT and HAS in kernels/sph/particles/types.cl.
static void print_set(const wm_sph *sph, const wm_sph_set *set, wm_text *code) {
    const char *name = set->name;
    const wm_property *first = set->table->properties, *end = first + set->table->count;
    const bool is_resized = set->spacing != sph->lattice.spacing;
    wm_text_print(code, "#define %s_index %d\n#define %s_is_integrated %d\n", name, (int)(set - sph->sets),
                  name, set->substeps > 0);
    wm_text_print(code, "#define %s_variable_h %d\n#define %s_is_resized %d\n", name, set->variable_h, name,
                  is_resized);
    wm_text_print(code, is_resized ? "#define %s_size k->size_of_%s\n" : "#define %s_size 1\n", name, name);
    wm_text_print(code, "#define %s_listed_h(row) %s\n", name,
                  set->variable_h ? "(row).anchor_smoothing" : "0");
    for (const wm_property *property = first; property < end; property++)
        wm_text_print(code, "#define %s_has_%s%s 1\n", name, wm_sph_field_prefix(property), property->name);
    for (int kind = 0; kind < WM_ROW_KINDS; kind++) {
        wm_text_print(code, "typedef struct __attribute__((aligned(%zu))) {", wm_sph_row_alignment(kind));
        for (const wm_property *property = first; property < end; property++)
            if (wm_sph_row_kind(property) == kind)
                wm_sph_print_field(code, property, 1);
        if (kind == WM_HALO_FIELDS && set->is_padded)
            wm_text_print(code, " uint padding[4];");
        wm_text_print(code, " } %s_%s;\n", name, kind == WM_HALO_FIELDS ? "halo" : "local");
    }
}

static void define_each_set(const wm_sph *sph, const char *name, unsigned sets, wm_text *code) {
    wm_text_print(code, "\n#define %s(STEP)", name);
    WM_FOR_SETS (set, sph)
        if (sets >> set & 1)
            wm_text_print(code, " STEP(%s)", sph->sets[set].name);
}

static wm_status write_types(const wm_sph_particles *own, int lanes, wm_text *code) {
    const wm_sph *sph = own->sph;
    const wm_sph_tuning *tuning = &own->sub->tuning;
    wm_text_print(code, "#define DIMENSIONS %d\n#define IS_GPU %d\n#define MOST_STAGES %d\n",
                  sph->lattice.dimensions, wm_device_describe(own->sub->device)->is_gpu, WM_MAX_STAGES);
    // Leaving the periods out speeds up a GPU's search. On a CPU it would only make more programs to compile.
    const wm_sph_lattice *lattice = &sph->lattice;
    wm_text_print(code, "#define MAY_BE_PERIODIC %d\n",
                  tuning->lanes > 1 || lattice->periodic[0] || lattice->periodic[1] || lattice->periodic[2]);
    wm_text_print(code, "#define IS_STAGGERED %d\n#define HOLDS %d\n",
                  wm_scheme_is_staggered(sph->context.scheme), sph->holds);
    wm_text_print(code, "#define LANES %d\n#define LIST_BLOCK %d\n#define LISTS_EACH_STEP %d", lanes,
                  tuning->list_block, tuning->lists_each_step);
    print_width(code, "\n#define LANES_SUFFIX ", lanes);
    define_each_set(sph, "SETS", ~0U, code);
    define_each_set(sph, "SOURCES", own->set->sources, code);
    wm_text_print(code, "\n#define SET_COUNT %d\n#define OWN %s\n", sph->set_count, own->set->name);
    WM_FOR_SETS (set, sph)
        print_set(sph, &sph->sets[set], code);
    wm_text_print(code, "typedef struct {");
    WM_SPH_CONSTANTS(WM_SPH_PRINT_SCALAR, WM_SPH_PRINT_ARRAY)
    if (sph->description->precision == WM_F32) {
        WM_SPH_KEPT_WEIGHTS(WM_SPH_PRINT_ARRAY)
    }
    for (size_t index = 0; index < sph->constants.added_count; index++)
        wm_text_print(code, " real %s;", sph->constants.added_names[index]);
    wm_text_print(code, " } sph_constants;\n");
    return WM_APPEND_SOURCES(code, "sph/particles/types.cl", "sph/particles/cells.cl");
}

wm_status wm_sph_begin_program(const wm_sph_particles *own, int lanes, wm_text *code) {
    const wm_sph *sph = own->sph;
    WM_TRY(write_types(own, lanes, code));
    wm_text_print(code, "#define SMOOTHING_KERNEL %d\n", sph->description->sph->kernel);
    WM_TRY(WM_APPEND_SOURCES(code, "sph/lattice/smoothing.cl", "sph/particles/screens.cl"));
    WM_FOR_SETS (set, sph) {
        wm_text_print(code, "#undef SET\n#define SET %s\n", sph->sets[set].name);
        WM_TRY(wm_source_append(code, "sph/particles/pairs.cl"));
    }
    wm_text_print(code, "%s\n", wm_text_string(&sph->common_code));
    return wm_text_status(&sph->common_code);
}

wm_status wm_sph_build(const wm_sph_particles *own, const char *name, const wm_text *code,
                       wm_program **program) {
    WM_TRY(wm_text_status(code));
    return wm_program_start(own->sub->device, name, code, own->sph->description->precision, program);
}

wm_status wm_sph_build_scalar_program(const wm_sph_particles *own, const char *name, const wm_text *code,
                                      wm_program **program) {
    WM_TRY(wm_text_status(code));
    WM_SCOPED(wm_text_free) wm_text source = {0};
    wm_source_place_constants(&source, 0, own->sph->description->precision);
    WM_TRY(wm_sph_begin_program(own, 1, &source));
    wm_text_print(&source, "%s", wm_text_string(code));
    return wm_sph_build(own, name, &source, program);
}

static wm_status build_set_program(wm_sph_particles *own) {
    WM_SCOPED(wm_text_free) wm_text code = {0};
    WM_TRY(write_types(own, own->sub->tuning.lanes, &code));
    WM_TRY(WM_APPEND_SOURCES(&code, "sph/particles/sort.cl", "sph/particles/send_lists.cl",
                             "sph/particles/clusters.cl", "sph/particles/lists.cl",
                             "sph/particles/export.cl"));
    return wm_sph_build(own, "SPH neighbour search", &code, &own->program);
}

wm_status wm_sph_build_programs(const wm_sph *sph, wm_sph_subdomain *sub) {
    WM_FOR_SETS (set, sph)
        WM_TRY(build_set_program(&sub->sets[set]));
    WM_FOR_HOOKS (feature, sph, write_program) {
        WM_SCOPED(wm_text_free) wm_text code = {0};
        WM_TRY((*feature)->write_program(sph, &code));
        if (code.length > 0)
            WM_TRY(wm_sph_build_scalar_program(&sub->sets[(*feature)->set], "SPH feature", &code,
                                               &sub->programs[feature - sph->features.items]));
    }
    return WM_OK;
}
