// The bodies' state in checkpoints, and their poses and particles beside the fluid's snapshots.
#include "engine/device/primitives.h"
#include "engine/sph/particles/export.h"
#include "engine/sph/physics/bodies/state.h"

#include <string.h>

static const char poses_path[] = "sph/bodies/poses", grips_path[] = "sph/bodies/grips",
                  memories_path[] = "sph/bodies/memories", heads_path[] = "sph/bodies/heads",
                  depths_path[] = "sph/bodies/depths", applied_path[] = "sph/bodies/applied";

// Writes what controllers apply, or reads it if there is no writer.
static wm_status transfer_applied(wm_sph *sph, wm_writer *writer, wm_reader *reader) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double(*applied)[WM_FREEDOMS];
    WM_TAKE(&arena, applied, all->count);
    for (size_t index = 0; index < all->count; index++)
        memcpy(applied[index], all->constants[index].applied, sizeof *applied);
    if (writer)
        return writer->values(writer, applied_path, WM_F64, WM_FREEDOMS * all->count, applied);
    WM_TRY(reader->values(reader, applied_path, WM_F64, WM_FREEDOMS * all->count, applied));
    for (size_t index = 0; index < all->count; index++)
        memcpy(all->constants[index].applied, applied[index], sizeof *applied);
    return wm_ranks_agree(sph->ranks, wm_bodies_write_constants(sph));
}

wm_status wm_bodies_save(wm_sph *sph, wm_writer *writer) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    WM_TRY(wm_bodies_read_state(sph));
    WM_TRY(writer->values(writer, poses_path, WM_F64, all->count * WM_REALS_IN(wm_body_pose), all->poses));
    WM_TRY(writer->values(writer, memories_path, WM_F64, all->count * WM_REALS_IN(wm_body_memory),
                          all->memories));
    WM_TRY(writer->values(writer, heads_path, WM_F64, 2 * all->count, all->heads));
    WM_TRY(transfer_applied(sph, writer, NULL));
    if (all->free_count == 0)
        return WM_OK;
    const size_t contacts = all->grip_reals / 4;
    WM_TRY(writer->values(writer, grips_path, WM_F64, 3 * contacts, all->grips));
    return writer->values(writer, depths_path, WM_F64, contacts, all->grips + 3 * contacts);
}

// Walls that have been made anew lie where their bodies started.
static wm_status catch_up_walls(const wm_sph *sph) {
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_body_subdomain *own = wm_body_subdomain_of(sph, sub);
        const wm_sph_particles *walls = &sub->sets[WM_WALL];
        WM_TRY(WM_SPH_RUN(walls, own->program, "catch_up_walls", walls->count, WM_BODY_SCENE(sph, own)));
    }
    return WM_OK;
}

wm_status wm_bodies_load(wm_sph *sph, wm_reader *reader) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    const bool has_new_walls = reader->version < sph->sets[WM_WALL].first_version;
    if (!has_new_walls)
        WM_TRY(reader->values(reader, heads_path, WM_F64, 2 * all->count, all->heads));
    WM_TRY(reader->version >= 5 ? transfer_applied(sph, NULL, reader) : WM_OK);
    if (reader->version >= 3)
        WM_TRY(reader->values(reader, memories_path, WM_F64, all->count * WM_REALS_IN(wm_body_memory),
                              all->memories));
    WM_TRY(reader->values(reader, poses_path, WM_F64, all->count * WM_REALS_IN(wm_body_pose), all->poses));
    const size_t contacts = all->grip_reals / 4;
    if (contacts > 0)
        WM_TRY(reader->values(reader, grips_path, WM_F64, 3 * contacts, all->grips));
    if (contacts > 0 && reader->version >= 6)
        WM_TRY(reader->values(reader, depths_path, WM_F64, contacts, all->grips + 3 * contacts));
    WM_TRY(wm_ranks_agree(sph->ranks, wm_bodies_write_state(sph)));
    wm_sph_pack_constants(sph);
    return has_new_walls ? wm_ranks_agree(sph->ranks, catch_up_walls(sph)) : WM_OK;
}

enum { ID, POSITION, START, ROTATION, VELOCITY, ANGULAR_VELOCITY, COLUMN_COUNT };

static void find_vector(const wm_body *body, const wm_body_pose *pose, int column, double vector[3]) {
    if (column == ROTATION)
        wm_turn_difference(pose->turn, (const double[]){0, 0, 0, 1}, vector);
    else if (column == POSITION)
        wm_body_position(body, pose, vector);
    else
        memcpy(vector,
               column == START      ? body->reference
               : column == VELOCITY ? pose->velocity
                                    : pose->spin,
               3 * sizeof *vector);
}

static wm_status read_rows(void *context, int column, size_t first, size_t count, void *values) {
    const wm_sph_bodies *all = context;
    size_t row = 0;
    for (size_t index = 0; index < all->count && row < first + count; index++) {
        if (all->constants[index].kind == WM_BODY_FIXED || row++ < first)
            continue;
        if (column == ID)
            ((uint64_t *)values)[row - 1 - first] = index;
        else
            find_vector(&all->bodies[index], &all->poses[index], column,
                        (double *)values + 3 * (row - 1 - first));
    }
    return WM_OK;
}

// Orders the partition's rows for the export so that those of moving bodies come first, and counts those.
static wm_status put_moving_first(const wm_sph *sph, const wm_sph_subdomain *sub, size_t *count) {
    const wm_body_subdomain *own = wm_body_subdomain_of(sph, sub);
    const wm_sph_particles *walls = &sub->sets[WM_WALL];
    const uint64_t beyond = walls->set->id_limit;
    WM_TRY(wm_buffer_reserve(sub->ids, walls->count, 0));
    WM_TRY(wm_buffer_reserve(sub->slots, walls->count, 0));
    WM_TRY(wm_sph_clear_tallies(sub, 1));
    WM_TRY(WM_SPH_RUN(walls, own->program, "list_moving_ids", walls->count,
                      WM_BUFFER("bodies", own->constants), WM_UNSIGNED("beyond", beyond),
                      WM_BUFFER("ids", sub->ids), WM_BUFFER("rows", sub->slots),
                      WM_BUFFER("total", sub->tallies)));
    uint32_t total = 0;
    WM_TRY(wm_buffer_read(sub->tallies, 0, 1, &total));
    *count = total;
    return wm_sort(sub->ids, sub->slots, walls->count, wm_bits_for(beyond));
}

static wm_status write_particles(wm_sph_export *export, wm_snapshot_writer *writer) {
    const wm_sph *sph = export->sph;
    const wm_sph_set *walls = &sph->sets[WM_WALL];
    export->is_ordered = true;
    WM_TRY(wm_sph_export_prepare(export, wm_property_bit(wm_sph_find_property(walls, "solid")) |
                                             wm_property_bit(wm_sph_find_property(walls, "motion"))));
    export->columns[2].name = "body";
    export->columns[3].name = "velocity";
    wm_row_source *sources;
    WM_TAKE(&export->arena, sources, sph->subdomain_count);
    for (int local = 0; local < sph->subdomain_count; local++) {
        sources[local] = export->rows.sources[local];
        WM_TRY(put_moving_first(sph, &sph->subdomains[local], &sources[local].count));
    }
    export->rows.sources = sources;
    return writer->particles(writer, "body_particles", &export->rows);
}

wm_status wm_bodies_snapshot(wm_sph *sph, wm_snapshot_writer *writer) {
    static const wm_property columns[COLUMN_COUNT] = {
        {"id", WM_U64, 1, "1", 0},         {"position", WM_F64, 3, "m", 0},
        {"start", WM_F64, 3, "m", 0},      {"rotation", WM_F64, 3, "rad", 0},
        {"velocity", WM_F64, 3, "m/s", 0}, {"angular_velocity", WM_F64, 3, "rad/s", 0}};
    wm_sph_bodies *all = wm_bodies_of(sph);
    if (all->free_count + all->driven_count == 0)
        return WM_OK;
    WM_TRY(wm_bodies_read_state(sph));
    const wm_row_source source = {wm_ranks_self(sph->ranks) == 0 ? all->free_count + all->driven_count : 0,
                                  all, read_rows};
    WM_TRY(writer->particles(writer, "bodies", &(wm_rows){columns, COLUMN_COUNT, &source, 1}));
    wm_sph_export export = {.sph = sph, .set = WM_WALL, .for_users = true};
    const wm_status status = write_particles(&export, writer);
    wm_arena_free(&export.arena);
    return status;
}
