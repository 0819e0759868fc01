#include "engine/fdtd/terms/stored_points.h"

#include "engine/fdtd/grid/reals.h"

#include <stdio.h>
#include <string.h>

enum { ROWS_AT_ONCE = 1 << 16 };

typedef struct row_source {
    const wm_fdtd_points *list;
    size_t width;
    size_t *entries; // of each row; NULL if all are stored
} row_source;

static size_t entry_of(const row_source *source, size_t row) {
    return source->entries ? source->entries[row] : row;
}

static wm_status read_rows(void *context, int column, size_t first, size_t count, void *values) {
    const row_source *source = context;
    const wm_buffer *states = source->list->states;
    for (size_t row = 0; column == 0 && row < count; row++)
        ((uint64_t *)values)[row] = source->list->ids[entry_of(source, first + row)];
    if (column == 0 || count == 0)
        return WM_OK;
    const size_t start = entry_of(source, first), length = entry_of(source, first + count - 1) + 1 - start,
                 row_bytes = source->width * wm_type_size(wm_buffer_type(states));
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    unsigned char *all = NULL;
    WM_TAKE(&arena, all, length * row_bytes);
    WM_TRY(wm_buffer_read(states, source->width * start, source->width * length, all));
    for (size_t row = 0; row < count; row++)
        memcpy((unsigned char *)values + row * row_bytes,
               all + (entry_of(source, first + row) - start) * row_bytes, row_bytes);
    wm_reals_unsign_zeros(wm_buffer_type(states), values, source->width * count);
    return WM_OK;
}

// Leaves out the copies of other partitions' entries.
static wm_status list_rows(row_source *source, wm_arena *arena, size_t *count) {
    const wm_fdtd_points *list = source->list;
    *count = list->are_copies ? 0 : list->count;
    if (list->are_copies)
        WM_TAKE(arena, source->entries, list->count);
    for (size_t entry = 0; list->are_copies && entry < list->count; entry++)
        if (!list->are_copies[entry])
            source->entries[(*count)++] = entry;
    return WM_OK;
}

static wm_status save(wm_writer *writer, const wm_fdtd_subdomain *subdomains, int slot, const char *path,
                      const wm_property columns[2]) {
    const size_t count = (size_t)subdomains->plan->context.partitions->local_count;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_row_source *sources = NULL;
    row_source *contexts = NULL;
    WM_TAKE(&arena, sources, count);
    WM_TAKE(&arena, contexts, count);
    for (size_t local = 0; local < count; local++) {
        contexts[local] = (row_source){&subdomains[local].points[slot], (size_t)columns[1].components, NULL};
        sources[local] = (wm_row_source){0, &contexts[local], read_rows};
        WM_TRY(list_rows(&contexts[local], &arena, &sources[local].count));
    }
    return writer->rows(writer, path, &(wm_rows){columns, 2, sources, count});
}

wm_status wm_fdtd_stored_term_open(const wm_fdtd_term *term, const wm_fdtd_plan *plan,
                                   const wm_fdtd_archive *archive, const char *group,
                                   wm_fdtd_stored_term *stored) {
    *stored = (wm_fdtd_stored_term){.columns = {{"id", WM_U64, 1, "", WM_PROPERTY_STATE},
                                                {"state", plan->grid.precision, term->type->state_count,
                                                 "field_unit", WM_PROPERTY_STATE}}};
    char id_path[WM_FDTD_PATH_SIZE];
    snprintf(stored->path, sizeof stored->path, "%s/%s", group, term->type->name);
    snprintf(id_path, sizeof id_path, "%s/%s/id", group, term->type->name);
    return archive->reader ? archive->reader->length(archive->reader, id_path, &stored->length) : WM_OK;
}

wm_status wm_fdtd_refuse_stored_term(const wm_fdtd_stored_term *stored) {
    return wm_refuse("the stored '%s' lie elsewhere than those of the case", stored->path);
}

wm_status wm_fdtd_find_stored_row(wm_reader *reader, const wm_fdtd_stored_term *stored, uint64_t id,
                                  uint64_t *row) {
    uint64_t length = stored->length;
    for (*row = 0; *row < length;) {
        const uint64_t middle = (*row + length) / 2;
        uint64_t found = 0;
        WM_TRY(reader->rows(reader, stored->path, &stored->columns[0], middle, 1, &found));
        if (found < id)
            *row = middle + 1;
        else
            length = middle;
    }
    return WM_OK;
}

// Other partitions' rows may lie between this one's.
static wm_status restore(wm_reader *reader, const wm_fdtd_points *list, const wm_fdtd_stored_term *stored) {
    const wm_property *columns = stored->columns;
    const size_t width = (size_t)columns[1].components, row_bytes = width * wm_type_size(columns[1].type);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    uint64_t row = 0, *ids = NULL;
    unsigned char *values = NULL;
    WM_TAKE(&arena, ids, ROWS_AT_ONCE);
    WM_TAKE(&arena, values, ROWS_AT_ONCE * row_bytes);
    for (size_t done = 0; done < list->count;) {
        WM_TRY(wm_fdtd_find_stored_row(reader, stored, list->ids[done], &row));
        const size_t count = WM_MIN(stored->length - row, ROWS_AT_ONCE);
        size_t kept = 0;
        if (count > 0) {
            WM_TRY(reader->rows(reader, stored->path, &columns[0], row, count, ids));
            WM_TRY(reader->rows(reader, stored->path, &columns[1], row, count, values));
        }
        for (size_t index = 0; index < count && done + kept < list->count; index++)
            if (ids[index] == list->ids[done + kept])
                memmove(values + kept++ * row_bytes, values + index * row_bytes, row_bytes);
        if (kept == 0)
            return wm_fdtd_refuse_stored_term(stored);
        WM_TRY(wm_buffer_write(list->states, width * done, width * kept, values));
        done += kept;
    }
    return WM_OK;
}

wm_status wm_fdtd_points_save(const wm_fdtd_term *term, const wm_fdtd_subdomain *subdomains,
                              const wm_fdtd_archive *archive, const char *group) {
    const wm_fdtd_plan *plan = subdomains->plan;
    wm_fdtd_stored_term stored;
    WM_TRY(wm_fdtd_stored_term_open(term, plan, archive, group, &stored));
    if (archive->writer)
        return save(archive->writer, subdomains, term->slot, stored.path, stored.columns);
    for (int local = 0; local < plan->context.partitions->local_count; local++)
        WM_TRY(restore(archive->reader, &subdomains[local].points[term->slot], &stored));
    return WM_OK;
}
