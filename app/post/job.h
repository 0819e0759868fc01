// What the post-processing commands do alike: choose their input, and write their output.
#pragma once

#include "app/post/arguments.h"
#include "engine/core/probe_table.h"
#include "io/post/source.h"
#include "io/post/table_writer.h"

static inline const char *wm_job_source(const wm_invocation *invocation) {
    return invocation->options.operands.items[0];
}

// The snapshots that --time selects; without it the last, or all. There is at least one. Free them after a
// failure too.
// `field` chooses between the two kinds of a coupled run, and may be NULL.
wm_status wm_job_snapshots(const wm_invocation *invocation, const char *field, bool all_by_default,
                           wm_sequence *snapshots);
// The probe that --probe names, and its column or NULL. Free the tables after a failure too.
wm_status wm_job_probe(const wm_invocation *invocation, wm_probe_tables *tables, const char **column);

// Refuses a path that has neither ending, or whose folder is missing. `second` may be NULL. Takes no path.
wm_status wm_job_check_output(const char *path, const char *first, const char *second);
// For one of several snapshots, "frame.png" gives "frame_000012.png".
wm_path wm_job_path(const char *path, const wm_sequence *snapshots, size_t index);
// Refuses if the file of any of them could not be replaced, so that none is written.
wm_status wm_job_check_series(const char *path, const wm_sequence *snapshots);
// Without a path it writes to standard output.
wm_status wm_job_write(const char *path, wm_file_producer *produce, void *context);
wm_status wm_job_write_probe(const char *path, const wm_probe_table *table);
// `only` is a pattern for the columns, or NULL.
wm_status wm_job_draw_probe(const wm_invocation *invocation, const char *path, const wm_probe_table *table,
                            const char *only);

// Writes what `fill` makes of each chosen snapshot's --field and --where: one CSV file, or a VTK file each.
typedef wm_status wm_table_filler(const wm_invocation *invocation, const wm_selection *selection,
                                  wm_table_writer *writer);
wm_status wm_job_write_tables(const wm_invocation *invocation, const char *path, bool without_id,
                              wm_table_filler *fill);

// `check --preview`: draws the case if the option is given.
extern const wm_option wm_preview_option;
wm_status wm_job_preview(const wm_invocation *invocation, const wm_case *description);
