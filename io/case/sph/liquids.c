// What the materials of the fluids ask of each other and of the scheme.
#include "io/case/sph/sph.h"

// The first fluid of this material, or NULL.
static const wm_sph_fluid *find_fluid(const wm_sph_case *sph, const char *material) {
    for (size_t index = 0; index < sph->fluid_count; index++)
        if (strcmp(sph->fluids[index].material->name, material) == 0)
            return &sph->fluids[index];
    return NULL;
}

static wm_status add_interface(wm_sph_case *sph, const wm_material *material,
                               const wm_interfacial_tension *given) {
    const wm_sph_fluid *other = find_fluid(sph, given->other);
    if (!other || other->material == material)
        return wm_refuse_at(given->where, "'%s' is not the material of another liquid in the case",
                            given->other);
    for (size_t index = 0; index < sph->interface_count; index++)
        if (sph->interfaces[index].materials[0] == other->material &&
            sph->interfaces[index].materials[1] == material)
            return wm_refuse_at(given->where, "'%s' already gives its tension against '%s'", given->other,
                                material->name);
    if (sph->interface_count == WM_SPH_MOST_INTERFACES)
        return wm_refuse_at(given->where, "a case may give at most %d interfacial tensions",
                            WM_SPH_MOST_INTERFACES);
    sph->interfaces[sph->interface_count++] = (wm_sph_interface){{material, other->material}, given->tension};
    return WM_OK;
}

wm_status wm_read_sph_liquids(wm_sph_case *sph) {
    for (const wm_sph_fluid *fluid = sph->fluids; fluid < sph->fluids + sph->fluid_count; fluid++) {
        const wm_material *material = fluid->material;
        const char *need = wm_material_is_paste(material) ? "a yield stress or a flow index"
                           : material->surface_tension > 0 || material->interfacial_tension_count > 0
                               ? "surface tension"
                               : NULL;
        if (need && !wm_sph_is_corrected(sph))
            return wm_refuse_at(fluid->where,
                                "the material '%s' has %s, which needs the scheme 'weakly_compressible' with "
                                "'density: continuity'",
                                material->name, need);
        for (size_t index = 0;
             index < material->interfacial_tension_count && find_fluid(sph, material->name) == fluid; index++)
            WM_TRY(add_interface(sph, material, &material->interfacial_tensions[index]));
    }
    return WM_OK;
}
