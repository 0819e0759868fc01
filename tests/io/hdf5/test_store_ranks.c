// Rows and arrays on their way into a file and back.
#include "io/hdf5/input_file.h"
#include "io/hdf5/row_merge.h"
#include "io/hdf5/writer.h"
#include "io/results/snapshots.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

enum { SOURCES = 3, BUCKET_ROWS = 200 };

typedef enum layout { SCATTERED, IN_STRETCHES, ALL_ON_ONE } layout;

static const wm_property columns[] = {
    {"id", WM_U64, 1, "1", 0}, {"position", WM_F32, 3, "m", 0}, {"kind", WM_U8, 1, NULL, 0}};
static const wm_hdf5_format format = {.name = "test", .version = 1};

static wm_ranks *world;

// Row r of the whole has this id, and its other columns follow from the id.
static uint64_t id_of(uint64_t row) {
    return (row / 1000 << 54) + 7 * (row % 1000);
}

static wm_status read_column(void *context, int column, size_t first, size_t count, void *values) {
    const uint64_t *ids = (const uint64_t *)context + first;
    for (size_t row = 0; row < count; row++) {
        if (column == 0)
            ((uint64_t *)values)[row] = ids[row];
        for (size_t axis = 0; column == 1 && axis < 3; axis++)
            ((float *)values)[3 * row + axis] = (float)(ids[row] % 9973 + axis);
        if (column == 2)
            ((uint8_t *)values)[row] = (uint8_t)(ids[row] % 251);
    }
    return WM_OK;
}

static wm_rows make_rows(size_t total, layout kind) {
    const uint64_t all_sources = SOURCES * (uint64_t)wm_ranks_count(world);
    wm_row_source *sources = scratch_memory(SOURCES, sizeof *sources);
    for (int index = 0; index < SOURCES; index++)
        sources[index] = (wm_row_source){0, scratch_memory(total, sizeof(uint64_t)), read_column};
    for (uint64_t row = 0, seed = total; row < total; row++) {
        const uint64_t choices[] = {random_bits(&seed) % all_sources,
                                    all_sources - 1 - row * all_sources / total, all_sources - 1};
        wm_row_source *source = &sources[choices[kind] % SOURCES];
        if (choices[kind] / SOURCES == (uint64_t)wm_ranks_self(world))
            ((uint64_t *)source->context)[source->count++] = id_of(row);
    }
    return (wm_rows){columns, WM_COUNT(columns), sources, SOURCES};
}

static bool holds_rows(int column, uint64_t first, size_t count, const void *values) {
    const size_t bytes = wm_property_bytes(&columns[column]);
    for (size_t row = 0; row < count; row++) {
        uint64_t id = id_of(first + row);
        void *expected = calloc(1, bytes);
        const bool same = expected && read_column(&id, column, 0, 1, expected) == WM_OK &&
                          memcmp(expected, (const char *)values + row * bytes, bytes) == 0;
        free(expected);
        if (!same)
            return false;
    }
    return true;
}

static wm_status check_merged(void *context, int column, uint64_t first, size_t count, const void *values) {
    uint32_t *times_seen = context;
    CHECK(count <= 2 * (size_t)BUCKET_ROWS && holds_rows(column, first, count, values));
    for (size_t row = 0; row < count; row++)
        times_seen[first + row]++;
    return WM_OK;
}

static void rows_merge_in_bounded_buckets(void) {
    static const size_t totals[] = {0, 1, 2, 199, 200, 201, 12345};
    for (size_t index = 0; index < WM_COUNT(totals); index++) {
        for (layout kind = SCATTERED; kind <= ALL_ON_ONE; kind++) {
            const wm_rows rows = make_rows(totals[index], kind);
            uint32_t *times_seen = scratch_memory(totals[index], sizeof *times_seen);
            REQUIRE_OK(wm_rows_merge(world, &rows, BUCKET_ROWS, check_merged, times_seen));
            REQUIRE_OK(wm_ranks_reduce(world, times_seen, totals[index], WM_U32, WM_SUM));
            size_t right = 0;
            for (size_t row = 0; row < totals[index]; row++)
                right += times_seen[row] == WM_COUNT(columns);
            CHECK(right == totals[index]);
        }
    }
}

static wm_path shared_path(const char *stem) {
    wm_path path = wm_path_print("%s", wm_ranks_self(world) == 0 ? fresh_path(stem) : "");
    REQUIRE_OK(wm_ranks_broadcast(world, &path, sizeof path, 0));
    return path;
}

// Large enough to move in several pieces. The last plane belongs to no block.
static const uint64_t array_size[3] = {130, 100, 101};

static double value_at(const wm_region *piece, uint64_t index) {
    uint64_t place[3], rest = index / 2;
    for (int axis = 0; axis < 3; rest /= piece->size[axis++])
        place[axis] = piece->start[axis] + rest % piece->size[axis];
    return place[2] == 100 ? 0 : (double)(index % 2 + 2 * place[0] + 1000 * place[1] + 1000000 * place[2]);
}

static wm_status fill_piece(void *context, const wm_region *piece, void *values) {
    (void)context;
    CHECK(2 * sizeof(double) * wm_region_volume(piece) <= WM_PIECE_BYTES);
    for (uint64_t index = 0; index < 2 * wm_region_volume(piece); index++)
        ((double *)values)[index] = value_at(piece, index);
    return WM_OK;
}

static wm_status count_right(void *right, const wm_region *piece, const void *values) {
    for (uint64_t index = 0; index < 2 * wm_region_volume(piece); index++)
        *(uint64_t *)right += ((const double *)values)[index] == value_at(piece, index);
    return WM_OK;
}

static wm_array array_of(const wm_block *block) {
    return (wm_array){
        {"field", WM_F64, 2, "V/m", 0}, {array_size[0], array_size[1], array_size[2]}, block, 1};
}

static wm_block own_block(void) {
    const uint64_t self = wm_ranks_self(world), ranks = wm_ranks_count(world);
    const uint64_t low = array_size[1] * self / ranks, high = array_size[1] * (self + 1) / ranks;
    return (wm_block){{{0, low, 0}, {array_size[0], high - low, 100}}, NULL, fill_piece, NULL};
}

static void check_array(wm_reader *reader, const char *path) {
    uint64_t right = 0;
    const wm_block whole = {{{0}, {array_size[0], array_size[1], array_size[2]}}, &right, NULL, count_right};
    const wm_array array = array_of(&whole);
    REQUIRE_OK(reader->array(reader, path, &array));
    CHECK(right == 2 * wm_region_volume(&whole.region));
}

static wm_path write_test_file(const char *path) {
    const wm_rows rows = make_rows(5000, SCATTERED), none = make_rows(0, SCATTERED);
    const wm_block block = own_block();
    const wm_array array = array_of(&block);
    wm_output_file file;
    REQUIRE_OK(wm_output_file_create(world, path, &format, &file));
    wm_hdf5_writer store = wm_hdf5_writer_of(&file);
    wm_writer *writer = &store.writer;
    REQUIRE_OK(writer->values(writer, "a/b/counts", WM_I32, 2, (int32_t[]){-1, 5}));
    REQUIRE_OK(writer->values(writer, "a/nothing", WM_F64, 0, NULL));
    REQUIRE_OK(writer->rows(writer, "a/some", &rows));
    REQUIRE_OK(writer->rows(writer, "a/none", &none));
    REQUIRE_OK(writer->array(writer, "a/field", &array));
    REQUIRE_OK(wm_output_file_close(&file, WM_OK));
    return file.partial;
}

static void what_is_written_reads_back(void) {
    const wm_path path = shared_path("store");
    const wm_path partial = write_test_file(path.text);
    CHECK(!wm_path_exists(path.text));
    wm_input_hdf5 file;
    wm_reader *reader = &file.reader;
    REQUIRE_OK(wm_input_open(partial.text, &format, &file));
    int32_t counts[2];
    uint64_t length = 1;
    float positions[3 * 900];
    REQUIRE_OK(reader->values(reader, "a/b/counts", WM_I32, 2, counts));
    REQUIRE_OK(reader->values(reader, "a/nothing", WM_F64, 0, NULL));
    REQUIRE_OK(reader->length(reader, "a/none/position", &length));
    REQUIRE_OK(reader->rows(reader, "a/some", &columns[1], 4100, 900, positions));
    CHECK(counts[0] == -1 && counts[1] == 5 && length == 0 && holds_rows(1, 4100, 900, positions));
    check_array(reader, "a/field");
    CHECK_FAILS(reader->values(reader, "a/b/counts", WM_U32, 2, counts), WM_BAD_INPUT,
                "another type or size");
    CHECK_FAILS(reader->values(reader, "a/b/counts", WM_I32, 1, counts), WM_BAD_INPUT,
                "another type or size");
    CHECK_FAILS(reader->length(reader, "a/c/d", &length), WM_BAD_INPUT, "has no 'a/c/d'");
    CHECK_FAILS(reader->rows(reader, "a/some", &columns[1], 4101, 900, positions), WM_BAD_INPUT,
                "too few rows");
    wm_input_close(&file);
    REQUIRE_OK(wm_ranks_agree(world, WM_OK));
}

static void a_snapshot_may_fit_the_staging_wholly_partly_or_not(void) {
    static const size_t limits[] = {WM_SNAPSHOT_STAGING_BYTES, 9 << 20, 0};
    const wm_path folder = shared_path("snapshots");
    const wm_block block = own_block();
    const wm_array array = array_of(&block);
    const wm_clock clock = {0};
    wm_snapshots snapshots;
    wm_snapshots_open(world, folder.text, &clock, &snapshots);
    for (size_t index = 0; index < WM_COUNT(limits); index++) {
        const char *path = text_of("%s/fields_%06zu.hdf", folder.text, index);
        snapshots.staging_bytes = limits[index];
        REQUIRE_OK(snapshots.writer.image(&snapshots.writer, "fields", (double[3]){0}, (double[]){1, 1, 1},
                                          &array, 1));
        const size_t staged = wm_deferred_write_bytes(&snapshots.series[0].job);
        CHECK(staged <= limits[index] && (staged > 0) == (limits[index] > 0) && !wm_path_exists(path));
        REQUIRE_OK(wm_ranks_agree(world, wm_snapshots_flush(&snapshots)));
        wm_input_hdf5 file;
        REQUIRE_OK(wm_input_open(path, NULL, &file));
        check_array(&file.reader, "VTKHDF/PointData/field");
        wm_input_close(&file);
    }
    wm_snapshots_close(&snapshots);
    REQUIRE_OK(wm_ranks_agree(world, WM_OK));
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(rows_merge_in_bounded_buckets), TEST(what_is_written_reads_back),
                                      TEST(a_snapshot_may_fit_the_staging_wholly_partly_or_not)};
    if (wm_ranks_start_process(&argc, &argv) != WM_OK || wm_ranks_open_world(&world) != WM_OK)
        return EXIT_FAILURE;
    const int status = RUN_TESTS(argc, argv, tests);
    wm_ranks_close(world);
    wm_ranks_end_process();
    return status;
}
