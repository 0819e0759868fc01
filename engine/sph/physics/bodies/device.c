// The bodies' program and buffers on each partition.
#include "engine/sph/physics/bodies/state.h"

#include <string.h>

wm_status wm_bodies_write_program(const wm_sph *sph, wm_text *code) {
    const bool has_rigging = wm_sph_has_rigging(sph->description->sph);
    wm_text_print(code, "#define BODY_COUNT %zu\n#define FREE_COUNT %zu\n#define HAS_RIGGING %d\n",
                  wm_bodies_of(sph)->count, wm_bodies_of(sph)->free_count, has_rigging);
    WM_BODY_PRINT_STRUCT(body_constants, WM_BODY_CONSTANTS);
    WM_BODY_PRINT_STRUCT(body_pose, WM_BODY_POSE);
    WM_BODY_PRINT_STRUCT(body_memory, WM_BODY_MEMORY);
    WM_BODY_PRINT_STRUCT(body_link, WM_BODY_LINK);
    WM_BODY_PRINT_STRUCT(body_shared, WM_BODY_SHARED);
    WM_TRY(WM_APPEND_SOURCES(code, "primitives/exact_sum.cl", "sph/probes/sums.cl",
                             "sph/physics/bodies/pose.cl", "sph/physics/bodies/sums.cl",
                             "sph/physics/bodies/facets.cl", "sph/physics/bodies/seepage.cl",
                             "sph/physics/bodies/contact.cl", "sph/physics/bodies/walls.cl",
                             "sph/physics/bodies/dynamics.cl", "sph/physics/bodies/probes.cl"));
    return has_rigging ? wm_source_append(code, "sph/physics/bodies/rigging.cl") : WM_OK;
}

wm_status wm_bodies_read_reals(const wm_sph *sph, wm_buffer *buffer, void *values, size_t count) {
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

static size_t joined_count(const wm_sph *sph) {
    return wm_bodies_of(sph)->joined ? wm_bodies_of(sph)->free_count * wm_sph_solid_count(sph->description)
                                     : 0;
}

static wm_status open_subdomain(wm_sph *sph, wm_sph_subdomain *sub) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    wm_body_subdomain *own = wm_body_subdomain_of(sph, sub);
    const wm_type real = sph->description->precision;
    const size_t poses = all->count * WM_REALS_IN(wm_body_pose),
                 constants = all->count * WM_REALS_IN(wm_body_constants),
                 links = sph->description->sph->link_count * WM_REALS_IN(wm_body_link),
                 driven = poses * (size_t)sph->context.scheme->stage_count;
    own->program = sub->programs[wm_sph_place_of(sph, &wm_sph_bodies_feature)];
    WM_TRY(wm_sph_new_buffer(sub, "bodies", real, constants + joined_count(sph), &own->constants));
    WM_TRY(wm_sph_new_buffer(sub, "bodies", real, links, &own->links));
    WM_TRY(wm_sph_new_buffer(sub, "bodies", real, driven, &own->driven));
    WM_TRY(wm_sph_new_buffer(sub, "bodies", real, poses, &own->start_poses));
    WM_TRY(wm_sph_new_buffer(sub, "bodies", real, all->count * WM_REALS_IN(wm_body_memory), &own->memories));
    WM_TRY(wm_sph_new_buffer(sub, "bodies", real, all->grip_reals, &own->grips));
    WM_TRY(wm_sph_new_buffer(sub, "bodies", real, 2 * all->count, &own->heads));
    for (int slot = 0; slot < 2; slot++) {
        WM_TRY(wm_sph_new_buffer(sub, "bodies", real, poses, &own->poses[slot]));
        WM_TRY(wm_sph_new_buffer(sub, "bodies", WM_I64, all->word_count, &own->sums[slot]));
        WM_TRY(wm_sph_new_staging(sub, driven * wm_type_size(real), &own->uploads[slot]));
    }
    if (all->joined) {
        void *mapped;
        WM_TRY(wm_buffer_map(own->constants, constants, joined_count(sph), true, &mapped));
        wm_sph_store_reals(mapped, real, all->joined, joined_count(sph));
        WM_TRY(wm_buffer_unmap(own->constants, mapped));
    }
    return wm_sph_write_reals(own->links, all->links, links);
}

wm_status wm_bodies_open(wm_sph *sph) {
    wm_sph_bodies *all = wm_bodies_of(sph);
    const size_t contacts = all->free_count * wm_sph_solid_count(sph->description);
    all->word_count = all->count * WM_BODY_WORDS + contacts * WM_CONTACT_WORDS;
    all->grip_reals = 4 * contacts;
    WM_TAKE(&sph->arena, all->grips, all->grip_reals);
    WM_TAKE(&sph->arena, all->heads, 2 * all->count);
    WM_TAKE(&sph->arena, all->memories, all->count);
    WM_TAKE(&sph->arena, all->subdomains, sph->subdomain_count);
    WM_TAKE(&sph->arena, all->poses, all->count * (size_t)sph->context.scheme->stage_count);
    WM_TAKE(&sph->arena, all->sums, all->word_count);
    WM_TAKE(&sph->arena, all->incoming, all->word_count);
    WM_FOR_SUBDOMAINS (sub, sph)
        WM_TRY(open_subdomain(sph, sub));
    return wm_bodies_write_constants(sph);
}

wm_status wm_bodies_write_constants(wm_sph *sph) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    WM_FOR_SUBDOMAINS (sub, sph)
        WM_TRY(wm_sph_write_reals(wm_body_subdomain_of(sph, sub)->constants, all->constants,
                                  all->count * WM_REALS_IN(wm_body_constants)));
    return WM_OK;
}

wm_status wm_bodies_write_state(wm_sph *sph) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_body_subdomain *own = wm_body_subdomain_of(sph, sub);
        // To both sets, since no kernel writes a fixed body's.
        for (int slot = 0; slot < 2; slot++)
            WM_TRY(wm_sph_write_reals(own->poses[slot], all->poses, all->count * WM_REALS_IN(wm_body_pose)));
        WM_TRY(wm_sph_write_reals(own->memories, all->memories, all->count * WM_REALS_IN(wm_body_memory)));
        WM_TRY(wm_sph_write_reals(own->heads, all->heads, 2 * all->count));
        WM_TRY(wm_sph_write_reals(own->grips, all->grips, all->grip_reals));
    }
    return WM_OK;
}

wm_status wm_bodies_read_state(wm_sph *sph) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    WM_TRY(wm_bodies_read_reals(sph, all->subdomains[0].poses[0], all->poses,
                                all->count * WM_REALS_IN(wm_body_pose)));
    WM_TRY(wm_bodies_read_reals(sph, all->subdomains[0].memories, all->memories,
                                all->count * WM_REALS_IN(wm_body_memory)));
    WM_TRY(wm_bodies_read_reals(sph, all->subdomains[0].heads, all->heads, 2 * all->count));
    return wm_bodies_read_reals(sph, all->subdomains[0].grips, all->grips, all->grip_reals);
}

// The next poses are free until the bodies advance.
wm_status wm_bodies_report(wm_sph *sph, wm_body_pose *poses) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    const wm_body_subdomain *own = all->subdomains;
    WM_TRY(WM_SPH_RUN(
        &sph->subdomains[0].sets[WM_WALL], own->program, "report_bodies", all->count, WM_BODY_SCENE(sph, own),
        WM_UNSIGNED("link_count", sph->description->sph->link_count), WM_BUFFER("links", own->links),
        WM_BUFFER("sums", own->sums[0]), WM_BUFFER("grips", own->grips), WM_BUFFER("memories", own->memories),
        WM_REAL("lag", sph->context.clock->last_step_size / 2), WM_BUFFER("reports", own->poses[1])));
    return wm_bodies_read_reals(sph, own->poses[1], poses, all->count * WM_REALS_IN(wm_body_pose));
}
