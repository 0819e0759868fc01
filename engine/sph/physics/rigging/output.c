// The probes of joints and of lines with mass, their state in checkpoints, and the lines' nodes in snapshots.
#include "engine/sph/physics/rigging/rigging.h"

#include <math.h>
#include <stdio.h>

static void add_joint_columns(const wm_sph *sph, wm_sph_reading *reading) {
    const wm_joint_kind kind = sph->description->sph->joints[reading->probe->joint].kind;
    const bool is_plane = sph->lattice.dimensions == 2;
    if (reading->probe->kind == WM_PROBE_POWER) {
        wm_sph_add_column(reading, "power", -1, is_plane ? "W/m" : "W");
        wm_sph_add_column(reading, "energy", -1, is_plane ? "J/m" : "J");
    } else if (reading->probe->kind == WM_PROBE_REACTION) {
        for (int axis = 0; axis < sph->lattice.dimensions; axis++)
            wm_sph_add_column(reading, "force", axis, is_plane ? "N/m" : "N");
        for (int axis = is_plane ? 2 : 0; axis < 3; axis++)
            wm_sph_add_column(reading, "torque", axis, is_plane ? "N" : "N*m");
    } else {
        const bool slides = kind == WM_JOINT_SLIDER;
        wm_sph_add_column(reading, slides ? "displacement" : "angle", -1, slides ? "m" : "rad");
        wm_sph_add_column(reading, slides ? "velocity" : "angular_velocity", -1, slides ? "m/s" : "rad/s");
    }
}

static void find_joint_values(const wm_sph *sph, const wm_sph_probe *probe, double *values) {
    const wm_mechanism *mechanism = &wm_rigging_of(sph)->mechanism;
    const wm_joint_state *state = &mechanism->states[probe->joint];
    const bool is_ball = mechanism->joints[probe->joint].kind == WM_JOINT_BALL;
    if (probe->kind == WM_PROBE_REACTION) {
        for (int part = 0; part < WM_FREEDOMS; part++)
            if (sph->lattice.dimensions == 3 || part < 2 || part == WM_FREEDOMS - 1)
                *values++ = state->reaction[part];
    } else if (probe->kind == WM_PROBE_POWER) {
        values[0] = state->power;
        values[1] = state->energy;
    } else {
        values[0] = is_ball ? wm_vector_length(state->travel) : state->travel[0];
        values[1] = is_ball ? wm_vector_length(state->rate) : state->rate[0];
    }
}

// Every rank knows the values, so the first partition alone records them.
static wm_status sample(wm_sph *sph, const wm_sph_reading *reading, size_t row_slot) {
    double values[WM_SPH_MOST_COLUMNS] = {0};
    if (reading->probe->kind == WM_PROBE_TENSION) {
        const wm_cable_run *cable = &wm_rigging_of(sph)->cables[reading->probe->link];
        for (int end = 0; end < 2; end++)
            values[end] = wm_vector_length(cable->ends.forces[end]);
        values[2] = wm_cable_grounded_length(cable);
    } else {
        find_joint_values(sph, reading->probe, values);
    }
    wm_exact_sum sums[WM_SPH_MOST_COLUMNS] = {0};
    for (size_t slot = 0; slot < reading->slot_count; slot++)
        wm_exact_sum_add(&sums[slot], values[slot]);
    WM_FOR_SUBDOMAINS (sub, sph)
        if (sub->index == 0)
            WM_TRY(wm_buffer_write(sub->samples, (row_slot + reading->slot) * WM_EXACT_SUM_WORDS,
                                   reading->slot_count * WM_EXACT_SUM_WORDS, sums));
    return WM_OK;
}

static void read_sums(const wm_sph *sph, const wm_sph_reading *reading, const wm_exact_sum *sums,
                      double *values) {
    (void)sph;
    for (size_t slot = 0; slot < reading->slot_count; slot++)
        values[slot] = wm_exact_sum_value(&sums[slot]);
}

wm_status wm_rigging_plan_probe(wm_sph *sph, wm_sph_reading *reading) {
    if (!wm_sph_probe_is_of_rigging(sph->description->sph, reading->probe))
        return WM_OK;
    if (reading->probe->kind == WM_PROBE_TENSION) {
        const char *unit = sph->lattice.dimensions == 2 ? "N/m" : "N";
        wm_sph_add_column(reading, "tension", -1, unit);
        wm_sph_add_column(reading, "anchor_tension", -1, unit);
        wm_sph_add_column(reading, "grounded_length", -1, "m");
    } else {
        add_joint_columns(sph, reading);
    }
    reading->slot_count = reading->column_count - 1;
    reading->sample = sample;
    reading->read = read_sums;
    return WM_OK;
}

// Writes doubles, or reads them if there is no writer.
static wm_status transfer(wm_writer *writer, wm_reader *reader, const char *name, size_t index, void *values,
                          size_t bytes) {
    char path[64];
    snprintf(path, sizeof path, index == SIZE_MAX ? "sph/rigging/%s" : "sph/rigging/%s_%zu", name, index);
    if (bytes == 0)
        return WM_OK;
    return writer ? writer->values(writer, path, WM_F64, bytes / sizeof(double), values)
                  : reader->values(reader, path, WM_F64, bytes / sizeof(double), values);
}

static wm_status transfer_all(wm_sph *sph, wm_writer *writer, wm_reader *reader) {
    wm_sph_rigging *rigging = wm_rigging_of(sph);
    const wm_mechanism *mechanism = &rigging->mechanism;
    WM_TRY(transfer(writer, reader, "pulls", SIZE_MAX, rigging->pulls,
                    mechanism->body_count * sizeof *rigging->pulls));
    WM_TRY(transfer(writer, reader, "joints", SIZE_MAX, mechanism->states,
                    mechanism->joint_count * sizeof *mechanism->states));
    WM_TRY(transfer(writer, reader, "longest_step", SIZE_MAX, &rigging->longest_step, sizeof(double)));
    WM_FOR_CABLES (cable, sph) {
        const size_t index = (size_t)(cable - rigging->cables);
        WM_TRY(transfer(writer, reader, "nodes", index, cable->nodes, cable->count * sizeof *cable->nodes));
        WM_TRY(transfer(writer, reader, "ends", index, &cable->ends, sizeof cable->ends));
    }
    return WM_OK;
}

wm_status wm_rigging_save(wm_sph *sph, wm_writer *writer) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    for (size_t index = 0; index < all->count; index++)
        memcpy(wm_rigging_of(sph)->pulls[index], all->constants[index].pull,
               sizeof all->constants[index].pull);
    return transfer_all(sph, writer, NULL);
}

wm_status wm_rigging_load(wm_sph *sph, wm_reader *reader) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    WM_TRY(transfer_all(sph, NULL, reader));
    for (size_t index = 0; index < all->count; index++)
        memcpy(all->constants[index].pull, wm_rigging_of(sph)->pulls[index],
               sizeof all->constants[index].pull);
    return wm_ranks_agree(sph->ranks, wm_bodies_write_constants(sph));
}

enum { ID, POSITION, VELOCITY, LINE, COLUMN_COUNT };

static wm_status read_nodes(void *context, int column, size_t first, size_t count, void *values) {
    const wm_sph *sph = context;
    size_t row = 0;
    uint64_t line = 0;
    WM_FOR_CABLES (cable, sph) {
        for (const wm_cable_node *node = cable->nodes; node < cable->nodes + cable->count; node++, row++) {
            if (row < first || row >= first + count)
                continue;
            if (column == ID || column == LINE)
                ((uint64_t *)values)[row - first] = column == ID ? row : line;
            else
                memcpy((double *)values + 3 * (row - first),
                       column == POSITION ? node->place : node->velocity, sizeof node->place);
        }
        line++;
    }
    return WM_OK;
}

wm_status wm_rigging_snapshot(wm_sph *sph, wm_snapshot_writer *writer) {
    static const wm_property columns[COLUMN_COUNT] = {{"id", WM_U64, 1, "1", 0},
                                                      {"position", WM_F64, 3, "m", 0},
                                                      {"velocity", WM_F64, 3, "m/s", 0},
                                                      {"line", WM_U64, 1, "1", 0}};
    const size_t count = wm_rigging_of(sph)->node_count;
    const wm_row_source source = {wm_ranks_self(sph->ranks) == 0 ? count : 0, sph, read_nodes};
    return count > 0 ? writer->particles(writer, "lines", &(wm_rows){columns, COLUMN_COUNT, &source, 1})
                     : WM_OK;
}
