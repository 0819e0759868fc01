// Lets a tool see what the reader expects of each node. The key reference and the JSON Schema are made so,
// which keeps them true to the reader.
#pragma once

#include "io/case/yaml/node.h"

typedef struct wm_expectation {
    // "keys", "choice" or "words", with tables; "word", "reference" or "quantity", with `text`; "term", with
    // the variables as `text`; or "flag", "text", "integer", "list" or "named"
    const char *kind;
    const struct wm_key *tables[2];
    const char *text;
} wm_expectation;

// NULL unless such a tool runs.
extern void (*wm_read_watcher)(const wm_node *node, const wm_expectation *expectation);

#define WM_EXPECT(node, ...)                                                                                 \
    ((node) && wm_read_watcher ? wm_read_watcher((node), &(wm_expectation){__VA_ARGS__}) : (void)0)
