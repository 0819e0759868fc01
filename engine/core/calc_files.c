#include "engine/core/calc_files.h"

wm_status wm_calcs_check_files(wm_device *device, const wm_calc_context *context, const wm_calc_code *codes) {
    wm_text source = {0};
    wm_source_place_constants(&source, context->constants.count, context->precision);
    const size_t empty = source.length;
    for (size_t index = 0; index < context->user->calc_count; index++)
        if (codes[index].calc->file_text)
            wm_text_print(&source, "%s", codes[index].text);
    const bool has_files = source.length > empty;
    wm_text_print(&source, "__kernel void nothing(uint unused) {}\n");
    wm_program *program = NULL;
    const wm_status status = has_files
                                 ? wm_program_build(device, "calcs", &source, context->precision, &program)
                                 : wm_text_status(&source);
    wm_text_free(&source);
    return status;
}
