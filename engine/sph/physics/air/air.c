// Trapped air as a feature: its properties, buffers and checkpoints.
#include "engine/sph/physics/air/air.h"
#include "engine/geometry/space/vector.h"
#include "engine/sph/step/step.h"

// Nothing moves much more than a spacing in so many rebuilds.
enum { REBUILDS_PER_SURVEY = 8 };
enum { POCKET_VALUES = sizeof(wm_air_pocket) / sizeof(double) };

static const char surveyed_path[] = "sph/air/surveyed_at", runs_path[] = "sph/air/runs",
                  pockets_path[] = "sph/air/pockets";

static wm_status declare(wm_sph *sph) {
    const unsigned flags = WM_SPH_INTERNAL_STATE | WM_SPH_SINCE_4;
    WM_TRY(wm_sph_add_property(sph, WM_FLUID, "air_pocket", "1", flags | WM_SPH_WHOLE));
    if (sph->description->sph->body_count == 0)
        return WM_OK;
    return wm_sph_add_property(sph, WM_WALL, "pocket_pressure", "Pa", flags);
}

// A body that moves, or gravity that turns, may bring any face to the top.
static bool has_roof(const wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    double gravity[3];
    wm_sph_central_gravity(sph->description, 0, gravity);
    bool is_found = wm_dot(gravity, gravity) == 0;
    for (int axis = 0; axis < sph->lattice.dimensions; axis++) {
        const wm_sph_side_kind top = description->sides[axis][gravity[axis] < 0].kind;
        is_found |= wm_expression_variables(description->gravity[axis]) != 0 ||
                    (gravity[axis] != 0 && (top == WM_SIDE_WALL || top == WM_SIDE_NO_SLIP));
    }
    for (size_t index = 0; index < sph->fit->facets.count && !is_found; index++) {
        const wm_sph_facet *facet = &sph->fit->facets.items[index];
        is_found = wm_dot(facet->normal, gravity) > 0.1 * sqrt(wm_dot(gravity, gravity)) ||
                   wm_body_moves(&description->bodies[facet->body].motion);
    }
    return is_found;
}

static wm_status plan(wm_sph *sph) {
    *wm_air_of(sph) = (wm_sph_air){
        .is_present = sph->survey.has_free_surface, .has_roof = has_roof(sph), .surveyed_at = -1};
    return WM_OK;
}

static wm_status write_program(const wm_sph *sph, wm_text *code) {
    return wm_air_of(sph)->is_present
               ? WM_APPEND_SOURCES(code, "primitives/exact_sum.cl", "sph/probes/sums.cl",
                                   "sph/physics/air/cells.cl", "sph/physics/air/air.cl")
               : WM_OK;
}

static wm_status open_buffers(wm_sph *sph) {
    wm_sph_air *air = wm_air_of(sph);
    if (!air->is_present)
        return WM_OK;
    const size_t words = 2 * wm_air_row_words(&sph->lattice) * wm_air_row_count(&sph->lattice);
    WM_TAKE(&sph->arena, air->subdomains, sph->subdomain_count);
    WM_TAKE(&sph->arena, air->marks, words * (sph->subdomain_count > 1 ? 2 : 1));
    WM_FOR_SUBDOMAINS (sub, sph) {
        wm_air_subdomain *own = &air->subdomains[sub - sph->subdomains];
        own->program = sub->programs[wm_sph_place_of(sph, &wm_sph_air_feature)];
        WM_TRY(wm_sph_new_buffer(sub, "air", WM_U32, 2 * words, &own->marks));
        WM_TRY(wm_sph_new_buffer(sub, "air", WM_U32, 4, &own->runs));
        WM_TRY(wm_sph_new_buffer(sub, "air", sph->description->precision, 1, &own->pressures));
        WM_TRY(wm_sph_new_buffer(sub, "air", WM_U64, 1, &own->sums));
    }
    return WM_OK;
}

static void close_lists(wm_sph *sph) {
    free(wm_air_of(sph)->runs.items);
    free(wm_air_of(sph)->pockets.items);
}

// The survey needs the particles' screens, and the facets of a new pocket must be listed.
static wm_status start(wm_sph *sph) {
    if (!wm_air_of(sph)->is_present)
        return WM_OK;
    WM_TRY(sph->fit->has_thin_walls ? wm_sph_prepare(sph, WM_SPH_ALL_SETS) : WM_OK);
    WM_TRY(wm_sph_await_halo(sph));
    WM_TRY(wm_air_survey(sph));
    return wm_air_of(sph)->pockets.count > 0 ? wm_sph_rebuild(sph) : WM_OK;
}

static wm_status before_rebuild(wm_sph *sph) {
    const wm_sph_air *air = wm_air_of(sph);
    const int64_t since = sph->control.rebuilds - air->surveyed_at;
    const bool is_due =
        air->surveyed_at < 0 || (since >= REBUILDS_PER_SURVEY && (air->has_roof || air->pockets.count > 0));
    return air->is_present && is_due ? wm_air_survey(sph) : WM_OK;
}

static wm_status save(wm_sph *sph, wm_writer *writer) {
    const wm_sph_air *air = wm_air_of(sph);
    const int64_t counts[] = {air->surveyed_at, (int64_t)air->runs.count, (int64_t)air->pockets.count};
    WM_TRY(writer->values(writer, surveyed_path, WM_I64, WM_COUNT(counts), counts));
    WM_TRY(air->runs.count > 0
               ? writer->values(writer, runs_path, WM_U32, 4 * air->runs.count, air->runs.items)
               : WM_OK);
    return air->pockets.count > 0 ? writer->values(writer, pockets_path, WM_F64,
                                                   POCKET_VALUES * air->pockets.count, air->pockets.items)
                                  : WM_OK;
}

static wm_status restore(wm_sph *sph, wm_reader *reader) {
    wm_sph_air *air = wm_air_of(sph);
    int64_t counts[3] = {-1};
    WM_TRY(reader->version < 4 ? WM_OK
                               : reader->values(reader, surveyed_path, WM_I64, WM_COUNT(counts), counts));
    air->surveyed_at = counts[0];
    if (counts[1] > 0) {
        WM_RESERVE(&air->runs, (size_t)counts[1]);
        air->runs.count = (size_t)counts[1];
        WM_TRY(reader->values(reader, runs_path, WM_U32, 4 * air->runs.count, air->runs.items));
    }
    if (counts[2] > 0) {
        WM_RESERVE(&air->pockets, (size_t)counts[2]);
        air->pockets.count = (size_t)counts[2];
        WM_TRY(reader->values(reader, pockets_path, WM_F64, POCKET_VALUES * air->pockets.count,
                              air->pockets.items));
    }
    return WM_OK;
}

static wm_status figures(const wm_sph *sph, wm_figures *list) {
    if (wm_air_of(sph)->is_present)
        WM_APPEND(list, (wm_figure){"air_pockets", (int64_t)wm_air_of(sph)->pockets.count});
    return WM_OK;
}

const wm_sph_feature wm_sph_air_feature = {.is_used = wm_sph_is_corrected,
                                           .state_size = sizeof(wm_sph_air),
                                           .declare = declare,
                                           .plan = plan,
                                           .write_program = write_program,
                                           .open = open_buffers,
                                           .close = close_lists,
                                           .start = start,
                                           .after_stage = wm_air_compress,
                                           .before_rebuild = before_rebuild,
                                           .save = save,
                                           .restore = restore,
                                           .figures = figures};
