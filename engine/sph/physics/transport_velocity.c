// The transport velocity, which keeps the particles of two schemes even.
#include "engine/sph/physics/fluid/fluid.h"

static const wm_calc calcs[] = {{.name = "transport_velocity",
                                 .reads = "position velocity density",
                                 .neighbour_reads = {"position pressure velocity density", "position"},
                                 .writes = "position velocity",
                                 .integrating = true},
                                {0}};

static bool is_used(const wm_sph_case *description) {
    return description->scheme == WM_SCHEME_TRANSPORT_VELOCITY || description->scheme == WM_SCHEME_EDAC;
}

static wm_status plan(wm_sph *sph) {
    if (sph->description->sph->scheme == WM_SCHEME_TRANSPORT_VELOCITY && sph->survey.has_free_surface)
        return wm_refuse_at(sph->description->sph->where, "the scheme 'transport_velocity' would push a free "
                                                          "surface apart; fill the domain, or use 'edac'");
    return WM_OK;
}

const wm_sph_feature wm_sph_transport_feature = {.is_used = is_used, .calcs = calcs, .plan = plan};
