#include "engine/device/seat.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    wm_type element;
    bool is_signed;
} known_types[] = {
    {"uchar", WM_U8, false},   {"unsigned char", WM_U8, false},   {"char", WM_U8, true},
    {"ushort", WM_U16, false}, {"unsigned short", WM_U16, false}, {"short", WM_U16, true},
    {"uint", WM_U32, false},   {"unsigned int", WM_U32, false},   {"int", WM_I32, true},
    {"ulong", WM_U64, false},  {"unsigned long", WM_U64, false},  {"long", WM_I64, true},
    {"float", WM_F32, true},   {"double", WM_F64, true},
};

// Whether the type is `scalar`, a vector of it or a pointer to either.
static bool is_made_of(wm_parameter *parameter, const char *scalar) {
    const size_t length = strlen(scalar);
    if (strncmp(parameter->type_name, scalar, length) != 0)
        return false;
    char *rest = NULL;
    const size_t lanes = strtoul(parameter->type_name + length, &rest, 10);
    if (rest[strspn(rest, " *")] != '\0' || lanes > 16)
        return false;
    parameter->lanes = lanes == 3 ? 4 : WM_MAX(lanes, 1);
    return true;
}

wm_status wm_parameter_describe(const wm_program *program, cl_kernel kernel, cl_uint index,
                                wm_parameter *parameter) {
    *parameter = (wm_parameter){.kernel = kernel, .index = index, .element = WM_BYTES};
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    cl_int code =
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof parameter->name, parameter->name, NULL);
    if (code == CL_SUCCESS)
        code = clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof parameter->type_name,
                                  parameter->type_name, NULL);
    if (code == CL_SUCCESS)
        code = clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    if (code == CL_SUCCESS)
        code = clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers,
                                  NULL);
    WM_TRY_OPENCL(program->device, code, "read the parameters in program", program->name);
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return wm_fail("parameter '%s' is __local; declare the array inside the kernel", parameter->name);
    parameter->is_pointer = space != CL_KERNEL_ARG_ADDRESS_PRIVATE;
    parameter->is_constant = space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    parameter->is_restrict = (qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT) != 0;
    parameter->is_volatile = (qualifiers & CL_KERNEL_ARG_TYPE_VOLATILE) != 0;
    parameter->is_writable = !parameter->is_constant && !(qualifiers & CL_KERNEL_ARG_TYPE_CONST);
    if (is_made_of(parameter, "real"))
        parameter->element = program->precision;
    for (size_t known = 0; known < WM_COUNT(known_types); known++) {
        if (is_made_of(parameter, known_types[known].name)) {
            parameter->element = known_types[known].element;
            parameter->is_signed = known_types[known].is_signed;
        }
    }
    return WM_OK;
}

static wm_status tell_driver(const wm_device *device, const wm_parameter *parameter, const void *value,
                             size_t size) {
    return wm_opencl_status(device, clSetKernelArg(parameter->kernel, parameter->index, size, value),
                            "set parameter", parameter->name);
}

wm_status wm_parameter_send(const wm_device *device, const wm_parameter *parameter) {
    if (!parameter->is_pointer)
        return tell_driver(device, parameter, parameter->held, parameter->held_size);
    cl_mem memory = NULL;
    WM_TRY(parameter->buffer ? wm_buffer_handle(parameter->buffer, &memory) : WM_OK);
    return tell_driver(device, parameter, memory ? &memory : NULL, sizeof memory);
}

// Gives the driver `value`, unless it already holds the one that `identity` stands for.
static wm_status set_value(const wm_device *device, wm_parameter *parameter, const void *value, size_t size,
                           const void *identity, size_t identity_size) {
    if (parameter->held_size == identity_size && memcmp(parameter->held, identity, identity_size) == 0)
        return WM_OK;
    if (parameter->held_size != identity_size) {
        void *resized = realloc(parameter->held, identity_size);
        WM_TRY_MEMORY(resized);
        parameter->held = resized;
    }
    parameter->held_size = 0;
    WM_TRY(device->seat ? WM_OK : tell_driver(device, parameter, value, size));
    memcpy(parameter->held, identity, identity_size);
    parameter->held_size = identity_size;
    return WM_OK;
}

static wm_status set_bytes(const wm_device *device, wm_parameter *parameter, const void *value, size_t size) {
    return set_value(device, parameter, value, size, value, size);
}

static wm_status fail_kind(const wm_parameter *parameter, const char *given) {
    return wm_fail("parameter '%s' is %s, but was given %s", parameter->name, parameter->type_name, given);
}

static bool is_real(wm_type type) {
    return type == WM_F32 || type == WM_F64;
}

static wm_status bind_buffer(const wm_device *device, wm_parameter *parameter, const wm_buffer *buffer) {
    if (!parameter->is_pointer)
        return fail_kind(parameter, "a buffer");
    if (buffer && buffer->device != device)
        return wm_fail("parameter '%s' was given buffer '%s' of another device", parameter->name,
                       buffer->name);
    if (buffer && buffer->type != parameter->element && buffer->type != WM_BYTES &&
        parameter->element != WM_BYTES)
        return wm_fail("parameter '%s' is %s, but buffer '%s' holds %s", parameter->name,
                       parameter->type_name, buffer->name, wm_type_name(buffer->type));
    parameter->buffer = buffer;
    cl_mem memory = buffer ? buffer->memory : NULL;
    const uint64_t serial = buffer ? buffer->serial : 0;
    return set_value(device, parameter, memory ? &memory : NULL, sizeof memory, &serial, sizeof serial);
}

static wm_status bind_integer(const wm_device *device, wm_parameter *parameter, uint64_t bits,
                              bool negative) {
    if (parameter->is_pointer || parameter->lanes != 1 || is_real(parameter->element))
        return fail_kind(parameter, "an integer");
    const size_t size = wm_type_size(parameter->element);
    const uint64_t largest = UINT64_MAX >> (64 - 8 * size + parameter->is_signed);
    if (negative ? !parameter->is_signed || ~bits > largest : bits > largest)
        return wm_fail("parameter '%s' is %s, which cannot hold %s%" PRIu64, parameter->name,
                       parameter->type_name, negative ? "-" : "", negative ? -bits : bits);
    // The low bytes come first on every supported host and device.
    return set_bytes(device, parameter, &bits, size);
}

static wm_status bind_real(const wm_device *device, wm_parameter *parameter, double value) {
    if (parameter->is_pointer || parameter->lanes != 1 || !is_real(parameter->element))
        return fail_kind(parameter, "a real number");
    const float single = (float)value;
    return parameter->element == WM_F32 ? set_bytes(device, parameter, &single, sizeof single)
                                        : set_bytes(device, parameter, &value, sizeof value);
}

static wm_status bind_value(const wm_device *device, wm_parameter *parameter, const void *bytes,
                            size_t size) {
    if (parameter->is_pointer)
        return fail_kind(parameter, "a value");
    if (size == 0 ||
        (parameter->element != WM_BYTES && size != parameter->lanes * wm_type_size(parameter->element)))
        return wm_fail("parameter '%s' is %s, but was given %zu bytes", parameter->name, parameter->type_name,
                       size);
    return set_bytes(device, parameter, bytes, size);
}

wm_status wm_parameter_bind(const wm_device *device, wm_parameter *parameter, const wm_argument *argument) {
    switch (argument->kind) {
    case WM_ARGUMENT_BUFFER:
        return bind_buffer(device, parameter, argument->buffer);
    case WM_ARGUMENT_UNSIGNED:
        return bind_integer(device, parameter, argument->unsigned_value, false);
    case WM_ARGUMENT_SIGNED:
        return bind_integer(device, parameter, (uint64_t)argument->signed_value, argument->signed_value < 0);
    case WM_ARGUMENT_REAL:
        return bind_real(device, parameter, argument->real_value);
    case WM_ARGUMENT_VALUE:
        return bind_value(device, parameter, argument->bytes, argument->size);
    }
    return fail_kind(parameter, "an unknown kind of argument");
}
