#include "app/library/memory_store.h"

#include "io/files/files.h"
#include "io/hdf5/library.h"
#include "io/hdf5/row_merge.h"
#include "io/results/checkpoint.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKET_ROWS = 1 << 19, SHORT_LIST = 3, SHARED_WORDS = 1 << 20 };

typedef struct memory_writer {
    wm_writer writer; // first, so that its calls find the rest
    wm_memory_store *store;
    wm_ranks *ranks;
    const char *only;
} memory_writer;

typedef struct memory_reader {
    wm_reader reader;
    const wm_memory_store *store;
} memory_reader;

wm_memory_item *wm_memory_store_find(const wm_memory_store *store, const char *path) {
    for (size_t index = 0; index < store->list.count; index++)
        if (strcmp(store->list.items[index].path, path) == 0)
            return &store->list.items[index];
    return NULL;
}

static size_t words_of(const wm_memory_item *item) {
    return wm_divide_up(wm_memory_item_count(item) * wm_type_size(item->property.type), sizeof(uint64_t));
}

static bool wants(const memory_writer *self, const char *path) {
    return !self->only || strcmp(self->only, path) == 0;
}

// The new item is the store's last.
static wm_status add_item(const memory_writer *self, wm_memory_item item, bool is_held) {
    wm_arena *arena = &self->store->arena;
    WM_TRY_MEMORY(item.path = wm_arena_print(arena, "%s", item.path));
    WM_TRY_MEMORY(item.property.unit = wm_arena_print(arena, "%s", item.property.unit));
    item.property.name = wm_path_name(item.path);
    if (is_held)
        WM_TRY_MEMORY(item.bytes = wm_arena_take(arena, words_of(&item), sizeof(uint64_t)));
    WM_APPEND(&self->store->list, item);
    return WM_OK;
}

static wm_memory_item *last_items(const memory_writer *self, size_t count) {
    return self->store->list.items + self->store->list.count - count;
}

// Each byte was written by at most one rank and is 0 on the others, so a sum gives it to all.
static wm_status share_item(wm_ranks *ranks, const wm_memory_item *item) {
    const size_t words = item->bytes ? words_of(item) : 0;
    for (size_t first = 0; first < words; first += SHARED_WORDS)
        WM_TRY(wm_ranks_reduce(ranks, item->bytes + first * sizeof(uint64_t),
                               WM_MIN(words - first, SHARED_WORDS), WM_U64, WM_SUM));
    return WM_OK;
}

static wm_status write_values(wm_writer *writer, const char *path, wm_type type, size_t count,
                              const void *values) {
    const memory_writer *self = (memory_writer *)writer;
    WM_TRY(add_item(self, (wm_memory_item){path, false, {"", type, 1, "", 0}, {count, 1, 1}, NULL},
                    !self->only || count <= SHORT_LIST));
    if (last_items(self, 1)->bytes && count > 0)
        memcpy(last_items(self, 1)->bytes, values, count * wm_type_size(type));
    return WM_OK;
}

static wm_status write_series(wm_writer *writer, const char *path, size_t count, const double *values) {
    return write_values(writer, path, WM_F64, count, values);
}

// The columns of some rows that the store holds, so that no other leaves the device.
typedef struct held_columns {
    wm_memory_item *items; // of all columns
    int *numbers;          // among those
} held_columns;

typedef struct held_source {
    const wm_row_source *whole;
    const held_columns *held;
} held_source;

static wm_status read_held(void *context, int column, size_t first, size_t count, void *values) {
    const held_source *source = context;
    return source->whole->read(source->whole->context, source->held->numbers[column], first, count, values);
}

static wm_status take_rows(void *context, int column, uint64_t first, size_t count, const void *values) {
    const held_columns *held = context;
    const wm_memory_item *item = &held->items[held->numbers[column]];
    const size_t bytes = wm_property_bytes(&item->property);
    memcpy(item->bytes + first * bytes, values, count * bytes);
    return WM_OK;
}

static wm_status merge_held(wm_ranks *ranks, const wm_rows *rows, wm_memory_item *items) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    held_columns held = {.items = items};
    wm_property *columns;
    held_source *contexts;
    wm_row_source *sources;
    WM_TAKE(&arena, held.numbers, rows->column_count);
    WM_TAKE(&arena, columns, rows->column_count);
    WM_TAKE(&arena, contexts, rows->source_count);
    WM_TAKE(&arena, sources, rows->source_count);
    int count = 0;
    for (int column = 0; column < rows->column_count; column++)
        if (items[column].bytes) {
            columns[count] = rows->columns[column];
            held.numbers[count++] = column;
        }
    for (size_t index = 0; index < rows->source_count; index++) {
        contexts[index] = (held_source){&rows->sources[index], &held};
        sources[index] = (wm_row_source){rows->sources[index].count, &contexts[index], read_held};
    }
    WM_TRY(wm_rows_merge(ranks, &(wm_rows){columns, count, sources, rows->source_count}, BUCKET_ROWS,
                         take_rows, &held));
    for (int column = 0; column < rows->column_count; column++)
        WM_TRY(share_item(ranks, &items[column]));
    return WM_OK;
}

static wm_status write_rows(wm_writer *writer, const char *path, const wm_rows *rows) {
    const memory_writer *self = (memory_writer *)writer;
    uint64_t total = 0;
    WM_TRY(wm_rows_count(self->ranks, rows, &total));
    bool wants_any = false;
    for (int column = 0; column < rows->column_count; column++)
        wants_any = wants_any || wants(self, wm_path_print("%s/%s", path, rows->columns[column].name).text);
    for (int column = 0; column < rows->column_count; column++) {
        const wm_path name = wm_path_print("%s/%s", path, rows->columns[column].name);
        WM_TRY(add_item(self, (wm_memory_item){name.text, true, rows->columns[column], {total, 1, 1}, NULL},
                        column == 0 ? wants_any : wants(self, name.text)));
    }
    return wants_any ? merge_held(self->ranks, rows, last_items(self, (size_t)rows->column_count)) : WM_OK;
}

static void copy_piece(const wm_memory_item *item, const wm_region *piece, char *dense, bool into_item) {
    const size_t point = wm_property_bytes(&item->property), row = piece->size[0] * point;
    for (uint64_t z = piece->start[2]; z < piece->start[2] + piece->size[2]; z++)
        for (uint64_t y = piece->start[1]; y < piece->start[1] + piece->size[1]; y++, dense += row) {
            char *held = item->bytes + (piece->start[0] + item->size[0] * (y + item->size[1] * z)) * point;
            memcpy(into_item ? held : dense, into_item ? dense : held, row);
        }
}

static wm_status take_piece(void *item, const wm_block *block, const wm_region *piece, void *buffer) {
    WM_TRY(block->read(block->context, piece, buffer));
    copy_piece(item, piece, buffer, true);
    return WM_OK;
}

static wm_status write_array(wm_writer *writer, const char *path, const wm_array *array) {
    const memory_writer *self = (memory_writer *)writer;
    const uint64_t *size = array->size;
    WM_TRY(add_item(self, (wm_memory_item){path, true, array->property, {size[0], size[1], size[2]}, NULL},
                    wants(self, path)));
    wm_memory_item *item = last_items(self, 1);
    if (item->bytes)
        WM_TRY(wm_array_visit_pieces(array, take_piece, item));
    return share_item(self->ranks, item);
}

wm_status wm_memory_store_fill(wm_simulation *simulation, const char *only, wm_memory_store *store) {
    memory_writer self = {{write_values, write_series, write_rows, write_array},
                          store,
                          simulation->context.partitions->ranks,
                          only};
    return wm_simulation_save(simulation, &self.writer);
}

static wm_status find_item(wm_reader *reader, const char *path, wm_memory_item **item) {
    *item = wm_memory_store_find(((memory_reader *)reader)->store, path);
    return *item && (*item)->bytes ? WM_OK : wm_fail("the state in memory has no '%s'", path);
}

static wm_status require_fit(const wm_memory_item *item, bool fits) {
    return fits ? WM_OK : wm_fail("'%s' in memory has another type or size than the case needs", item->path);
}

static wm_status read_length(wm_reader *reader, const char *path, uint64_t *length) {
    wm_memory_item *item;
    WM_TRY(find_item(reader, path, &item));
    *length = item->size[0];
    return WM_OK;
}

static wm_status read_values(wm_reader *reader, const char *path, wm_type type, size_t count, void *values) {
    wm_memory_item *item;
    WM_TRY(find_item(reader, path, &item));
    WM_TRY(require_fit(item, item->property.type == type && wm_memory_item_count(item) == count));
    if (count > 0)
        memcpy(values, item->bytes, count * wm_type_size(type));
    return WM_OK;
}

static wm_status read_rows(wm_reader *reader, const char *path, const wm_property *column, uint64_t first,
                           size_t count, void *values) {
    wm_memory_item *item;
    const size_t bytes = wm_property_bytes(column);
    WM_TRY(find_item(reader, wm_path_print("%s/%s", path, column->name).text, &item));
    WM_TRY(require_fit(item, wm_property_bytes(&item->property) == bytes && first + count <= item->size[0]));
    if (count > 0)
        memcpy(values, item->bytes + first * bytes, count * bytes);
    return WM_OK;
}

static wm_status give_piece(void *item, const wm_block *block, const wm_region *piece, void *buffer) {
    copy_piece(item, piece, buffer, false);
    return block->write(block->context, piece, buffer);
}

static wm_status read_array(wm_reader *reader, const char *path, const wm_array *array) {
    wm_memory_item *item;
    WM_TRY(find_item(reader, path, &item));
    WM_TRY(require_fit(item, wm_property_bytes(&item->property) == wm_property_bytes(&array->property) &&
                                 memcmp(item->size, array->size, sizeof item->size) == 0));
    return wm_array_visit_pieces(array, give_piece, item);
}

static memory_reader reader_of(const wm_memory_store *store) {
    return (memory_reader){
        {read_length, read_values, read_rows, read_array, (int)wm_checkpoint_format.version}, store};
}

wm_status wm_memory_store_restore(const wm_memory_store *store, wm_simulation *simulation) {
    memory_reader self = reader_of(store);
    return wm_simulation_restore(simulation, &self.reader);
}

wm_status wm_memory_store_amend(const wm_memory_store *store, const char *path, wm_simulation *simulation) {
    memory_reader self = reader_of(store);
    return simulation->type->amend(simulation->model, &self.reader, path);
}

void wm_memory_store_free(wm_memory_store *store) {
    wm_arena_free(&store->arena);
    free(store->list.items);
    *store = (wm_memory_store){0};
}
