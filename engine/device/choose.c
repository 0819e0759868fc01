// Turns what `--device` takes into one device for each rank of a host.
#include "engine/device/device.h"
#include "engine/util/scoped.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct request {
    enum { ANY_KIND, GPUS, CPUS } kind;
    long number; // among the devices of the kind, or -1
    const char *name_part;
} request;

static bool is_number(const char *text) {
    return *text != '\0' && text[strspn(text, "0123456789")] == '\0';
}

static request parse_request(const char *text) {
    if (is_number(text))
        return (request){.number = strtol(text, NULL, 10)};
    const bool gpu = strncasecmp(text, "gpu", 3) == 0, cpu = strncasecmp(text, "cpu", 3) == 0;
    if ((gpu || cpu) && text[3] == '\0')
        return (request){.kind = gpu ? GPUS : CPUS, .number = -1};
    if ((gpu || cpu) && text[3] == ':' && is_number(text + 4))
        return (request){.kind = gpu ? GPUS : CPUS, .number = strtol(text + 4, NULL, 10)};
    return (request){.number = -1, .name_part = text};
}

static bool matches(const wm_device_info *info, request wanted) {
    if (wanted.name_part)
        return *wanted.name_part != '\0' && strcasestr(info->name, wanted.name_part) != NULL;
    return wanted.kind == ANY_KIND || info->is_gpu == (wanted.kind == GPUS);
}

static int grade(const wm_device_info *info) {
    return !info->is_gpu ? 0 : info->shares_host_memory ? 1 : 2;
}

static bool is_better(const wm_device_info *info, const wm_device_info *other) {
    if (grade(info) != grade(other))
        return grade(info) > grade(other);
    return (uint64_t)info->compute_units * info->megahertz >
           (uint64_t)other->compute_units * other->megahertz;
}

// Lists the matching devices, best first. Those of a lower grade or another driver than the best are left
// out: they would slow the others down, or be the same hardware again.
static size_t find_candidates(const wm_device_info *infos, size_t count, request wanted, size_t *candidates) {
    size_t found = 0;
    long number = 0;
    for (size_t index = 0; index < count; index++) {
        if (!matches(&infos[index], wanted) || (wanted.number >= 0 && number++ != wanted.number))
            continue;
        size_t place = found++;
        for (; place > 0 && is_better(&infos[index], &infos[candidates[place - 1]]); place--)
            candidates[place] = candidates[place - 1];
        candidates[place] = index;
    }
    size_t kept = 0;
    for (size_t place = 0; place < found; place++) {
        const wm_device_info *best = &infos[candidates[0]], *info = &infos[candidates[place]];
        if (grade(info) == grade(best) && strcmp(info->platform, best->platform) == 0)
            candidates[kept++] = candidates[place];
    }
    return kept;
}

static wm_status refuse_request(const wm_device_info *infos, size_t count, const char *specification) {
    const request wanted = parse_request(specification);
    WM_SCOPED(wm_text_free) wm_text choices = {0};
    size_t of_kind[2] = {0, 0};
    for (size_t index = 0; index < count; index++)
        wm_text_print(&choices, "%s%zu or %s:%zu (%s)", index > 0 ? ", " : "", index,
                      infos[index].is_gpu ? "gpu" : "cpu", of_kind[infos[index].is_gpu]++, infos[index].name);
    const char *advice = wanted.kind == GPUS && of_kind[1] == 0   ? "install the GPU's OpenCL driver, or "
                         : wanted.kind == CPUS && of_kind[0] == 0 ? "install PoCL (pocl-opencl-icd), or "
                                                                  : "";
    return wm_refuse("no OpenCL device matches '%s'; %schoose from: %s", specification, advice,
                     wm_text_string(&choices));
}

wm_status wm_device_choose(const wm_device_info *infos, size_t count, const char *specification,
                           int host_rank, int host_ranks, size_t *chosen, int *sharers) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    size_t *candidates;
    WM_TAKE(&arena, candidates, count);
    const request wanted = specification ? parse_request(specification) : (request){.number = -1};
    const size_t found = find_candidates(infos, count, wanted, candidates);
    if (found == 0)
        return refuse_request(infos, count, specification ? specification : "");
    *chosen = candidates[(size_t)host_rank % found];
    *sharers = 1;
    for (int rank = 0; rank < host_ranks; rank++)
        *sharers += rank != host_rank &&
                    infos[candidates[(size_t)rank % found]].memory_identity == infos[*chosen].memory_identity;
    return WM_OK;
}
