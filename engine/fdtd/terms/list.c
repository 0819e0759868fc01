#include "engine/fdtd/terms/list.h"

#define ADD(name)                                                                                            \
    _Static_assert(__COUNTER__ + 1 < WM_MOST_MATERIAL_TERMS, "a coupled liquid needs the last slot");        \
    extern const wm_fdtd_term_type name;                                                                     \
    list.items[list.count++].type = &(name)

// Nonlinear terms lie between the two halves of the poles, which must answer to the E that those leave.
wm_fdtd_terms wm_fdtd_list_terms(void) {
    wm_fdtd_terms list = {0};
    ADD(wm_fdtd_pole_currents);
    ADD(wm_fdtd_kerr);
    ADD(wm_fdtd_poles);
    ADD(wm_fdtd_skin_term);
    return list;
}
