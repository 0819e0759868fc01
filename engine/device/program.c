// Assembles, builds and keeps programs.
#include "engine/device/limits.h"
#include "engine/device/seat.h"
#include "engine/util/baton.h"
#include "engine/util/build_log.h"
#include "engine/util/embedded.h"
#include "engine/util/scoped.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_BUILD_ATTEMPTS = 4 };

// Without -w, PoCL prints a count of warnings on the terminal.
static const char build_options[] = "-cl-std=CL1.2 -cl-kernel-arg-info -cl-denorms-are-zero -w";

wm_status wm_source_append(wm_text *source, const char *path) {
    for (const wm_embedded_file *file = wm_embedded_kernels; file->path; file++) {
        if (strcmp(file->path, path) == 0) {
            wm_text_print(source, "\n#line 1 \"kernels/%s\"\n%s\n", path, file->text);
            return wm_text_status(source);
        }
    }
    return wm_fail("there is no kernel file '%s'", path);
}

wm_status wm_source_append_all(wm_text *source, const char *const *paths) {
    for (; *paths; paths++)
        WM_TRY(wm_source_append(source, *paths));
    return WM_OK;
}

void wm_source_place_constants(wm_text *source, size_t count, wm_type precision) {
    // The other half is for the buffer's spare room and the compiler's own tables.
    const bool fits = count * wm_type_size(precision) <= WM_MOST_CONSTANT_BYTES / 2;
    wm_text_print(source, "#ifndef CONSTANTS_SPACE\n#define CONSTANTS_SPACE %s\n#endif\n",
                  fits ? "__constant" : "__global const");
}

static wm_status dump_file(const wm_program *program, const char *folder, const char *extension,
                           const void *bytes, size_t size) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%08" PRIx32 ".%s", folder, program->name,
             (uint32_t)wm_hash_bytes(program->source.characters, program->source.length), extension);
    for (char *letter = path + strnlen(folder, sizeof path - 2) + 1; *letter != '\0'; letter++)
        if (*letter == '/' || isspace((unsigned char)*letter))
            *letter = '_';
    FILE *file = mkdir(folder, 0777) == 0 || errno == EEXIST ? fopen(path, "wb") : NULL;
    const bool written = file && fwrite(bytes, 1, size, file) == size;
    if (!file || fclose(file) != 0 || !written)
        return wm_fail("WAVEMOTE_DUMP_KERNELS: cannot write '%s': %s", path, strerror(errno));
    return WM_OK;
}

static wm_status dump_binary(const wm_program *program, const char *folder) {
    size_t size = 0;
    WM_TRY_OPENCL(program->device,
                  clGetProgramInfo(program->handle, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL),
                  "read the binary of", program->name);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    unsigned char *binary;
    WM_TAKE(&arena, binary, size);
    WM_TRY_OPENCL(program->device,
                  clGetProgramInfo(program->handle, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL),
                  "read the binary of", program->name);
    return dump_file(program, folder, "bin", binary, size);
}

// NULL if there is none.
static char *read_build_log(const wm_program *program, wm_arena *arena) {
    const wm_device *device = program->device;
    size_t size = 0;
    char *log = NULL;
    if (clGetProgramBuildInfo(program->handle, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) ==
        CL_SUCCESS)
        log = wm_arena_take(arena, size + 1, 1);
    if (log && clGetProgramBuildInfo(program->handle, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL) !=
                   CL_SUCCESS)
        log[0] = '\0';
    return log;
}

// PoCL fails a sound build, with no error in its log, when another process replaces the same cache file.
static bool failed_without_error(const wm_program *program) {
    if (program->build_code == CL_SUCCESS)
        return false;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    char *log = read_build_log(program, &arena);
    return !log || !strstr(log, "error");
}

static wm_status report_build_failure(const wm_program *program) {
    const wm_device *device = program->device;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    char *log = read_build_log(program, &arena);
    size_t length = log ? strlen(log) : 0;
    while (length > 0 && isspace((unsigned char)log[length - 1]))
        log[--length] = '\0';
    WM_TRY(length > 0 ? wm_build_log_blame_input(wm_text_string(&program->source), log)
                      : wm_opencl_status(device, program->build_code, "build program", program->name));
    return wm_fail("program '%s' does not build on %s:\n%s", program->name, device->info.name, log);
}

static const char *dump_folder(void) {
    const char *folder = getenv("WAVEMOTE_DUMP_KERNELS");
    return folder && *folder != '\0' ? folder : NULL;
}

static void compile(wm_program *program) {
    static const char limit_line[] = "\n#define REGISTER_LIMIT ";
    const char *limit = strstr(program->source.characters, limit_line);
    char options[sizeof build_options + 64];
    if (limit && strstr(program->device->info.platform, "NVIDIA"))
        snprintf(options, sizeof options, "%s -cl-nv-maxrregcount=%ld", build_options,
                 strtol(limit + strlen(limit_line), NULL, 10));
    else
        snprintf(options, sizeof options, "%s", build_options);
    int attempts = 0;
    do
        program->build_code = clBuildProgram(program->handle, 1, &program->device->id, options, NULL, NULL);
    while (++attempts < MOST_BUILD_ATTEMPTS && failed_without_error(program));
}

static wm_status dump_source(const wm_program *program) {
    const wm_text *source = &program->source;
    return dump_folder() ? dump_file(program, dump_folder(), "cl", source->characters, source->length)
                         : WM_OK;
}

static void create_and_compile(wm_program *program) {
    const char *text = program->source.characters;
    program->build_code = CL_INVALID_CONTEXT;
    if (wm_device_await(program->device) == WM_OK)
        program->handle =
            clCreateProgramWithSource(program->device->context, 1, &text, NULL, &program->build_code);
    if (program->handle)
        compile(program);
}

static wm_status check_build(const wm_program *program) {
    WM_TRY(wm_device_await(program->device));
    if (!program->handle)
        return wm_opencl_status(program->device, program->build_code, "create program", program->name);
    return program->build_code == CL_SUCCESS ? WM_OK : report_build_failure(program);
}

static wm_status build_merged(const wm_program *program, wm_program *merged) {
    WM_TRY(wm_program_write_merged(program, &merged->source));
    WM_TRY(dump_source(merged));
    create_and_compile(merged);
    WM_TRY(check_build(merged));
    return wm_program_list_merged(merged);
}

// Where that fails, the seats launch the program's kernels one by one.
static void try_merging(wm_program *program) {
    if (!(program->merged = malloc(sizeof *program->merged)))
        return;
    *program->merged = (wm_program){.device = program->device, .precision = program->precision};
    snprintf(program->merged->name, sizeof program->merged->name, "merged %.50s", program->name);
    if (build_merged(program, program->merged) != WM_OK && dump_folder())
        dump_file(program, dump_folder(), "log", wm_error_message(), strlen(wm_error_message()));
}

static void *run_compiler(void *context) {
    wm_program *program = context;
    create_and_compile(program);
    if (program->wants_merging && program->build_code == CL_SUCCESS)
        try_merging(program);
    return NULL;
}

static wm_status start_compiler(wm_program *program) {
    WM_TRY(dump_source(program));
    program->building = wm_device_takes_threads(program->device) &&
                        pthread_create(&program->builder, NULL, run_compiler, program) == 0;
    if (!program->building)
        run_compiler(program);
    return WM_OK;
}

static void join_compiler(wm_program *program) {
    if (program->building)
        pthread_join(program->builder, NULL);
    program->building = false;
}

static wm_status wait_for_build(wm_program *program) {
    join_compiler(program);
    WM_TRY(check_build(program));
    return dump_folder() && program->kernels.count == 0 ? dump_binary(program, dump_folder()) : WM_OK;
}

wm_status wm_program_wait(wm_program *program) {
    if (!program->shared)
        return wait_for_build(program);
    if (program->handle)
        return WM_OK;
    WM_WITHOUT_BATON;
    pthread_mutex_t *lock = &program->device->seat->pool->program_lock;
    pthread_mutex_lock(lock);
    const wm_status status = wait_for_build(program->shared);
    pthread_mutex_unlock(lock);
    program->handle = status == WM_OK ? program->shared->handle : NULL;
    return status;
}

static wm_status find_or_start(const wm_program *wanted, wm_program **program);

static wm_status borrow(wm_program *program) {
    wm_pool *pool = program->device->seat->pool;
    wm_program wanted = *program;
    wanted.device = pool->device;
    wanted.wants_merging = true;
    WM_WITHOUT_BATON;
    pthread_mutex_lock(&pool->program_lock);
    const wm_status status = find_or_start(&wanted, &program->shared);
    pthread_mutex_unlock(&pool->program_lock);
    return status;
}

static wm_status find_or_start(const wm_program *wanted, wm_program **program) {
    wm_device *device = wanted->device;
    for (size_t index = 0; index < device->programs.count; index++) {
        wm_program *known = device->programs.items[index];
        if (known->wants_merging == wanted->wants_merging &&
            strcmp(wm_text_string(&known->source), wm_text_string(&wanted->source)) == 0) {
            *program = known;
            return WM_OK;
        }
    }
    WM_RESERVE(&device->programs, device->programs.count + 1);
    wm_program *fresh = malloc(sizeof *fresh);
    WM_TRY_MEMORY(fresh);
    *fresh = *wanted;
    fresh->source = (wm_text){0};
    wm_text_append(&fresh->source, wanted->source.characters, wanted->source.length);
    wm_status status = wm_text_status(&fresh->source);
    if (status == WM_OK)
        status = device->seat ? borrow(fresh) : start_compiler(fresh);
    if (status == WM_OK)
        *program = device->programs.items[device->programs.count++] = fresh;
    else
        wm_program_destroy(fresh);
    return status;
}

wm_status wm_program_start(wm_device *device, const char *name, const wm_text *source, wm_type precision,
                           wm_program **program) {
    *program = NULL;
    WM_TRY(wm_text_status(source));
    WM_TRY(wm_device_require_precision(&device->info, precision));
    WM_SCOPED(wm_text_free) wm_text whole = {0};
    wm_text_print(&whole, "#define REAL_IS_DOUBLE %d\n#define DIVIDES_ROUGHLY %d", precision == WM_F64,
                  precision == WM_F32 && device->info.is_gpu);
    WM_TRY(wm_source_append(&whole, "primitives/prelude.cl"));
    wm_text_print(&whole, "#line 1 \"generated\"\n%s\n", wm_text_string(source));
    WM_TRY(wm_text_status(&whole));
    wm_program wanted = {.device = device, .precision = precision, .source = whole};
    snprintf(wanted.name, sizeof wanted.name, "%s", name);
    return find_or_start(&wanted, program);
}

wm_status wm_program_build(wm_device *device, const char *name, const wm_text *source, wm_type precision,
                           wm_program **program) {
    WM_TRY(wm_program_start(device, name, source, precision, program));
    const wm_status status = wm_program_wait(*program);
    if (status != WM_OK)
        *program = NULL;
    return status;
}

void wm_program_destroy(wm_program *program) {
    join_compiler(program);
    for (size_t index = 0; index < program->kernels.count; index++)
        wm_kernel_destroy(program->kernels.items[index]);
    free(program->kernels.items);
    if (program->merged)
        wm_program_destroy(program->merged);
    for (size_t index = 0; index < program->merged_kernels.count; index++)
        clReleaseKernel(program->merged_kernels.items[index].handle);
    free(program->merged_kernels.items);
    if (program->handle && !program->shared)
        clReleaseProgram(program->handle);
    wm_text_free(&program->source);
    free(program);
}
