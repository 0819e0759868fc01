#include "io/case/optimize/goal.h"

#include "engine/case/fdtd.h"
#include "io/case/yaml/reader.h"

enum { USUAL_ITERATIONS = 300, MOST_ITERATIONS = 100000, MOST_STARTS = 32 };

static const wm_key directions[] = {
    {"maximize", "an expression over the probes, as in 'sweep.collect'", WM_OPTIONAL},
    {"minimize", "the same, for an objective that should fall", WM_OPTIONAL},
    {0}};

static const wm_key goal_keys[] = {
    {"iterations", "the most gradients to take, each of two runs; 300", WM_OPTIONAL},
    {"starts", "how many to try, of which the best goes on; 1", WM_OPTIONAL},
    {"draft", "other values of parameters, such as a coarser grid's, until a start is chosen", WM_OPTIONAL},
    {"seed", "of the noise that tells the starts apart, and breaks the symmetry of a grey one; 0",
     WM_OPTIONAL},
    {0}};

static wm_status read_draft(wm_reader *reader, const wm_node *root, const wm_node *draft, wm_goal *goal) {
    const wm_node *parameters = wm_node_find(root, "parameters"), *entries = NULL;
    WM_TRY(wm_read_named(reader, draft, &entries, &goal->draft_count));
    WM_TAKE(reader->arena, goal->draft, goal->draft_count);
    for (size_t index = 0; index < goal->draft_count; index++) {
        const wm_node *entry = &entries[index];
        const char *value = NULL;
        if (!parameters || !wm_node_find(parameters, entry->key))
            return wm_refuse_at(entry->key_where, "'%s' is not among the case's 'parameters'", entry->key);
        WM_TRY(wm_read_text(entry, &value));
        WM_TRY_MEMORY(goal->draft[index] =
                          wm_arena_print(reader->arena, "parameters.%s=%s", entry->key, value));
        goal->draft_where = draft->key_where;
    }
    return WM_OK;
}

wm_status wm_read_goal(wm_case *description, const wm_case_source *source, wm_goal *goal) {
    const wm_node *section = wm_node_find(&source->root, "optimize"), *objective = NULL;
    if (!section)
        return wm_refuse_at(
            (wm_location){.file = description->files[0].name},
            "the case has no 'optimize' section; add one such as 'optimize: {maximize: min(PROBE)}'");
    wm_reader reader = {
        .description = description, .arena = &description->arena, .scope = source->parameters};
    int row = 0;
    WM_TRY(wm_read_keys(section, directions, goal_keys));
    WM_TRY(wm_read_one_of(section, directions, &row, &objective));
    *goal = (wm_goal){
        .where = objective->where, .maximizes = row == 0, .iterations = USUAL_ITERATIONS, .starts = 1};
    WM_TRY(wm_read_text(objective, &goal->objective));
    WM_TRY(
        wm_read_integer(&reader, wm_node_find(section, "iterations"), 1, MOST_ITERATIONS, &goal->iterations));
    WM_TRY(wm_read_integer(&reader, wm_node_find(section, "starts"), 1, MOST_STARTS, &goal->starts));
    WM_TRY(wm_read_integer(&reader, wm_node_find(section, "seed"), 0, INT32_MAX, &goal->seed));
    // With fewer, the first stages of a start would have no time to tell it from the others.
    const int64_t needed = 20 + 10 * goal->starts;
    if (goal->starts > 1 && goal->iterations < needed)
        return wm_refuse_at(wm_node_find(section, "starts")->where, "%d starts need at least %d iterations",
                            (int)goal->starts, (int)needed);
    WM_TRY(read_draft(&reader, &source->root, wm_node_find(section, "draft"), goal));
    if (description->sph)
        return wm_refuse_at(section->key_where,
                            "a case with particles has no gradient, so it cannot be optimised");
    if (!description->fdtd->scene.design)
        return wm_refuse_at(section->key_where, "there is nothing to vary; give a body the key 'design'");
    return WM_OK;
}
