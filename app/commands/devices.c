#include "app/cli/command.h"
#include "engine/util/number_text.h"

#include <stdlib.h>

static void describe_device(const wm_device_info *info, size_t number_of_kind, bool is_default,
                            wm_text *text) {
    wm_text_print(text, "%d  %s:%zu  %s%s\n", info->index, info->is_gpu ? "gpu" : "cpu", number_of_kind,
                  info->name, is_default ? "  (default)" : "");
    wm_text_print(text, "   %s, driver %s\n   %u compute unit%s, ", info->platform, info->driver,
                  info->compute_units, info->compute_units == 1 ? "" : "s");
    wm_text_print(text, "%s of memory, at most %s in one buffer, %s\n",
                  wm_bytes_format((double)info->memory_bytes).characters,
                  wm_bytes_format((double)info->largest_buffer_bytes).characters,
                  info->has_double ? "single and double precision" : "single precision only");
}

static wm_status list_devices(wm_invocation *invocation) {
    wm_device_info *infos = NULL;
    size_t count = 0, chosen = 0, of_kind[2] = {0, 0};
    int sharers = 0;
    wm_device_prepare_process();
    WM_TRY(wm_device_list(&infos, &count));
    const wm_status status = wm_device_choose(infos, count, NULL, 0, 1, &chosen, &sharers);
    for (size_t index = 0; status == WM_OK && index < count; index++)
        describe_device(&infos[index], of_kind[infos[index].is_gpu]++, index == chosen, &invocation->output);
    free(infos);
    return status;
}

const wm_command wm_devices_command = {
    .name = "devices",
    .summary = "list this host's OpenCL devices, with the names that --device takes",
    .examples = "  wavemote devices\n",
    .run = list_devices,
};
