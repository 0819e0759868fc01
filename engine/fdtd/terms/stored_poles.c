#include "engine/fdtd/terms/stored_poles.h"

#include "engine/fdtd/grid/reals.h"
#include "engine/fdtd/terms/stored_points.h"
#include "engine/fdtd/update/pole_states.h"
#include "engine/util/threads.h"

#include <stdlib.h>

enum { ENTRIES_AT_ONCE = 1 << 16, CELLS_IN_JOB = 1 << 13 };

// Of the states, up to the last change of polarisation.
typedef struct places {
    size_t first, end;
} places;

// A partition's own entries, which are listed a few rows of cells at a time.
typedef struct pole_source {
    wm_fdtd_pole_map map;
    size_t *starts, row_count; // the first entry in each row of cells
    places *places;            // of each row
    size_t rows_in_job;
} pole_source;

// Some rows' entries, and the states from the first of their places to the last.
typedef struct stretch {
    wm_fdtd_pole_entries entries;
    size_t first_place, place_count, apart; // a polarisation lies so far from its change
    void *states;
    wm_arena arena;
} stretch;

static void release(stretch *own) {
    free(own->entries.items);
    wm_arena_free(&own->arena);
}

static wm_status list_row(const wm_fdtd_pole_map *map, size_t row, wm_fdtd_pole_entries *entries) {
    wm_fdtd_box cells = map->subdomain->layout->own;
    const size_t rows = (size_t)(cells.end[1] - cells.first[1]);
    cells.end[1] = (cells.first[1] += (int)(row % rows)) + 1;
    cells.end[2] = (cells.first[2] += (int)(row / rows)) + 1;
    return wm_fdtd_list_pole_entries(map, &cells, entries);
}

static wm_status survey_rows(void *context, size_t job, int worker) {
    (void)worker;
    const pole_source *source = context;
    WM_SCOPED(wm_list_free) wm_fdtd_pole_entries entries = {0};
    for (size_t row = job * source->rows_in_job;
         row < WM_MIN((job + 1) * source->rows_in_job, source->row_count); row++, entries.count = 0) {
        WM_TRY(list_row(&source->map, row, &entries));
        places own = {SIZE_MAX, 0};
        for (size_t entry = 0; entry < entries.count; entry++)
            own = (places){WM_MIN(own.first, entries.items[entry].place),
                           WM_MAX(own.end, entries.items[entry].place + 1)};
        source->places[row] = own;
        source->starts[row + 1] = entries.count;
    }
    return WM_OK;
}

static wm_status open_source(const wm_fdtd_subdomain *subdomain, wm_arena *arena, pole_source *source) {
    const wm_fdtd_box *own = &subdomain->layout->own;
    const size_t length = (size_t)(own->end[0] - own->first[0]);
    source->row_count = wm_fdtd_box_count(own) / length;
    source->rows_in_job = wm_divide_up(CELLS_IN_JOB, length);
    WM_TRY(wm_fdtd_pole_map_read(subdomain, arena, &source->map));
    WM_TAKE(arena, source->starts, source->row_count + 1);
    WM_TAKE(arena, source->places, source->row_count);
    WM_TRY(wm_run_jobs(wm_divide_up(source->row_count, source->rows_in_job), WM_MOST_THREADS, survey_rows,
                       source));
    for (size_t row = 0; row < source->row_count; row++)
        source->starts[row + 1] += source->starts[row];
    return WM_OK;
}

static size_t row_holding(const pole_source *source, size_t entry) {
    size_t low = 0;
    for (size_t high = source->row_count; low + 1 < high;) {
        const size_t middle = (low + high) / 2;
        *(source->starts[middle] <= entry ? &low : &high) = middle;
    }
    return low;
}

// Lists whole rows from `*row` on, until entry `end` or beyond.
static wm_status list_until(const pole_source *source, size_t *row, size_t end, stretch *own) {
    for (; *row < source->row_count && source->starts[*row] < end; ++*row)
        WM_TRY(source->starts[*row + 1] > source->starts[*row] ? list_row(&source->map, *row, &own->entries)
                                                               : WM_OK);
    return WM_OK;
}

// The rows must hold some entries.
static wm_status read_states(const pole_source *source, size_t first_row, size_t end_row, stretch *own) {
    const wm_fdtd_subdomain *subdomain = source->map.subdomain;
    size_t end = 0;
    own->apart = WM_FDTD_UNIT_RUN * (size_t)subdomain->layout->lanes;
    own->first_place = SIZE_MAX;
    for (size_t row = first_row; row < end_row; row++) {
        own->first_place = WM_MIN(own->first_place, source->places[row].first);
        end = WM_MAX(end, source->places[row].end);
    }
    own->place_count = end + own->apart - own->first_place;
    WM_TRY_MEMORY(own->states = wm_arena_take(&own->arena, own->place_count,
                                              wm_type_size(subdomain->plan->grid.precision)));
    return wm_buffer_read(subdomain->poles.states, own->first_place, own->place_count, own->states);
}

// Some entries' ids, or else their states.
typedef struct reading {
    const pole_source *source;
    size_t first, end, first_row, end_row;
    const stretch *states;
    void *values;
} reading;

static wm_status fill_values(void *context, size_t job, int worker) {
    (void)worker;
    const reading *wanted = context;
    const pole_source *source = wanted->source;
    const stretch *held = wanted->states;
    const wm_type precision = source->map.subdomain->plan->grid.precision;
    const size_t first_row = wanted->first_row + job * source->rows_in_job;
    WM_SCOPED(wm_list_free) wm_fdtd_pole_entries entries = {0};
    for (size_t row = first_row; row < WM_MIN(first_row + source->rows_in_job, wanted->end_row);
         row++, entries.count = 0) {
        const size_t start = source->starts[row];
        WM_TRY(source->starts[row + 1] > start ? list_row(&source->map, row, &entries) : WM_OK);
        for (size_t own = 0; own < entries.count && start + own < wanted->end; own++) {
            if (start + own < wanted->first)
                continue;
            const wm_fdtd_pole_entry *entry = &entries.items[own];
            const size_t index = start + own - wanted->first;
            if (!held)
                ((uint64_t *)wanted->values)[index] = entry->id;
            for (size_t part = 0; held && part < 2; part++)
                wm_real_set(precision, wanted->values, 2 * index + part,
                            wm_real_get(precision, held->states,
                                        entry->place - held->first_place + part * held->apart) +
                                0.0);
        }
    }
    return WM_OK;
}

static wm_status read_rows(void *context, int column, size_t first, size_t count, void *values) {
    const pole_source *source = context;
    if (count == 0)
        return WM_OK;
    WM_SCOPED(release) stretch own = {0};
    reading wanted = {source,
                      first,
                      first + count,
                      row_holding(source, first),
                      row_holding(source, first + count - 1) + 1,
                      column > 0 ? &own : NULL,
                      values};
    WM_TRY(column > 0 ? read_states(source, wanted.first_row, wanted.end_row, &own) : WM_OK);
    return wm_run_jobs(wm_divide_up(wanted.end_row - wanted.first_row, source->rows_in_job), WM_MOST_THREADS,
                       fill_values, &wanted);
}

// The stored rows, in their order.
typedef struct stored_rows {
    wm_reader *reader;
    const wm_fdtd_stored_term *stored;
    uint64_t next_row;
    size_t index, count; // among those that have been read
    uint64_t *ids;
    void *states;
} stored_rows;

// Afterwards none is left if `index` has reached `count`.
static wm_status read_on(stored_rows *rows) {
    if (rows->index < rows->count)
        return WM_OK;
    const wm_fdtd_stored_term *stored = rows->stored;
    rows->index = 0;
    rows->count = WM_MIN(stored->length - rows->next_row, ENTRIES_AT_ONCE);
    if (rows->count == 0)
        return WM_OK;
    WM_TRY(rows->reader->rows(rows->reader, stored->path, &stored->columns[0], rows->next_row, rows->count,
                              rows->ids));
    WM_TRY(rows->reader->rows(rows->reader, stored->path, &stored->columns[1], rows->next_row, rows->count,
                              rows->states));
    rows->next_row += rows->count;
    return WM_OK;
}

// Other partitions' rows may lie between this one's.
static wm_status fill_stretch(stored_rows *rows, const stretch *own) {
    const wm_type precision = rows->stored->columns[1].type;
    for (const wm_fdtd_pole_entry *entry = own->entries.items;
         entry < own->entries.items + own->entries.count; rows->index++) {
        WM_TRY(read_on(rows));
        if (rows->index == rows->count || rows->ids[rows->index] > entry->id)
            return wm_fdtd_refuse_stored_term(rows->stored);
        if (rows->ids[rows->index] < entry->id)
            continue;
        for (size_t part = 0; part < 2; part++)
            wm_real_set(precision, own->states, entry->place - own->first_place + part * own->apart,
                        wm_real_get(precision, rows->states, 2 * rows->index + part));
        entry++;
    }
    return WM_OK;
}

static wm_status restore(wm_reader *reader, const wm_fdtd_stored_term *stored, const pole_source *source) {
    const wm_fdtd_subdomain *subdomain = source->map.subdomain;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    stored_rows rows = {.reader = reader, .stored = stored};
    WM_TAKE(&arena, rows.ids, ENTRIES_AT_ONCE);
    WM_TRY_MEMORY(rows.states =
                      wm_arena_take(&arena, ENTRIES_AT_ONCE, 2 * wm_type_size(stored->columns[1].type)));
    for (size_t row = 0; source->starts[row] < source->starts[source->row_count];) {
        WM_SCOPED(release) stretch own = {0};
        const size_t first_row = row;
        WM_TRY(list_until(source, &row, source->starts[row] + ENTRIES_AT_ONCE, &own));
        if (own.entries.count == 0)
            continue;
        WM_TRY(first_row == 0 ? wm_fdtd_find_stored_row(reader, stored, own.entries.items->id, &rows.next_row)
                              : WM_OK);
        WM_TRY(read_states(source, first_row, row, &own));
        WM_TRY(fill_stretch(&rows, &own));
        WM_TRY(wm_buffer_write(subdomain->poles.states, own.first_place, own.place_count, own.states));
    }
    return WM_OK;
}

wm_status wm_fdtd_poles_save(const wm_fdtd_term *term, const wm_fdtd_subdomain *subdomains,
                             const wm_fdtd_archive *archive, const char *group) {
    const size_t count = (size_t)subdomains->plan->context.partitions->local_count;
    wm_fdtd_stored_term stored;
    WM_TRY(wm_fdtd_stored_term_open(term, subdomains->plan, archive, group, &stored));
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_row_source *sources = NULL;
    pole_source *contexts = NULL;
    WM_TAKE(&arena, sources, count);
    WM_TAKE(&arena, contexts, count);
    for (size_t local = 0; local < count; local++) {
        pole_source *own = &contexts[local];
        WM_TRY(open_source(&subdomains[local], &arena, own));
        sources[local] = (wm_row_source){own->starts[own->row_count], own, read_rows};
        WM_TRY(archive->reader ? restore(archive->reader, &stored, own) : WM_OK);
    }
    return archive->writer ? archive->writer->rows(archive->writer, stored.path,
                                                   &(wm_rows){stored.columns, 2, sources, count})
                           : WM_OK;
}
