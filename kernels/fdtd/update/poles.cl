// Poles by auxiliary differential equations (Taflove and Hagness, Computational Electrodynamics, 3rd edition,
// chapter 9), on whole vectors. A block of coefficients lists its poles, with their share in each lane. A
// site has a unit of state for each: by component, the change of the polarisation in the coming step, and the
// polarisation. wm_fdtd_recurrence explains the constants.

enum { CHANGE, POLARISATION };
enum { RETAINED, DRIVE, RESTORING, IMMEDIATE, RECURRENCE_SIZE };
// Like states of so many units lie together, to fill a cache line of a GPU.
enum { UNIT_RUN = 8, ELECTRIC_COUNT = HOLDS(ELECTRIC, 0) + HOLDS(ELECTRIC, 1) + HOLDS(ELECTRIC, 2) };

// On a site's first unit: its poles wait for a kernel of their own, as they must follow a current or a term.
#define DEFERRED 0x80000000u
// On a pole's kind: the rest numbers its vectors of damped constants.
#define DAMPED 0x80000000u
// On a kind, and on a first unit of that kind: nothing restores the pole, so its polarisation stays 0.
#define FREE 0x40000000u
#define NUMBER_IN(flagged) ((flagged) & (FREE - 1))

#define RANK_OF(component) (HOLDS(ELECTRIC, 0) ? (component) : 0)
#define FOR_ELECTRIC(component)                                                                              \
    UNROLLED for (int component = 0; component < 3; component++) if (HOLDS(ELECTRIC, component))

typedef struct pole_state {
    lanes change, polarisation;
} pole_state;

INLINE ulong state_offset(uint unit, int component, int part) {
    return (ulong)(unit / UNIT_RUN) * (2 * ELECTRIC_COUNT * UNIT_RUN) + unit % UNIT_RUN +
           (2 * RANK_OF(component) + part) * UNIT_RUN;
}

INLINE pole_state stored_state(const grid *g, uint kind, uint unit, int component) {
    pole_state state = {g->poles.states[state_offset(unit, component, CHANGE)], (lanes)(0)};
    if (!(kind & FREE))
        state.polarisation = g->poles.states[state_offset(unit, component, POLARISATION)];
    return state;
}

INLINE void store_state(const grid *g, uint kind, uint unit, int component, pole_state state) {
    stream_out(g->poles.new_states + state_offset(unit, component, CHANGE), state.change);
    if (!(kind & FREE))
        stream_out(g->poles.new_states + state_offset(unit, component, POLARISATION), state.polarisation);
}

INLINE lanes share_of_pole(const grid *g, uint pole, int component) {
    return g->poles.shares[(ulong)pole * ELECTRIC_COUNT + RANK_OF(component)];
}

typedef struct recurrence {
    lanes retained, drive, restoring, immediate;
} recurrence;

INLINE recurrence plain_recurrence(const grid *g, uint kind) {
    const real4 all = ((global const real4 *)g->poles.recurrences)[NUMBER_IN(kind)];
    const recurrence constants = {(lanes)(all.x), (lanes)(all.y), (lanes)(all.z), (lanes)(all.w)};
    return constants;
}

INLINE recurrence damped_recurrence(const grid *g, uint kind, int component) {
    global const lanes *all =
        g->poles.damped + ((ulong)NUMBER_IN(kind) * ELECTRIC_COUNT + RANK_OF(component)) * RECURRENCE_SIZE;
    const recurrence constants = {all[RETAINED], all[DRIVE], all[RESTORING], all[IMMEDIATE]};
    return constants;
}

// `drive` is the pole's share times the new E.
INLINE pole_state advanced_state(recurrence of, pole_state old, lanes drive) {
    const lanes polarisation = fma(of.immediate, drive, old.polarisation + old.change);
    const pole_state state = {
        fma(of.retained, old.change, fma(of.drive, drive, -of.restoring * polarisation)), polarisation};
    return state;
}

INLINE void advance_states(const grid *g, uint pole, uint kind, triple e, pole_state states[3]) {
    lanes drives[3];
    FOR_ELECTRIC(component) {
        drives[component] = share_of_pole(g, pole, component) * ALONG(e, component);
    }
    if (kind & DAMPED) {
        FOR_ELECTRIC(component) {
            states[component] =
                advanced_state(damped_recurrence(g, kind, component), states[component], drives[component]);
        }
    } else {
        FOR_ELECTRIC(component) {
            states[component] =
                advanced_state(plain_recurrence(g, kind), states[component], drives[component]);
        }
    }
}

INLINE triple less_currents(const grid *g, site at, triple e, triple currents) {
    FOR_ELECTRIC(component) {
        set_along(
            &e, component,
            fma(-curl_weight(g, ELECTRIC, component, at), ALONG(currents, component), ALONG(e, component)));
    }
    return e;
}

INLINE triple take_pole_currents(const grid *g, site at, uint unit, triple e) {
    triple currents = {(lanes)(0), (lanes)(0), (lanes)(0)};
    ROLLED for (uint pole = g->poles.starts[SLOT_OF(at)]; pole < g->poles.starts[SLOT_OF(at) + 1];
                pole++, unit++) {
        FOR_ELECTRIC(component) {
            set_along(&currents, component,
                      ALONG(currents, component) + stored_state(g, FREE, unit, component).change);
        }
    }
    return less_currents(g, at, e, currents);
}

INLINE void advance_poles(const grid *g, site at, uint unit, triple e) {
    ROLLED for (uint pole = g->poles.starts[SLOT_OF(at)]; pole < g->poles.starts[SLOT_OF(at) + 1];
                pole++, unit++) {
        const uint kind = g->poles.kinds[pole];
        pole_state states[3];
        FOR_ELECTRIC(component) {
            states[component] = stored_state(g, kind, unit, component);
        }
        advance_states(g, pole, kind, e, states);
        FOR_ELECTRIC(component) {
            store_state(g, kind, unit, component, states[component]);
        }
    }
}

INLINE uint first_unit_at(const grid *g, site at) {
    return POLES ? g->poles.first_units[at.cell] : 0;
}

INLINE void fetch_states(const grid *g, uint unit) {
    if (unit == 0)
        return;
    FOR_ELECTRIC(component) {
        FETCH(g->poles.states + state_offset(NUMBER_IN(unit), component, CHANGE));
        if (!(unit & FREE))
            FETCH(g->poles.states + state_offset(NUMBER_IN(unit), component, POLARISATION));
    }
}

// Gives the new E, from that of the linear update.
INLINE triple polarised(const grid *g, site at, uint unit, triple e) {
    if (unit == 0 || unit & DEFERRED)
        return e;
    e = take_pole_currents(g, at, NUMBER_IN(unit), e);
    advance_poles(g, at, NUMBER_IN(unit), e);
    return e;
}

// The same for a listed site, in two halves that a nonlinear term may lie between.
INLINE void finish_poles(const grid *g, global lanes *x, global lanes *y, global lanes *z, ulong address,
                         bool takes, bool advances) {
    const offset_type cell = (offset_type)((address >> 5) / LANES);
    const site at = {0, 0, 0, cell, block_at(g, cell)};
    const uint unit = NUMBER_IN(first_unit_at(g, at));
    triple e = values_of(g, ELECTRIC, at);
    if (takes) {
        e = take_pole_currents(g, at, unit, e);
        store(ELECTRIC, x, y, z, at, e);
    }
    if (advances)
        advance_poles(g, at, unit, e);
}
