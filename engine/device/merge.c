// Rewrites a program so that one launch of a kernel serves many seats. Each kernel's parameters become
// variables, which it reads from its seat's row of a table. See kernels/primitives/merged.cl.
#include "engine/device/seat.h"
#include "engine/util/scoped.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// Of the word, comment, string or other character that begins here.
static size_t token_length(const char *text) {
    if (text[0] == '/' && text[1] == '/')
        return strcspn(text, "\n");
    if (text[0] == '"') {
        const size_t end = 1 + strcspn(text + 1, "\"\n");
        return end + (text[end] == '"');
    }
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return WM_MAX(length, 1);
}

// The next such token, with or without two underscores before it, or else the end of the text.
static const char *find_token(const char *text, const char *token) {
    for (size_t length; *text; text += length) {
        length = token_length(text);
        const size_t prefix = length > 2 && text[0] == '_' && text[1] == '_' ? 2 : 0;
        if (length - prefix == strlen(token) && strncmp(text + prefix, token, length - prefix) == 0)
            break;
    }
    return text;
}

// The character after the bracket that closes this one.
static const char *skip_brackets(const char *text) {
    int depth = 0;
    do
        depth += (*text == '(') - (*text == ')');
    while (*text && (text += token_length(text), depth > 0));
    return text;
}

// It works on macros that define kernels too, where the name may be one of their arguments.
static wm_status rewrite_kernels(const char *text, wm_text *source) {
    for (const char *kernel; *(kernel = find_token(text, "kernel"));) {
        const char *type = find_token(kernel, "void"), *list = find_token(type, "("),
                   *body = skip_brackets(list);
        body += strspn(body, " \\\n");
        if (*body != '{')
            return wm_fail("the body of '%.60s' does not follow its parameters", kernel);
        const char *name = type + strlen("void");
        wm_text_append(source, text, (size_t)(list - text));
        wm_text_print(source, "(WM_MERGED_PARAMETERS) { WM_UNPACK(%.*s)", (int)(list - name), name);
        text = body + 1;
    }
    wm_text_print(source, "%s", text);
    return WM_OK;
}

static wm_status define_unpacking(const wm_program *program, cl_kernel kernel, const char *name,
                                  wm_text *source) {
    cl_uint count = 0;
    WM_TRY_OPENCL(program->device, clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL),
                  "query kernel", name);
    WM_SCOPED(wm_text_free) wm_text variables = {0};
    wm_text_print(source, "#define WM_UNPACK_%s const uint wm_end0 = sizeof(uint4);", name);
    for (cl_uint index = 0; index < count; index++) {
        wm_parameter parameter;
        WM_TRY(wm_parameter_describe(program, kernel, index, &parameter));
        wm_text_print(source, " \\\n    WM_PLACE(%u, %u, %s)", index, index + 1,
                      parameter.is_pointer ? "ulong" : parameter.type_name);
        wm_text_print(&variables, " \\\n    %s(%u, %s%s, %s)",
                      parameter.is_pointer ? "WM_BUFFER" : "WM_VALUE", index,
                      parameter.is_volatile ? "volatile " : "", parameter.type_name, parameter.name);
    }
    wm_text_print(source, " \\\n    WM_FIND_ROW(%u)%s\n", count, wm_text_string(&variables));
    return wm_text_status(&variables);
}

static wm_status list_kernels(const wm_program *program, wm_arena *arena, char **names) {
    size_t size = 0;
    WM_TRY_OPENCL(program->device, clGetProgramInfo(program->handle, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size),
                  "list the kernels of", program->name);
    WM_TAKE(arena, *names, size + 1);
    return wm_opencl_status(program->device,
                            clGetProgramInfo(program->handle, CL_PROGRAM_KERNEL_NAMES, size, *names, NULL),
                            "list the kernels of", program->name);
}

wm_status wm_program_write_merged(const wm_program *program, wm_text *source) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    char *names = NULL, *rest = NULL;
    WM_TRY(list_kernels(program, &arena, &names));
    for (const char *name = strtok_r(names, ";", &rest); name; name = strtok_r(NULL, ";", &rest)) {
        cl_int code = CL_SUCCESS;
        cl_kernel kernel = clCreateKernel(program->handle, name, &code);
        WM_TRY_OPENCL(program->device, code, "create kernel", name);
        const wm_status status = define_unpacking(program, kernel, name, source);
        clReleaseKernel(kernel);
        WM_TRY(status);
    }
    wm_text_print(source, "#define WM_ROW_ALIGNMENT %d\n", WM_ROW_ALIGNMENT);
    WM_TRY(wm_source_append(source, "primitives/merged.cl"));
    WM_TRY(rewrite_kernels(wm_text_string(&program->source), source));
    return wm_text_status(source);
}

// NVIDIA's driver may report fewer items than a kernel was compiled for.
static cl_int read_largest_group(const wm_device *device, wm_merged_kernel *kernel) {
    size_t required[3] = {0};
    const cl_int code = clGetKernelWorkGroupInfo(
        kernel->handle, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL);
    kernel->largest_group = required[0] * required[1] * required[2];
    return code != CL_SUCCESS || kernel->largest_group > 0
               ? code
               : clGetKernelWorkGroupInfo(kernel->handle, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                          sizeof kernel->largest_group, &kernel->largest_group, NULL);
}

wm_status wm_program_list_merged(wm_program *merged) {
    const wm_device *device = merged->device;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    char *names = NULL, *rest = NULL;
    WM_TRY(list_kernels(merged, &arena, &names));
    for (const char *name = strtok_r(names, ";", &rest); name; name = strtok_r(NULL, ";", &rest)) {
        WM_RESERVE(&merged->merged_kernels, merged->merged_kernels.count + 1);
        cl_int code = CL_SUCCESS;
        wm_merged_kernel *kernel = &merged->merged_kernels.items[merged->merged_kernels.count];
        *kernel = (wm_merged_kernel){.handle = clCreateKernel(merged->handle, name, &code)};
        WM_TRY_OPENCL(device, code, "create kernel", name);
        merged->merged_kernels.count++;
        snprintf(kernel->name, sizeof kernel->name, "%s", name);
        WM_TRY_OPENCL(device, read_largest_group(device, kernel), "query kernel", name);
    }
    return WM_OK;
}

wm_merged_kernel wm_program_find_merged(const wm_program *program, const char *name) {
    const wm_program *merged = program->shared ? program->shared->merged : NULL;
    for (size_t index = 0; merged && index < merged->merged_kernels.count; index++)
        if (strcmp(merged->merged_kernels.items[index].name, name) == 0)
            return merged->merged_kernels.items[index];
    return (wm_merged_kernel){0};
}
