// Reads the `sweep` section. Its parts are axes, and the runs are all their combinations.
#include "engine/util/words.h"
#include "io/case/sweep/values.h"

#include <string.h>
#include <strings.h>

enum { LONGEST_PATH = 200, LEAST_CONVERGENCE_RUNS = 3 };

static const wm_key sweep_keys[] = {
    {"rows", "a CSV file with a run on each row", WM_OPTIONAL},
    {"latin_hypercube", "random samples that cover each range evenly, as {count, seed, ranges}", WM_OPTIONAL},
    {"zip", "parameters whose values go together", WM_OPTIONAL},
    {"convergence", "three or more values of what sets the spacing", WM_OPTIONAL},
    {"grid", "parameters whose values are all combined", WM_OPTIONAL},
    {"collect", "named expressions over the probes", WM_OPTIONAL},
    {0}};

static const char *without_prefix(const char *name) {
    return strncmp(name, "parameters.", strlen("parameters.")) == 0 ? name + strlen("parameters.") : name;
}

static bool is_about_sweep(const char *name) {
    return strncasecmp(name, "sweep", strlen("sweep")) == 0 && strchr(".= ", name[strlen("sweep")]);
}

static wm_status check_column_name(const wm_sweep_plan *plan, const char *name, wm_location where) {
    if (strcmp(name, "run") == 0 || strcmp(name, "status") == 0)
        return wm_refuse_at(where, "the table of a sweep has a column '%s' of its own; choose another name",
                            name);
    for (size_t index = 0; index < plan->swept.count; index++)
        if (strcmp(without_prefix(plan->swept.items[index].name), without_prefix(name)) == 0)
            return wm_refuse_at(where, "'%s' is swept already, in '%s'", name,
                                plan->swept.items[index].method);
    return WM_OK;
}

static wm_status check_swept_name(const wm_sweep_plan *plan, const wm_swept *swept) {
    const char *name = swept->name;
    bool is_valid = wm_is_letter(name[0]) && strlen(name) <= LONGEST_PATH && !is_about_sweep(name);
    for (const char *at = name; *at; at++)
        is_valid = is_valid && (wm_is_letter(*at) || wm_is_digit(*at) || *at == '.');
    if (!is_valid)
        return wm_refuse_at(swept->where,
                            "'%.80s' cannot be swept; name a parameter or a path such as time.end", name);
    const size_t length = strlen(without_prefix(name));
    for (size_t index = 0; index < plan->overrides.count; index++) {
        const char *override = without_prefix(plan->overrides.items[index]);
        if (strcspn(override, " =") == length && strncmp(override, without_prefix(name), length) == 0)
            return wm_refuse_at(swept->where,
                                "'%s' is swept, so --set %s would have no effect; change its values here, or "
                                "with --set 'sweep.%s...'",
                                name, override, swept->method);
    }
    return check_column_name(plan, name, swept->where);
}

// These parameters vary together.
static wm_status add_axis(wm_sweep_plan *plan, const char *method, wm_swept *members, size_t count) {
    for (size_t index = 0; index < count; index++) {
        wm_swept *swept = &members[index];
        swept->method = method;
        swept->axis = plan->shape.count;
        WM_TRY(check_swept_name(plan, swept));
        if (swept->count != members[0].count)
            return wm_refuse_at(swept->where,
                                "'%s' has %zu values, but '%s' has %zu; in '%s' they go together",
                                swept->name, swept->count, members[0].name, members[0].count, method);
        WM_APPEND(&plan->swept, *swept);
    }
    WM_APPEND(&plan->shape, (int64_t)members[0].count);
    plan->run_count *= members[0].count;
    if (plan->run_count > WM_MAX_SWEEP_RUNS)
        return wm_refuse_at(members[0].where, "with '%s' the sweep has more than %d runs", members[0].name,
                            WM_MAX_SWEEP_RUNS);
    return WM_OK;
}

// Like wm_read_named, but a name may be a path. Gives the value of each and a parameter that has its name.
static wm_status open_entries(wm_reader *reader, const wm_node *node, const wm_node ***values,
                              wm_swept **members) {
    if (node->count == 0)
        return wm_refuse_at(node->key_where, "'%s' must be a map from parameters to their values", node->key);
    WM_TAKE(reader->arena, *values, node->count);
    WM_TAKE(reader->arena, *members, node->count);
    for (size_t index = 0; index < node->count; index++) {
        const wm_node *entry = &node->children[index];
        if (node->kind == WM_NODE_LIST && (entry->kind != WM_NODE_MAP || entry->count != 1))
            return wm_refuse_at(entry->where, "each item of '%s' must be a map with one key, the parameter",
                                node->key);
        entry = node->kind == WM_NODE_LIST ? entry->children : entry;
        (*values)[index] = entry;
        (*members)[index] = (wm_swept){.name = entry->key, .where = entry->key_where};
    }
    return WM_OK;
}

static wm_status read_listed(wm_reader *reader, const wm_node *section, const char *method, bool together,
                             wm_sweep_plan *plan) {
    const wm_node *node = wm_node_find(section, method), **values = NULL;
    wm_swept *members = NULL;
    if (!node)
        return WM_OK;
    WM_TRY(open_entries(reader, node, &values, &members));
    for (size_t index = 0; index < node->count; index++) {
        WM_TRY(wm_sweep_read_values(reader, values[index], &members[index]));
        WM_TRY(together ? WM_OK : add_axis(plan, method, &members[index], 1));
    }
    return together ? add_axis(plan, method, members, node->count) : WM_OK;
}

static wm_status read_hypercube(wm_reader *reader, const wm_node *node, wm_sweep_plan *plan) {
    static const wm_key keys[] = {
        {"count", "the number of samples", WM_REQUIRED},
        {"seed", "a whole number that picks the samples; 0", WM_OPTIONAL},
        {"ranges", "[low, high] or {from, to, scale} for each parameter", WM_REQUIRED},
        {0}};
    int64_t count = 1, seed = 0;
    WM_TRY(wm_read_keys(node, keys, NULL));
    WM_TRY(wm_read_integer(reader, wm_node_find(node, "count"), 1, WM_MAX_SWEEP_RUNS, &count));
    WM_TRY(wm_read_integer(reader, wm_node_find(node, "seed"), 0, INT64_MAX, &seed));
    const wm_node *ranges = wm_node_find(node, "ranges"), **values = NULL;
    wm_swept *members = NULL;
    WM_TRY(open_entries(reader, ranges, &values, &members));
    for (size_t index = 0; index < ranges->count; index++)
        WM_TRY(wm_sweep_read_samples(reader, values[index], (size_t)count, (uint64_t)seed, &members[index]));
    return add_axis(plan, "latin_hypercube", members, ranges->count);
}

static wm_status read_axes(wm_reader *reader, const wm_node *section, wm_sweep_plan *plan) {
    const wm_node *rows = wm_node_find(section, "rows"),
                  *hypercube = wm_node_find(section, "latin_hypercube");
    if (rows) {
        wm_swept *columns = NULL;
        size_t count = 0;
        WM_TRY(wm_sweep_read_rows(reader, rows, &columns, &count));
        WM_TRY(add_axis(plan, "rows", columns, count));
    }
    WM_TRY(hypercube ? read_hypercube(reader, hypercube, plan) : WM_OK);
    WM_TRY(read_listed(reader, section, "zip", true, plan));
    plan->convergence = plan->swept.count;
    WM_TRY(read_listed(reader, section, "convergence", true, plan));
    plan->converges = plan->swept.count > plan->convergence;
    if (plan->converges && plan->swept.items[plan->convergence].count < LEAST_CONVERGENCE_RUNS)
        return wm_refuse_at(plan->swept.items[plan->convergence].where,
                            "an order of convergence needs at least %d values", LEAST_CONVERGENCE_RUNS);
    WM_TRY(read_listed(reader, section, "grid", false, plan));
    if (plan->swept.count == 0)
        return wm_refuse_at(section->key_where,
                            "'sweep' needs one of: grid, zip, rows, latin_hypercube, convergence");
    return WM_OK;
}

static wm_status read_collect(wm_reader *reader, const wm_node *section, wm_sweep_plan *plan) {
    WM_TRY(wm_read_named(reader, wm_node_find(section, "collect"), &plan->collect, &plan->collect_count));
    for (size_t index = 0; index < plan->collect_count; index++) {
        const wm_node *entry = &plan->collect[index];
        WM_TRY(check_column_name(plan, entry->key, entry->key_where));
        if (!entry->text[0])
            return wm_refuse_at(entry->key_where, "'%s' must be an expression, such as max(PROBE)",
                                entry->key);
    }
    if (plan->converges && plan->collect_count == 0)
        return wm_refuse_at(section->key_where, "'convergence' needs a value to watch: add 'collect'");
    return WM_OK;
}

wm_status wm_sweep_plan_read(const wm_case_request *request, wm_sweep_plan *plan) {
    *plan = (wm_sweep_plan){.run_count = 1};
    wm_case_request with_source = *request;
    with_source.source = &plan->source;
    WM_TRY(wm_case_read(&with_source, &plan->base));
    for (size_t index = 0; index < plan->base->override_count; index++)
        if (!is_about_sweep(plan->base->overrides[index]))
            WM_APPEND(&plan->overrides, plan->base->overrides[index]);
    const wm_node *section = wm_node_find(&plan->source.root, "sweep");
    if (!section)
        return wm_refuse_at(
            (wm_location){.file = plan->base->files[0].name},
            "the case has no 'sweep' section; add one such as 'sweep: {grid: {NAME: [1, 2]}}'");
    wm_reader reader = {
        .description = plan->base, .arena = &plan->base->arena, .scope = plan->source.parameters};
    WM_TRY(wm_read_keys(section, sweep_keys, NULL));
    WM_TRY(read_axes(&reader, section, plan));
    return read_collect(&reader, section, plan);
}
