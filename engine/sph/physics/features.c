// The list of features. Its order is that of their calcs, and so of the terms in every rate.
#include "engine/sph/physics/features.h"

#include "engine/sph/particles/feature.h"

#define ADD(feature)                                                                                         \
    extern const wm_sph_feature feature;                                                                     \
    list.items[list.count++] = &(feature)

wm_sph_features wm_sph_built_in_features(void) {
    wm_sph_features list = {0};
    ADD(wm_sph_fluid_feature);
    ADD(wm_sph_walls_feature);
    ADD(wm_sph_flow_probes_feature);
    ADD(wm_sph_points_feature);
    ADD(wm_sph_gas_feature);
    ADD(wm_sph_liquid_feature);
    ADD(wm_sph_sound_speed_feature);
    ADD(wm_sph_turbulence_feature);
    ADD(wm_sph_pastes_feature);
    ADD(wm_sph_surface_tension_feature);
    ADD(wm_sph_barrier_feature);
    ADD(wm_sph_datum_load_feature);
    ADD(wm_sph_shifting_feature);
    ADD(wm_sph_transport_feature);
    ADD(wm_sph_open_sides_feature);
    ADD(wm_sph_gravity_feature);
    ADD(wm_sph_solid_loads_feature);
    ADD(wm_sph_bodies_feature);
    ADD(wm_sph_rigging_feature);
    ADD(wm_sph_solids_feature);
    ADD(wm_sph_air_feature);
    ADD(wm_sph_openings_feature);
    ADD(wm_sph_damping_feature);
    ADD(wm_sph_heat_feature);
    ADD(wm_sph_user_feature);
    ADD(wm_sph_thin_walls_feature);
    return list;
}

const wm_sph_key *wm_sph_feature_key(size_t index) {
    const wm_sph_features list = wm_sph_built_in_features();
    for (int feature = list.count; feature-- > 0;)
        for (const wm_sph_key *key = list.items[feature]->keys; key && key->name; key++)
            if (index-- == 0)
                return key;
    return NULL;
}
