#include "engine/core/calc_files.h"

#include "engine/util/scoped.h"

#include <inttypes.h>

// A fault holds the calc's number above these bits, and in them the line and the kind.
enum { FAULT_BITS = 24, FAULT_KINDS = 4 };

wm_status wm_calc_append_code(wm_text *source, const wm_calc_code *code) {
    if (code->calc->file_text)
        WM_TRY(wm_source_append(source, "primitives/calc_file.cl"));
    wm_text_print(source, "%s", code->text);
    return wm_text_status(source);
}

void wm_calc_print_call(const wm_calc_context *context, const wm_calc_code *code, const char *condition,
                        const char *fault, wm_text *source) {
    // After a fault the other points are skipped, as each might loop up to the limit.
    if (code->has_guarded_loop)
        wm_text_print(source, "    if (*(volatile __global uint *)%s >> %d == 0)\n", fault, FAULT_BITS);
    wm_text_print(source, "    %s_point(&in, &out, constants);\n", code->identifier);
    if (code->can_fault[WM_AT_POINT] || code->can_fault[WM_WITH_FLUID] || code->can_fault[WM_WITH_WALLS])
        wm_text_print(source,
                      "    if (out.guards.fault != 0 && (%s || CALC_HAS_LOOPED(out.guards)))\n"
                      "        atomic_max(%s, %tdu << %d | (uint)out.guards.fault);\n",
                      condition, fault, code->calc - context->user->calcs + 1, FAULT_BITS);
}

wm_status wm_calc_check_fault(const wm_calcs_case *user, uint32_t fault, int64_t step) {
    static const char *const causes[FAULT_KINDS] = {
        "an index left its array", "a whole number was divided by 0",
        "a loop did not end within the limit of operations", "a function ended without returning a value"};
    if (fault >> FAULT_BITS == 0)
        return WM_OK;
    const wm_calc_case *calc = &user->calcs[(fault >> FAULT_BITS) - 1];
    const uint32_t place = fault & ((1U << FAULT_BITS) - 1);
    wm_error_set((wm_location){calc->file_path, (int)(place / FAULT_KINDS), 0},
                 "in calc '%s', %s, by step %" PRId64, calc->name, causes[place % FAULT_KINDS], step);
    return WM_FAILED;
}

wm_status wm_calcs_check_files(wm_device *device, const wm_calc_context *context, const wm_calc_code *codes) {
    WM_SCOPED(wm_text_free) wm_text source = {0};
    wm_source_place_constants(&source, context->constants.count, context->precision);
    const size_t start = source.length;
    for (size_t index = 0; index < context->user->calc_count; index++)
        if (codes[index].calc->file_text)
            WM_TRY(wm_calc_append_code(&source, &codes[index]));
    if (source.length == start)
        return WM_OK;
    wm_text_print(&source, "__kernel void nothing(uint unused) {}\n");
    return wm_program_build(device, "calcs", &source, context->precision, &(wm_program *){NULL});
}
