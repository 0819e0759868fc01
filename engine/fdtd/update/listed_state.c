#include "engine/fdtd/update/listed_state.h"

#include "engine/fdtd/grid/reals.h"

#include <string.h>

enum { ROWS_AT_ONCE = 1 << 16 };

typedef struct row_source {
    const wm_fdtd_listed_state *list;
    size_t width;
} row_source;

static wm_status read_rows(void *context, int column, size_t first, size_t count, void *values) {
    const row_source *source = context;
    for (size_t row = 0; column == 0 && row < count; row++)
        ((uint64_t *)values)[row] = source->list->ids[first + row];
    if (column == 0 || count == 0)
        return WM_OK;
    WM_TRY(wm_buffer_read(source->list->values, source->width * first, source->width * count, values));
    wm_reals_unsign_zeros(wm_buffer_type(source->list->values), values, source->width * count);
    return WM_OK;
}

static wm_status save(wm_writer *writer, const wm_fdtd_listed_table *table, const char *path,
                      const wm_property columns[2], wm_arena *arena) {
    wm_row_source *sources = NULL;
    row_source *contexts = NULL;
    WM_TAKE(arena, sources, table->local_count);
    WM_TAKE(arena, contexts, table->local_count);
    for (int local = 0; local < table->local_count; local++) {
        contexts[local] = (row_source){&table->subdomains[local], (size_t)table->width};
        sources[local] = (wm_row_source){table->subdomains[local].count, &contexts[local], read_rows};
    }
    return writer->rows(writer, path, &(wm_rows){columns, 2, sources, (size_t)table->local_count});
}

// The first of `length` stored rows whose id is not below `id`.
static wm_status find_row(wm_reader *reader, const char *path, const wm_property *column, uint64_t length,
                          uint64_t id, uint64_t *row) {
    for (*row = 0; *row < length;) {
        const uint64_t middle = (*row + length) / 2;
        uint64_t found = 0;
        WM_TRY(reader->rows(reader, path, column, middle, 1, &found));
        if (found < id)
            *row = middle + 1;
        else
            length = middle;
    }
    return WM_OK;
}

// Other partitions' rows may lie between this one's.
static wm_status restore(wm_reader *reader, const wm_fdtd_listed_state *list, const char *path,
                         const wm_property columns[2], uint64_t length, wm_arena *arena) {
    const size_t width = (size_t)columns[1].components, row_bytes = width * wm_type_size(columns[1].type);
    uint64_t row = 0, *ids = NULL;
    unsigned char *values = NULL;
    WM_TAKE(arena, ids, ROWS_AT_ONCE);
    WM_TAKE(arena, values, ROWS_AT_ONCE * row_bytes);
    for (size_t done = 0; done < list->count;) {
        WM_TRY(find_row(reader, path, &columns[0], length, list->ids[done], &row));
        const size_t count = WM_MIN(length - row, ROWS_AT_ONCE);
        size_t kept = 0;
        if (count > 0) {
            WM_TRY(reader->rows(reader, path, &columns[0], row, count, ids));
            WM_TRY(reader->rows(reader, path, &columns[1], row, count, values));
        }
        for (size_t index = 0; index < count && done + kept < list->count; index++)
            if (ids[index] == list->ids[done + kept])
                memmove(values + kept++ * row_bytes, values + index * row_bytes, row_bytes);
        if (kept == 0)
            return wm_refuse("the stored '%s' lie elsewhere than those of the case", path);
        WM_TRY(wm_buffer_write(list->values, width * done, width * kept, values));
        done += kept;
    }
    return WM_OK;
}

static wm_status archive_table(const wm_fdtd_archive *archive, const wm_fdtd_listed_table *table,
                               wm_arena *arena) {
    const wm_property columns[2] = {
        {"id", WM_U64, 1, "", WM_PROPERTY_STATE},
        {"state", table->precision, table->width, "field_unit", WM_PROPERTY_STATE}};
    const char *path = wm_arena_print(arena, "%s/%s", table->group, table->name),
               *id_path = wm_arena_print(arena, "%s/%s/id", table->group, table->name);
    WM_TRY_MEMORY(path);
    WM_TRY_MEMORY(id_path);
    if (archive->writer)
        return save(archive->writer, table, path, columns, arena);
    uint64_t length = 0;
    WM_TRY(archive->reader->length(archive->reader, id_path, &length));
    for (int local = 0; local < table->local_count; local++)
        WM_TRY(restore(archive->reader, &table->subdomains[local], path, columns, length, arena));
    return WM_OK;
}

wm_status wm_fdtd_archive_listed(const wm_fdtd_archive *archive, const wm_fdtd_listed_table *table) {
    wm_arena arena = {0};
    const wm_status status = archive_table(archive, table, &arena);
    wm_arena_free(&arena);
    return status;
}
