#include "tests/support/toy_model.h"

#include "app/program.h"
#include "engine/util/log.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SLOW_STEP_MICROSECONDS = 200000 };

typedef struct toy {
    wm_model_context context;
    wm_ranks *ranks;
    wm_arena arena;
    uint64_t total, planes;
    size_t count;
    uint64_t *ids;
    double (*positions)[3];
    float *field; // the whole grid, of which this rank keeps up its own block
    wm_block block;
    wm_probe_table *height, *sum;
    const char *fault;
    int64_t fault_step, microseconds;
} toy;

static const wm_property columns[] = {{"id", WM_U64, 1, "1", 0}, {"position", WM_F64, 3, "m", 0}};

static int64_t setting(const char *name, int64_t usual) {
    const char *text = getenv(name);
    return text ? strtoll(text, NULL, 10) : usual;
}

static bool is_due(const toy *model, const char *fault) {
    return model->fault && strcmp(model->fault, fault) == 0 &&
           model->context.clock->step >= model->fault_step;
}

static wm_status inject(const toy *model, const char *call, wm_status status) {
    if (!is_due(model, call) || wm_ranks_self(model->ranks) != wm_ranks_count(model->ranks) - 1)
        return WM_OK;
    wm_error_set((wm_location){0}, "the toy's %s broke", call);
    return status;
}

static wm_status read_column(void *context, int column, size_t first, size_t count, void *values) {
    const toy *model = context;
    if (column == 1)
        WM_TRY(inject(model, "save", WM_FAILED));
    memcpy(values, column == 0 ? (void *)&model->ids[first] : (void *)model->positions[first],
           count * wm_property_bytes(&columns[column]));
    return WM_OK;
}

static float *point_of(const toy *model, const wm_region *region, uint64_t index, uint64_t place[3]) {
    for (int axis = 0; axis < 3; index /= region->size[axis++])
        place[axis] = region->start[axis] + index % region->size[axis];
    return &model->field[(place[2] * TOY_GRID_Y + place[1]) * TOY_GRID_X + place[0]];
}

static wm_status read_block(void *context, const wm_region *piece, void *values) {
    for (uint64_t index = 0, place[3]; index < piece->size[0] * piece->size[1] * piece->size[2]; index++)
        ((float *)values)[index] = *point_of(context, piece, index, place);
    return WM_OK;
}

static wm_status write_block(void *context, const wm_region *piece, const void *values) {
    for (uint64_t index = 0, place[3]; index < piece->size[0] * piece->size[1] * piece->size[2]; index++)
        *point_of(context, piece, index, place) = ((const float *)values)[index];
    return WM_OK;
}

static wm_array field_of(const toy *model) {
    return (wm_array){
        {"level", WM_F32, 1, "V/m", 0}, {TOY_GRID_X, TOY_GRID_Y, model->planes}, &model->block, 1};
}

static wm_status create(const wm_model_context *context, void **handle) {
    toy *model = *handle = calloc(1, sizeof(toy));
    WM_TRY_MEMORY(model);
    *model = (toy){.context = *context,
                   .ranks = context->partitions->ranks,
                   .total = setting("TOY_PARTICLES", 1000),
                   .planes = setting("TOY_PLANES", 3),
                   .fault = getenv("TOY_FAULT"),
                   .fault_step = setting("TOY_FAULT_STEP", 0),
                   .microseconds = setting("TOY_STEP_MICROSECONDS", 0)};
    const uint64_t self = wm_ranks_self(model->ranks), ranks = wm_ranks_count(model->ranks);
    const uint64_t low = TOY_GRID_X * self / ranks, high = TOY_GRID_X * (self + 1) / ranks;
    model->block =
        (wm_block){{{low}, {high - low, TOY_GRID_Y, model->planes}}, model, read_block, write_block};
    WM_TAKE(&model->arena, model->field, model->planes * TOY_GRID_X * TOY_GRID_Y);
    WM_TAKE(&model->arena, model->ids, model->total);
    WM_TAKE(&model->arena, model->positions, model->total);
    for (uint64_t index = 0; index < model->total; index++)
        if (index / 5 % ranks == self)
            model->ids[model->count++] = 3 * index + 1;
    const wm_probe_column names[] = {{"time", "s"}, {"height", "m"}};
    WM_TRY(wm_probe_tables_add(context->probes, "height", names, 2, &model->height));
    WM_TRY(wm_probe_tables_add(context->probes, "total", names, 2, &model->sum));
    model->sum->derived = true;
    wm_warn((wm_location){0}, "this is only a \"toy\"");
    return inject(model, "create", WM_BAD_INPUT);
}

static void destroy(void *handle) {
    wm_arena_free(&((toy *)handle)->arena);
    free(handle);
}

static wm_status describe(void *handle, wm_text *text) {
    wm_text_print(text, "%" PRIu64 " toy particles\n", ((toy *)handle)->total);
    return WM_OK;
}

static wm_status sample(toy *model) {
    uint64_t sum = 0;
    for (size_t index = 0; index < model->count; index++)
        sum += (uint64_t)model->positions[index][1];
    WM_TRY(wm_ranks_reduce(model->ranks, &sum, 1, WM_U64, WM_SUM));
    return wm_probe_table_append(model->height, (double[]){model->context.clock->time, (double)sum});
}

static wm_status start(void *handle) {
    toy *model = handle;
    const wm_region all = {.size = {TOY_GRID_X, TOY_GRID_Y, model->planes}};
    WM_TRY(inject(model, "start", WM_BAD_INPUT));
    if (is_due(model, "warning") && wm_ranks_self(model->ranks) == 0)
        wm_warn((wm_location){0}, "the toy had a doubtful start");
    for (size_t index = 0; index < model->count; index++)
        model->positions[index][0] = (double)(model->ids[index] - 1) / 3;
    for (uint64_t index = 0, place[3]; index < model->planes * TOY_GRID_X * TOY_GRID_Y; index++) {
        float *point = point_of(model, &all, index, place);
        *point = (float)(place[0] + 100 * place[1] + 10000 * place[2]);
    }
    return sample(model);
}

static wm_status restore(void *handle, wm_reader *reader) {
    toy *model = handle;
    const wm_array field = field_of(model);
    WM_TRY(reader->rows(reader, "toy", &columns[1], 0, model->total, model->positions));
    for (size_t index = 0; index < model->count; index++)
        memmove(model->positions[index], model->positions[model->ids[index] / 3], sizeof *model->positions);
    return reader->array(reader, "toy/level", &field);
}

static wm_status step(void *handle) {
    toy *model = handle;
    wm_clock *clock = model->context.clock;
    WM_TRY(inject(model, "step", WM_FAILED));
    for (size_t index = 0; index < model->count; index++)
        model->positions[index][1]++;
    for (uint64_t index = 0; index < model->planes * TOY_GRID_X * TOY_GRID_Y; index++)
        model->field[index] += 0.5F;
    if (model->microseconds > 0)
        usleep((useconds_t)model->microseconds);
    if (is_due(model, "slow"))
        usleep(SLOW_STEP_MICROSECONDS);
    clock->step++;
    clock->time += clock->last_step_size = model->context.description->time.step.value;
    if (is_due(model, "decay"))
        clock->end_reason = "the toy has decayed";
    return sample(model);
}

static wm_status drain(void *handle) {
    return inject(handle, "drain", WM_FAILED);
}

static wm_status save(void *handle, wm_writer *writer) {
    const wm_row_source source = {((toy *)handle)->count, handle, read_column};
    const wm_array field = field_of(handle);
    WM_TRY(writer->rows(writer, "toy", &(wm_rows){columns, 2, &source, 1}));
    return writer->array(writer, "toy/level", &field);
}

static wm_status snapshot(void *handle, wm_snapshot_writer *writer) {
    const wm_row_source source = {((toy *)handle)->count, handle, read_column};
    const wm_array field = field_of(handle);
    WM_TRY(writer->particles(writer, "particles", &(wm_rows){columns, 2, &source, 1}));
    WM_TRY(inject(handle, "snapshot", WM_FAILED));
    return writer->image(writer, "fields", (double[]){-1, -2, -3}, (double[]){0.5, 0.25, 2}, &field, 1);
}

static wm_status conclude(void *handle) {
    toy *model = handle;
    double row[2] = {model->context.clock->time, 0};
    for (size_t index = 0; index < wm_probe_table_rows(model->height); index++)
        row[1] += model->height->values.items[2 * index + 1];
    return wm_probe_table_append(model->sum, row);
}

static wm_status figures(void *handle, wm_figures *list) {
    WM_APPEND(list, (wm_figure){"toy_particles", (int64_t)((toy *)handle)->total});
    return WM_OK;
}

static bool applies(const wm_case *description) {
    return description->time.step.given;
}

static wm_status plan(const wm_case *description, wm_scheme *scheme) {
    (void)description;
    *scheme = (wm_scheme){.name = "none"};
    return WM_OK;
}

static const wm_model_type toy_type = {.name = "toy",
                                       .create = create,
                                       .destroy = destroy,
                                       .describe = describe,
                                       .start = start,
                                       .restore = restore,
                                       .step = step,
                                       .drain = drain,
                                       .save = save,
                                       .snapshot = snapshot,
                                       .conclude = conclude,
                                       .figures = figures};

const wm_model_wiring toy_models[] = {{&toy_type, applies, plan}, {0}};

const char *write_toy_case(const char *more) {
    return write_case(text_of("wavemote: 1\n"
                              "title: A toy\n"
                              "parameters: {dt: 10 ms}\n"
                              "domain: {min: [0, 0], max: [1, 1]}\n"
                              "time: {end: 1 s, step: dt}\n"
                              "sph:\n"
                              "  spacing: 0.1\n"
                              "  fluids: {all: {material: water, where: y > 0}}\n"
                              "%s\n",
                              more));
}

int run_toy_tests(int argc, char **argv, const test_case *tests, size_t count) {
    if (getenv("TOY_IS_PROGRAM"))
        return wm_program_main(argc, argv, toy_models);
    char *own_path = realpath("/proc/self/exe", NULL);
    const bool ready =
        own_path && setenv("WAVEMOTE_PROGRAM", own_path, 1) == 0 && setenv("TOY_IS_PROGRAM", "1", 1) == 0;
    free(own_path);
    return ready ? run_tests(argc, argv, tests, count) : EXIT_FAILURE;
}
