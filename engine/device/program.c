// Assembles, builds and keeps programs.
#include "engine/device/limits.h"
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
    wm_text_print(source, "#define CONSTANTS_SPACE %s\n", fits ? "__constant" : "__global const");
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

static void *run_compiler(void *context) {
    wm_program *program = context;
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
    return NULL;
}

static wm_status start_compiler(wm_program *program) {
    const char *text = program->source.characters;
    if (dump_folder())
        WM_TRY(dump_file(program, dump_folder(), "cl", text, program->source.length));
    cl_int code = CL_SUCCESS;
    program->handle = clCreateProgramWithSource(program->device->context, 1, &text, NULL, &code);
    WM_TRY_OPENCL(program->device, code, "create program", program->name);
    // PoCL compiles one program at a time, so a thread would gain nothing. Oclgrind crashes on two at once.
    const wm_device_info *info = &program->device->info;
    program->building = info->is_gpu && !strstr(info->platform, "Oclgrind") &&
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

wm_status wm_program_wait(wm_program *program) {
    join_compiler(program);
    if (program->build_code != CL_SUCCESS)
        return report_build_failure(program);
    return dump_folder() && program->kernels.count == 0 ? dump_binary(program, dump_folder()) : WM_OK;
}

static wm_program *find_same_source(const wm_device *device, const wm_text *source) {
    for (size_t index = 0; index < device->programs.count; index++) {
        wm_program *known = device->programs.items[index];
        if (strcmp(wm_text_string(&known->source), wm_text_string(source)) == 0)
            return known;
    }
    return NULL;
}

wm_status wm_program_start(wm_device *device, const char *name, const wm_text *source, wm_type precision,
                           wm_program **program) {
    *program = NULL;
    WM_TRY(wm_text_status(source));
    WM_TRY(wm_device_require_precision(&device->info, precision));
    WM_RESERVE(&device->programs, device->programs.count + 1);
    WM_SCOPED(wm_text_free) wm_text whole = {0};
    wm_text_print(&whole, "#define REAL_IS_DOUBLE %d\n#define DIVIDES_ROUGHLY %d", precision == WM_F64,
                  precision == WM_F32 && device->info.is_gpu);
    WM_TRY(wm_source_append(&whole, "primitives/prelude.cl"));
    wm_text_print(&whole, "#line 1 \"generated\"\n%s\n", wm_text_string(source));
    WM_TRY(wm_text_status(&whole));
    *program = find_same_source(device, &whole);
    if (*program)
        return WM_OK;
    wm_program *fresh = malloc(sizeof *fresh);
    WM_TRY_MEMORY(fresh);
    *fresh = (wm_program){.device = device, .precision = precision, .source = whole};
    whole = (wm_text){0};
    snprintf(fresh->name, sizeof fresh->name, "%s", name);
    const wm_status status = start_compiler(fresh);
    if (status == WM_OK)
        *program = device->programs.items[device->programs.count++] = fresh;
    else
        wm_program_destroy(fresh);
    return status;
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
    if (program->handle)
        clReleaseProgram(program->handle);
    wm_text_free(&program->source);
    free(program);
}
