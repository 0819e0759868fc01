// The solids' program and buffers on each partition, and their checkpoints.
#include "engine/sph/physics/solids/state.h"

wm_status wm_solids_write_program(const wm_sph *sph, wm_text *code) {
    wm_text_print(code, "#define FIRST_ELASTIC %zu\n", wm_first_elastic(sph));
    WM_BODY_PRINT_STRUCT(solid_constants, WM_SOLID_CONSTANTS);
    WM_BODY_PRINT_STRUCT(clamp_masses, WM_CLAMP_MASSES);
    WM_TRY(wm_bodies_write_program(sph, code));
    return WM_APPEND_SOURCES(code, "sph/physics/solids/cells.cl", "sph/physics/solids/loads.cl",
                             "sph/physics/solids/carrier.cl", "sph/physics/solids/substeps.cl",
                             "sph/physics/solids/coat.cl");
}

// A buffer of `type`, whose `values` are doubles or else 32-bit integers. Without them it holds zeros.
typedef struct table {
    wm_buffer **buffer;
    wm_type type;
    size_t count;
    const void *values;
} table;

#define REALS(buffer, items, count)                                                                          \
    { (buffer), real, (count)*WM_REALS_IN(*(items)), (items) }
#define INDICES(buffer, items, count)                                                                        \
    { (buffer), WM_U32, (count) * (sizeof *(items) / 4), (items) }

static wm_status open_subdomain(wm_sph *sph, wm_sph_subdomain *sub) {
    const wm_sph_solids *all = wm_solids_of(sph);
    wm_solid_subdomain *own = wm_solid_subdomain_of(sph, sub);
    const wm_type real = sph->description->precision;
    own->program = sub->programs[wm_sph_place_of(sph, &wm_sph_solids_feature)];
    const table tables[] = {
        REALS(&own->constants, all->constants, all->count),
        REALS(&own->shapes, all->shapes.items, all->cells.count),
        INDICES(&own->cells, all->cells.items, all->cells.count),
        INDICES(&own->links, all->links.items, all->links.count),
        REALS(&own->levers, all->levers.items, all->links.count),
        INDICES(&own->clamped, all->clamped.items, all->clamped.count),
        INDICES(&own->coats, all->coats, all->coat_count),
        REALS(&own->coat_places, all->coat_places, all->coat_count),
        REALS(&own->clamps, all->clamps, all->team_count),
        {&own->surface_masses, real, sph->description->sph->body_count, all->surface_masses},
        REALS(&own->nodes, all->nodes, all->links.count),
        {&own->facets, real, all->facet_count * WM_REALS_IN(wm_facet_state), NULL},
        {&own->carriers, real, all->team_count * WM_REALS_IN(wm_carrier_state), NULL},
        {&own->corner_forces, real, 4 * all->cells.count << sph->lattice.dimensions, NULL},
        {&own->shared, real, WM_REALS_IN(wm_body_shared), NULL},
        {&own->words, WM_I64, all->word_count, NULL},
        {&own->needs, WM_U32, 2 * all->team_count, NULL}};
    for (const table *each = tables; each < tables + WM_COUNT(tables); each++) {
        WM_TRY(wm_sph_new_buffer(sub, "solids", each->type, each->count, each->buffer));
        if (each->values && each->count > 0)
            WM_TRY(each->type == real ? wm_sph_write_reals(*each->buffer, each->values, each->count)
                                      : wm_buffer_write(*each->buffer, 0, each->count, each->values));
    }
    return WM_OK;
}

wm_status wm_solids_open(wm_sph *sph) {
    wm_sph_solids *all = wm_solids_of(sph);
    const size_t dimensions = (size_t)sph->lattice.dimensions;
    // As in kernels/sph/physics/solids/loads.cl.
    all->word_count =
        all->count * WM_BODY_WORDS + all->facet_count * (3 * dimensions + 2) + all->coat_count * dimensions;
    const size_t shared_words = sph->context.partitions->count > 1 ? all->word_count : 0;
    WM_TAKE(&sph->arena, all->words, shared_words);
    WM_TAKE(&sph->arena, all->incoming, shared_words);
    WM_TAKE(&sph->arena, all->carriers, all->team_count);
    WM_TAKE(&sph->arena, all->needs, 2 * all->team_count);
    WM_TAKE(&sph->arena, all->subdomains, sph->subdomain_count);
    WM_FOR_SUBDOMAINS (sub, sph)
        WM_TRY(open_subdomain(sph, sub));
    return WM_OK;
}

enum { STATE_BUFFERS = 3 };

static wm_buffer *state_buffer(const wm_solid_subdomain *own, int index) {
    return (wm_buffer *[]){own->nodes, own->facets, own->carriers}[index];
}

// Writes one of the buffers, or reads it if there is no writer.
static wm_status transfer_buffer(wm_sph *sph, int index, wm_writer *writer, wm_reader *reader) {
    static const char *const paths[STATE_BUFFERS] = {"sph/solids/nodes", "sph/solids/facets",
                                                     "sph/solids/carriers"};
    const wm_sph_solids *all = wm_solids_of(sph);
    const size_t count = (size_t[]){all->links.count * WM_REALS_IN(wm_node_state),
                                    all->facet_count * WM_REALS_IN(wm_facet_state),
                                    all->team_count * WM_REALS_IN(wm_carrier_state)}[index];
    if (count == 0)
        return WM_OK;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double *values;
    WM_TAKE(&arena, values, count);
    if (writer) {
        WM_TRY(wm_bodies_read_reals(sph, state_buffer(all->subdomains, index), values, count));
        return writer->values(writer, paths[index], WM_F64, count, values);
    }
    WM_TRY(reader->values(reader, paths[index], WM_F64, count, values));
    for (int local = 0; local < sph->subdomain_count; local++)
        WM_TRY(wm_sph_write_reals(state_buffer(&all->subdomains[local], index), values, count));
    return WM_OK;
}

static const char paces_path[] = "sph/solids/paces";

wm_status wm_solids_save(wm_sph *sph, wm_writer *writer) {
    const wm_sph_solids *all = wm_solids_of(sph);
    for (int index = 0; index < STATE_BUFFERS; index++)
        WM_TRY(transfer_buffer(sph, index, writer, NULL));
    return writer->values(writer, paces_path, WM_F64, all->team_count * WM_REALS_IN(wm_solid_pace),
                          all->paces);
}

wm_status wm_solids_restore(wm_sph *sph, wm_reader *reader) {
    const wm_sph_solids *all = wm_solids_of(sph);
    for (int index = 0; index < STATE_BUFFERS; index++)
        WM_TRY(wm_ranks_agree(sph->ranks, transfer_buffer(sph, index, NULL, reader)));
    return reader->values(reader, paces_path, WM_F64, all->team_count * WM_REALS_IN(wm_solid_pace),
                          all->paces);
}
