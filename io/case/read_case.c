#include "io/case/read_case.h"

#include "io/case/calcs/calcs.h"
#include "io/case/compare/compare.h"
#include "io/case/coupling/coupling.h"
#include "io/case/fdtd/fdtd.h"
#include "io/case/geometry/shape.h"
#include "io/case/materials/materials.h"
#include "io/case/sph/sph.h"
#include "io/case/yaml/parameters.h"
#include "io/files/input_text.h"

#include <stdlib.h>

enum { FORMAT_VERSION = 1, MAX_PROBES = 10000, DEFAULT_CHECKPOINT_SECONDS = 600 };

static const wm_key root_keys[] = {
    {"wavemote", "the version of the case format, which is 1", WM_REQUIRED},
    {"title", "a line that describes the case", WM_OPTIONAL},
    {"parameters", "named values for use in expressions", WM_OPTIONAL},
    {"domain", "the box that is simulated, as {min, max}", WM_REQUIRED},
    {"time", "how long to simulate, as {end}", WM_REQUIRED},
    {"precision", "single or double; single, unless a tiny FDTD domain needs double", WM_OPTIONAL},
    {"materials", "named materials", WM_OPTIONAL},
    {"sph", "the particle model", WM_OPTIONAL},
    {"fdtd", "the electromagnetic model", WM_OPTIONAL},
    {"coupling", "how the two models are joined, in a case with both", WM_OPTIONAL},
    {"report", "html, or none for a run without report.html; html", WM_OPTIONAL},
    {"probes", "named measurements", WM_OPTIONAL},
    {"snapshots", "{every, fields}, or none", WM_OPTIONAL},
    {"checkpoint", "{wall_time, steps}, or none", WM_OPTIONAL},
    {"sweep", "runs over several values of the parameters; a single run ignores it", WM_OPTIONAL},
    {"optimize", "what a design should achieve; a single run ignores it", WM_OPTIONAL},
    {0}};

static const wm_key time_keys[] = {
    {"end", "the simulated time at which the run stops", WM_REQUIRED},
    {"step", "a fixed time step, in place of the model's choice", WM_OPTIONAL},
    {"decay", "FDTD: stop once the field energy is this share of its peak", WM_OPTIONAL},
    {0}};

static const wm_key snapshot_keys[] = {{"every", "the simulated time between snapshots", WM_REQUIRED},
                                       {"fields", "the names of the fields to write", WM_OPTIONAL},
                                       {0}};

static const wm_key checkpoint_keys[] = {
    {"wall_time", "the wall-clock time between checkpoints; 10 min", WM_OPTIONAL},
    {"steps", "the number of steps between checkpoints", WM_OPTIONAL},
    {0}};

static const wm_key precisions[] = {
    {"single", "32-bit fields", WM_OPTIONAL}, {"double", "64-bit fields", WM_OPTIONAL}, {0}};

static const wm_key reports[] = {
    {"html", "report.html after each run", WM_OPTIONAL}, {"none", "no report", WM_OPTIONAL}, {0}};

// Comes before the keys are checked, since a later version may have other keys.
static wm_status check_version(wm_reader *reader, const wm_node *root) {
    if (root->kind != WM_NODE_MAP)
        return wm_refuse_at(root->where, "%s; a case is a YAML map that starts with 'wavemote: %d'",
                            wm_node_is(root, "") ? "the file is empty" : "this is not a case",
                            FORMAT_VERSION);
    const wm_node *node = wm_node_find(root, "wavemote");
    int64_t version = FORMAT_VERSION;
    WM_TRY(wm_read_integer(reader, node, 1, INT32_MAX, &version));
    if (version != FORMAT_VERSION)
        return wm_refuse_at(node->where, "the case has format %" PRId64 ", but Wavemote %s reads format %d",
                            version, WM_VERSION, FORMAT_VERSION);
    return WM_OK;
}

static wm_status find_dimensions(wm_reader *reader, const wm_node *domain) {
    const wm_node *corner = wm_node_find(domain, wm_node_find(domain, "min") ? "min" : "center");
    if (corner && (corner->kind != WM_NODE_LIST || corner->count < 2 || corner->count > 3))
        return wm_refuse_at(
            corner->where,
            "'%s' must be [x, y] for a 2-D case or [x, y, z] for a 3-D one, with decimal points",
            corner->key);
    // A decimal comma would make a 2-D case 3-D.
    WM_TRY(corner && corner->count == 3 ? wm_node_check_commas(corner) : WM_OK);
    reader->description->dimensions = corner ? (int)corner->count : 3;
    reader->scope.dimensions = reader->description->dimensions;
    return WM_OK;
}

wm_status wm_read_time(wm_reader *reader, const wm_node *node, wm_time_case *time) {
    WM_TRY(wm_read_keys(node, time_keys, NULL));
    WM_TRY(wm_read_setting(reader, node, "end", WM_TIME, WM_POSITIVE, &time->end));
    WM_TRY(wm_read_setting(reader, node, "decay", WM_PURE_NUMBER, (wm_limits){0, 1, true}, &time->decay));
    return wm_read_setting(reader, node, "step", WM_TIME, WM_POSITIVE, &time->step);
}

static wm_status read_snapshot_fields(wm_reader *reader, const wm_node *node, wm_snapshot_case *snapshots) {
    if (node->kind == WM_NODE_LIST && node->count == 0)
        return wm_refuse_at(node->where, "'fields' is empty; leave it out for the model's choice");
    snapshots->field_count = node->kind == WM_NODE_LIST ? node->count : 1;
    const char **names = NULL;
    wm_location *places = NULL;
    wm_node *keyed = NULL;
    WM_TAKE(reader->arena, names, snapshots->field_count);
    WM_TAKE(reader->arena, places, snapshots->field_count);
    WM_TAKE(reader->arena, keyed, snapshots->field_count);
    for (size_t index = 0; index < snapshots->field_count; index++) {
        const wm_node *item = node->kind == WM_NODE_LIST ? &node->children[index] : node;
        if (!item->text[0])
            return wm_refuse_at(item->where, "'fields' must be a list of names");
        names[index] = item->text;
        places[index] = item->where;
        wm_node_set_key(&keyed[index], item->text, item->where);
    }
    snapshots->fields = names;
    snapshots->field_places = places;
    return wm_node_check_unique(keyed, snapshots->field_count, true);
}

static wm_status read_snapshots(wm_reader *reader, const wm_node *node, wm_snapshot_case *snapshots) {
    if (!node || wm_node_is(node, "none"))
        return WM_OK;
    if (node->text[0])
        return wm_refuse_at(node->where, "'snapshots' must be none or a map, as in {every: 0.1 s}");
    snapshots->where = node->key_where;
    WM_TRY(wm_read_keys(node, snapshot_keys, NULL));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "every"), WM_TIME, WM_POSITIVE, &snapshots->every));
    const wm_node *fields = wm_node_find(node, "fields");
    return fields ? read_snapshot_fields(reader, fields, snapshots) : WM_OK;
}

static wm_status read_checkpoint(wm_reader *reader, const wm_node *node, wm_checkpoint_case *checkpoint) {
    *checkpoint =
        (wm_checkpoint_case){.enabled = !wm_node_is(node, "none"), .wall_time = DEFAULT_CHECKPOINT_SECONDS};
    if (!node || !checkpoint->enabled)
        return WM_OK;
    if (node->text[0])
        return wm_refuse_at(node->where, "'checkpoint' must be none or a map, as in {wall_time: 30 min}");
    WM_TRY(wm_read_keys(node, checkpoint_keys, NULL));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "wall_time"), WM_TIME, WM_POSITIVE,
                          &checkpoint->wall_time));
    return wm_read_integer(reader, wm_node_find(node, "steps"), 1, INT64_MAX, &checkpoint->steps);
}

static wm_status name_probes(wm_reader *reader, const wm_node *probes, size_t count) {
    const char **names = NULL;
    WM_TAKE(reader->arena, names, count);
    for (size_t index = 0; index < count; index++)
        names[index] = probes[index].key;
    reader->description->probe_names = names;
    reader->description->probe_count = count;
    return WM_OK;
}

static wm_status read_model(wm_reader *reader, const wm_node *root) {
    const wm_node *probes = NULL;
    size_t probe_count = 0;
    WM_TRY(wm_read_named(reader, wm_node_find(root, "probes"), &probes, &probe_count));
    if (probe_count > MAX_PROBES)
        return wm_refuse_at(probes[MAX_PROBES].key_where, "the case has more than %d probes", MAX_PROBES);
    WM_TRY_CONTEXT(wm_node_check_unique(probes, probe_count, true),
                   "probe names must differ in more than letter case");
    WM_TRY(name_probes(reader, probes, probe_count));
    WM_TRY(wm_read_comparisons(reader, probes, probe_count));

    const wm_node *particles = wm_node_find(root, "sph"), *fields = wm_node_find(root, "fdtd"),
                  *coupling = wm_node_find(root, "coupling");
    if (particles && fields && coupling)
        return wm_read_coupled_models(reader, root, probes, probe_count);
    if (particles && fields)
        return wm_refuse_at(fields->key_where,
                            "a case with both 'sph' and 'fdtd' needs a 'coupling' section, "
                            "as in 'coupling: {interval: 0.1 s}'");
    if (coupling)
        return wm_refuse_at(coupling->key_where, "'coupling' needs both an 'sph' and an 'fdtd' section");
    if (!particles && !fields)
        return wm_refuse_at(root->key_where, "the case needs a model: an 'sph' or an 'fdtd' section");
    const wm_model_reader *chosen = particles ? &wm_sph_reader : &wm_fdtd_reader;
    if (reader->description->time.decay.given && chosen != &wm_fdtd_reader)
        return wm_refuse_at(reader->description->time.decay.where, "'decay' needs an 'fdtd' section");
    const wm_node *section = particles ? particles : fields, *own = wm_node_find(section, "domain");
    own = own || particles ? own : wm_node_find(section, "time");
    if (own)
        return wm_refuse_at(own->key_where,
                            "only in a coupled case has a model its own '%s'; put it at the top level",
                            own->key);
    return chosen->read(reader, section, probes, probe_count);
}

static wm_status read_sections(wm_reader *reader, const wm_node *root, const wm_node *written) {
    wm_case *description = reader->description;
    WM_TRY(wm_read_keys(root, root_keys, NULL));
    const wm_node *domain = wm_node_find(root, "domain");
    WM_TRY(find_dimensions(reader, domain));
    WM_TRY(wm_read_parameters(reader, wm_node_find(root, "parameters"), wm_node_find(written, "parameters")));
    description->title = "";
    WM_TRY(wm_read_text(wm_node_find(root, "title"), &description->title));
    description->domain_where = domain->key_where;
    WM_TRY(wm_read_box(reader, domain, description->domain_min, description->domain_max));
    int precision = 0;
    WM_TRY(wm_read_word(wm_node_find(root, "precision"), precisions, &precision));
    reader->has_precision = wm_node_find(root, "precision") != NULL;
    description->precision = precision == 0 ? WM_F32 : WM_F64;
    WM_TRY(wm_read_time(reader, wm_node_find(root, "time"), &description->time));
    int report = 0;
    WM_TRY(wm_read_word(wm_node_find(root, "report"), reports, &report));
    description->skips_report = report == 1;
    WM_TRY(read_snapshots(reader, wm_node_find(root, "snapshots"), &description->snapshots));
    WM_TRY(read_checkpoint(reader, wm_node_find(root, "checkpoint"), &description->checkpoint));
    WM_TRY(wm_read_materials(reader, wm_node_find(root, "materials")));
    WM_TRY(read_model(reader, root));
    return wm_check_probed_properties(description);
}

// Text from a web page is often indented with non-breaking spaces, which YAML takes for letters. Whether the
// bytes are text at all is for libyaml to say.
static wm_status keep_case_text(wm_arena *arena, const char *bytes, size_t size, wm_input_file *file) {
    wm_text text = {0};
    const size_t taken = wm_input_plain_spaces(bytes, size, &text);
    wm_text_append(&text, bytes + taken, size - taken);
    file->size = text.length;
    WM_TRY_MEMORY(file->bytes = wm_text_keep(arena, &text));
    return WM_OK;
}

static wm_status load_case_file(wm_arena *arena, const wm_case_request *request, wm_input_file *file) {
    const wm_input_file *given = request->file_count > 0 ? request->files : NULL;
    WM_TRY_MEMORY(file->name =
                      wm_arena_print(arena, "%s", request->path || !given ? request->path : given->name));
    if (given)
        return keep_case_text(arena, given->bytes, given->size, file);
    WM_SCOPED(wm_text_free) wm_text bytes = {0};
    WM_TRY(wm_input_load(file->name, WM_MAX_CASE_BYTES, &bytes));
    return keep_case_text(arena, wm_text_string(&bytes), bytes.length, file);
}

static wm_status read_request(wm_reader *reader, const wm_case_request *request) {
    wm_case *description = reader->description;
    wm_input_file *file = NULL;
    WM_TAKE(reader->arena, file, 1);
    WM_TRY(load_case_file(reader->arena, request, file));
    description->files = file;
    description->file_count = 1;
    description->is_version_1 = request->is_version_1;
    description->predates_version_3 = request->predates_version_3;
    reader->stored_files = request->files;
    reader->stored_file_count = request->file_count;

    wm_node written = {0};
    WM_TRY(wm_node_parse_bytes(reader->arena, file->bytes, file->size, (wm_location){file->name, 1, 1},
                               &written));
    wm_node_set_key(&written, file->name, written.where);
    WM_TRY(check_version(reader, &written));

    wm_node root = written;
    const char **overrides = NULL;
    WM_TAKE(reader->arena, overrides, request->override_count);
    for (size_t index = 0; index < request->override_count; index++) {
        WM_TRY_MEMORY(overrides[index] = wm_arena_print(reader->arena, "%s", request->overrides[index]));
        WM_TRY(wm_override_apply(reader->arena, overrides[index], root_keys, &root));
    }
    description->overrides = overrides;
    description->override_count = request->override_count;
    WM_TRY(check_version(reader, &root));
    WM_TRY(read_sections(reader, &root, &written));
    if (request->source)
        *request->source = (wm_case_source){root, reader->scope};
    return WM_OK;
}

wm_status wm_case_read(const wm_case_request *request, wm_case **description) {
    WM_TRY_MEMORY(*description = calloc(1, sizeof **description));
    wm_arena *arena = &(*description)->arena;
    wm_reader reader = {.description = *description, .arena = arena, .scope = {.arena = arena}};
    const wm_status status = read_request(&reader, request);
    free(reader.materials.items);
    if (status != WM_OK) {
        wm_case_free(*description);
        *description = NULL;
    }
    return status;
}

void wm_case_free(wm_case *description) {
    if (description)
        wm_arena_free(&description->arena);
    free(description);
}
