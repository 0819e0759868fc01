#include "app/sweep/tape.h"

#include <stdbool.h>
#include <stdlib.h>

wm_status wm_tape_source(wm_tape *tape, double *target, wm_taped *value) {
    WM_APPEND(&tape->entries, (struct wm_tape_entry){.links_end = tape->links.count});
    tape->entries.items[tape->entries.count - 1].target = target;
    value->entry = tape->entries.count;
    return WM_OK;
}

wm_status wm_tape_join(wm_tape *tape, const wm_taped *operands, const double *slopes, size_t count,
                       wm_taped *value) {
    bool varies = false;
    for (size_t index = 0; index < count; index++) {
        varies |= operands[index].entry != 0;
        if (operands[index].entry != 0 && slopes[index] != 0)
            WM_APPEND(&tape->links, (struct wm_tape_link){operands[index].entry, slopes[index]});
    }
    value->entry = 0;
    return varies ? wm_tape_source(tape, NULL, value) : WM_OK;
}

void wm_tape_rewind(wm_tape *tape, wm_taped result) {
    struct wm_tape_entry *entries = tape->entries.items;
    for (size_t number = result.entry; number > 0; number--) {
        const struct wm_tape_entry *own = &entries[number - 1];
        const double slope = number == result.entry ? 1 : own->slope;
        if (own->target)
            *own->target += slope;
        for (size_t link = number > 1 ? own[-1].links_end : 0; slope != 0 && link < own->links_end; link++)
            entries[tape->links.items[link].entry - 1].slope += slope * tape->links.items[link].slope;
    }
}

void wm_tape_free(wm_tape *tape) {
    free(tape->entries.items);
    free(tape->links.items);
}
