// The bodies' program and buffers on each partition.
#include "engine/sph/particles/subdomain.h"
#include "engine/sph/physics/bodies/bodies.h"
#include "engine/sph/physics/bodies/state.h"
#include "engine/sph/setup/sites.h"
#include "engine/sph/step/code_generation.h"

#include <string.h>

#define PRINT_SCALAR(name) wm_text_print(code, " real %s;", #name);
#define PRINT_ARRAY(name, count) wm_text_print(code, " real %s[%d];", #name, count);
#define PRINT_STRUCT(name, FIELDS)                                                                           \
    wm_text_print(code, "typedef struct {");                                                                 \
    FIELDS(PRINT_SCALAR, PRINT_ARRAY)                                                                        \
    wm_text_print(code, " } %s;\n", #name)

static wm_status write_code(const wm_sph *sph, wm_text *code) {
    static const char *const files[] = {"primitives/exact_sum.cl",     "sph/physics/bodies/pose.cl",
                                        "sph/physics/bodies/sums.cl",  "sph/physics/bodies/contact.cl",
                                        "sph/physics/bodies/walls.cl", "sph/physics/bodies/dynamics.cl",
                                        "sph/physics/bodies/probes.cl"};
    wm_text_print(code, "#define BODY_COUNT %zu\n", sph->bodies->count);
    PRINT_STRUCT(body_constants, WM_BODY_CONSTANTS);
    PRINT_STRUCT(body_pose, WM_BODY_POSE);
    PRINT_STRUCT(body_memory, WM_BODY_MEMORY);
    PRINT_STRUCT(body_link, WM_BODY_LINK);
    PRINT_STRUCT(body_numbers, WM_BODY_NUMBERS);
    for (size_t index = 0; index < WM_COUNT(files); index++)
        WM_TRY(wm_source_append(code, files[index]));
    return wm_text_status(code);
}

static wm_status build_program(const wm_sph *sph, const wm_sph_part *part, wm_program **program) {
    wm_text code = {0};
    wm_status status = write_code(sph, &code);
    if (status == WM_OK)
        status = wm_sph_build_scalar_program(sph, part, WM_WALL, "SPH bodies", &code, program);
    wm_text_free(&code);
    return status;
}

static wm_status make_buffer(wm_sph_part *part, wm_type type, size_t count, wm_buffer **buffer) {
    WM_TRY(wm_sph_part_buffer(part, "bodies", type, buffer));
    WM_TRY(wm_buffer_reserve(*buffer, count, 0));
    return wm_buffer_zero(*buffer, 0, count);
}

static wm_status write_reals(const wm_sph *sph, wm_buffer *buffer, const void *values, size_t count) {
    void *mapped;
    if (count == 0)
        return WM_OK;
    WM_TRY(wm_buffer_map(buffer, 0, count, true, &mapped));
    wm_sph_store_reals(mapped, sph->description->precision, values, count);
    return wm_buffer_unmap(buffer, mapped);
}

static wm_status read_reals(const wm_sph *sph, wm_buffer *buffer, void *values, size_t count) {
    char *bytes = values;
    if (count == 0)
        return WM_OK;
    WM_TRY(wm_buffer_read(buffer, 0, count, bytes));
    // In place, from the end, since a value only grows.
    for (size_t index = count; sph->description->precision == WM_F32 && index-- > 0;) {
        float narrow;
        memcpy(&narrow, bytes + index * sizeof narrow, sizeof narrow);
        const double wide = narrow;
        memcpy(bytes + index * sizeof wide, &wide, sizeof wide);
    }
    return WM_OK;
}

static wm_status open_part(wm_sph *sph, wm_sph_part *part) {
    const wm_sph_bodies *all = sph->bodies;
    wm_body_part *own = wm_body_part_of(sph, part);
    const wm_type real = sph->description->precision;
    const size_t poses = all->count * WM_REALS_IN(wm_body_pose),
                 constants = all->count * WM_REALS_IN(wm_body_constants),
                 links = sph->description->sph->link_count * WM_REALS_IN(wm_body_link),
                 driven = poses * (size_t)sph->context.scheme->stage_count;
    WM_TRY(build_program(sph, part, &own->program));
    WM_TRY(make_buffer(part, real, constants, &own->constants));
    WM_TRY(make_buffer(part, real, links, &own->links));
    WM_TRY(make_buffer(part, real, driven, &own->driven));
    WM_TRY(make_buffer(part, real, poses, &own->start_poses));
    WM_TRY(make_buffer(part, real, all->count * WM_REALS_IN(wm_body_memory), &own->memories));
    WM_TRY(make_buffer(part, real, all->grip_reals, &own->grips));
    WM_TRY(make_buffer(part, WM_BYTES, 2 * sizeof(wm_body_report), &own->reports));
    for (int slot = 0; slot < 2; slot++) {
        WM_TRY(make_buffer(part, real, poses, &own->poses[slot]));
        WM_TRY(make_buffer(part, WM_I64, all->word_count, &own->sums[slot]));
        WM_TRY(wm_staging_create(part->device, driven * wm_type_size(real), &own->uploads[slot]));
        WM_TRY(wm_staging_create(part->device, sizeof(wm_body_report), &own->report_copies[slot]));
    }
    WM_TRY(write_reals(sph, own->constants, all->constants, constants));
    return write_reals(sph, own->links, all->links, links);
}

wm_status wm_sph_bodies_open(wm_sph *sph) {
    wm_sph_bodies *all = sph->bodies;
    if (!all)
        return WM_OK;
    const size_t contacts = all->free_count * wm_sph_solid_count(sph->description);
    all->word_count = all->count * WM_WRENCH_WORDS + contacts * WM_CONTACT_WORDS;
    all->grip_reals = 3 * contacts;
    WM_TAKE(&sph->arena, all->grips, all->grip_reals);
    WM_TAKE(&sph->arena, all->parts, sph->part_count);
    WM_TAKE(&sph->arena, all->poses, all->count * (size_t)sph->context.scheme->stage_count);
    WM_TAKE(&sph->arena, all->sums, all->word_count);
    WM_TAKE(&sph->arena, all->incoming, all->word_count);
    WM_FOR_PARTS (part, sph)
        WM_TRY(open_part(sph, part));
    return WM_OK;
}

void wm_sph_bodies_close(wm_sph *sph) {
    if (!sph->bodies || !sph->bodies->parts)
        return;
    WM_FOR_PARTS (part, sph)
        for (int slot = 0; slot < 2; slot++) {
            wm_staging_destroy(wm_body_part_of(sph, part)->uploads[slot]);
            wm_staging_destroy(wm_body_part_of(sph, part)->report_copies[slot]);
        }
}

wm_status wm_bodies_write_state(wm_sph *sph) {
    const wm_sph_bodies *all = sph->bodies;
    WM_FOR_PARTS (part, sph) {
        const wm_body_part *own = wm_body_part_of(sph, part);
        // To both sets, since no kernel writes a fixed body's.
        for (int slot = 0; slot < 2; slot++)
            WM_TRY(write_reals(sph, own->poses[slot], all->poses, all->count * WM_REALS_IN(wm_body_pose)));
        WM_TRY(write_reals(sph, own->grips, all->grips, all->grip_reals));
    }
    return WM_OK;
}

wm_status wm_bodies_read_state(wm_sph *sph) {
    const wm_sph_bodies *all = sph->bodies;
    WM_TRY(read_reals(sph, all->parts[0].poses[0], all->poses, all->count * WM_REALS_IN(wm_body_pose)));
    return read_reals(sph, all->parts[0].grips, all->grips, all->grip_reals);
}
