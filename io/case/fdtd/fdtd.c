#include "io/case/fdtd/fdtd.h"

#include "io/case/calcs/calcs.h"

enum { DEFAULT_PML_CELLS = 12, MOST_PML_CELLS = 10000, MOST_SOURCES = 100000 };

static const wm_key fdtd_keys[] = {
    {"spacing", "the edge of a cell, or of the widest; required unless the grid is graded", WM_OPTIONAL},
    {"lines", "per axis, the positions of nodes; none", WM_OPTIONAL},
    {"grading", "automatic, or its rules: cells from the bodies and the shortest wavelength; none",
     WM_OPTIONAL},
    {"mirrors", "per axis, pec or pmc: a symmetry about the middle of the domain; none", WM_OPTIONAL},
    {"bloch", "{wavevector} or {path, at}: the phase across periodic sides; none", WM_OPTIONAL},
    {"snapshot_spacing", "between the points of a snapshot; the grid's own", WM_OPTIONAL},
    {"boundaries", "one word, or per axis one word or [low, high]; pml", WM_OPTIONAL},
    {"pml_cells", "the thickness of an absorbing layer; 12", WM_OPTIONAL},
    {"smoothing", "whether surfaces may lie between the nodes; true", WM_OPTIONAL},
    {"update", "automatic, fused or in_place; automatic", WM_OPTIONAL},
    {"sources", "named currents and waves", WM_REQUIRED},
    WM_CALC_KEYS,
    {"domain", "in a coupled case, the grid's own box; the case's", WM_OPTIONAL},
    {"time", "in a coupled case, that of one solve, as {end, decay, step}", WM_OPTIONAL},
    {0}};

// In the order of wm_fdtd_side.
static const wm_key side_kinds[] = {{"pml", "an absorbing layer", WM_OPTIONAL},
                                    {"pec", "a perfect electric conductor", WM_OPTIONAL},
                                    {"pmc", "a perfect magnetic conductor", WM_OPTIONAL},
                                    {"periodic", "joined to the opposite side", WM_OPTIONAL},
                                    {0}};

// In the order of wm_fdtd_update.
static const wm_key updates[] = {
    {"automatic", "fused on a GPU that has the memory, else in place", WM_OPTIONAL},
    {"fused", "one pass over two sets of fields", WM_OPTIONAL},
    {"in_place", "two passes over one set of fields", WM_OPTIONAL},
    {0}};

static wm_status read_method(wm_reader *reader, const wm_node *section, wm_fdtd_case *fdtd) {
    // Until the grading is read, a spacing that is left out serves only as the scale of rounding errors.
    fdtd->spacing.value = 1e-4 * (reader->description->domain_max[0] - reader->description->domain_min[0]);
    WM_TRY(wm_read_setting(reader, section, "spacing", WM_LENGTH, WM_POSITIVE, &fdtd->spacing));
    WM_TRY(wm_read_setting(reader, section, "snapshot_spacing", WM_LENGTH, WM_POSITIVE,
                           &fdtd->snapshot_spacing));
    const wm_node *sides[3][2] = {{NULL}};
    WM_TRY(wm_read_sides(reader, wm_node_find(section, "boundaries"), sides));
    for (int axis = 0; axis < 3; axis++)
        for (int end = 0; end < 2; end++) {
            int kind = WM_FDTD_PML;
            WM_TRY(wm_read_word(sides[axis][end], side_kinds, &kind));
            fdtd->sides[axis][end] = (wm_fdtd_side)kind;
        }
    int64_t cells = DEFAULT_PML_CELLS;
    int update = WM_UPDATE_AUTOMATIC;
    WM_TRY(wm_read_integer(reader, wm_node_find(section, "pml_cells"), 1, MOST_PML_CELLS, &cells));
    WM_TRY(wm_read_word(wm_node_find(section, "update"), updates, &update));
    fdtd->pml_cells = (int)cells;
    fdtd->update = (wm_fdtd_update)update;
    return wm_read_flag(wm_node_find(section, "smoothing"), &fdtd->smoothing);
}

static wm_status read_sources(wm_reader *reader, const wm_node *node, wm_fdtd_case *fdtd) {
    const wm_node *entries = NULL;
    wm_fdtd_source_case *sources = NULL;
    WM_TRY(wm_read_named(reader, node, &entries, &fdtd->source_count));
    if (fdtd->source_count == 0 || fdtd->source_count > MOST_SOURCES)
        return wm_refuse_at(node->key_where, "'sources' needs from 1 to %d sources", MOST_SOURCES);
    WM_TAKE(reader->arena, sources, fdtd->source_count);
    fdtd->sources = sources;
    for (size_t index = 0; index < fdtd->source_count; index++)
        WM_TRY(wm_read_fdtd_source(reader, &entries[index], &sources[index]));
    return WM_OK;
}

// Near a source the power that radiates is (size / wavelength)^dimensions of what swings to and fro. Below
// these sizes single precision loses a percent of it.
static bool needs_double(const wm_case *description) {
    const double least_size = description->dimensions == 3 ? 1.0 / 40 : 1.0 / 300;
    const wm_fdtd_case *fdtd = description->fdtd;
    bool needs = false;
    for (const wm_fdtd_probe *probe = fdtd->probes; probe < fdtd->probes + fdtd->probe_count; probe++) {
        double box = 0, domain = 0;
        for (int axis = 0; axis < description->dimensions; axis++) {
            const double edge = probe->region.max[axis] - probe->region.min[axis];
            box = fmax(box, edge > 0 ? edge : INFINITY);
            domain = fmax(domain, description->domain_max[axis] - description->domain_min[axis]);
        }
        needs |= fmin(box, domain) < least_size * WM_LIGHT_SPEED / wm_fdtd_lowest_radiated(probe);
    }
    return needs && wm_fdtd_can_radiate(description);
}

static wm_status read_fdtd(wm_reader *reader, const wm_node *section, const wm_node *probe_nodes,
                           size_t probe_count) {
    wm_fdtd_case *fdtd = NULL;
    WM_TAKE(reader->arena, fdtd, 1);
    *fdtd = (wm_fdtd_case){.where = section->key_where, .smoothing = true, .probe_count = probe_count};
    reader->description->fdtd = fdtd;
    WM_TRY(wm_read_keys(section, fdtd_keys, wm_fdtd_scene_keys));
    WM_TRY(read_method(reader, section, fdtd));
    WM_TRY(wm_read_fdtd_symmetries(reader, section, fdtd));
    WM_TRY(wm_read_highest_frequency(reader, wm_node_find(section, "sources")));
    WM_TRY(wm_read_fdtd_scenes(reader, section, fdtd));
    WM_TRY(read_sources(reader, wm_node_find(section, "sources"), fdtd));
    WM_TRY(wm_read_fdtd_calcs(reader, section, &probe_nodes, fdtd));

    wm_fdtd_probe *probes = NULL;
    WM_TAKE(reader->arena, probes, probe_count);
    fdtd->probes = probes;
    for (size_t index = 0; index < fdtd->probe_count; index++)
        WM_TRY(wm_read_fdtd_probe(reader, &probe_nodes[index], &probes[index]));
    WM_TRY(wm_read_fdtd_grading(reader, section, fdtd));
    wm_case *description = reader->description;
    if (!reader->has_precision && !description->predates_version_3 && !description->sph &&
        needs_double(description))
        description->precision = WM_F64;
    return wm_read_fdtd_scenes_finish(reader, fdtd);
}

const wm_model_reader wm_fdtd_reader = {"fdtd", read_fdtd};
