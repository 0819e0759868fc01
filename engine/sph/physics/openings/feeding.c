// Keeps the buffers filled. Every rank learns how deep each line reaches, and so makes the same particles.
#include "engine/sph/physics/openings/openings.h"

// A flow rate makes up what it has missed while so many layers pass, and changes its speed by at most this
// share.
static const double mending_layers = 2, most_mending = 0.3;
// Each feeding takes the gradient this far towards what it finds.
static const double gradient_share = 0.25;
// Of the buffer's depth: a new particle starts no deeper, so that rounding does not remove it.
static const double deepest_birth = 0.999;

typedef struct feeding {
    const wm_sph *sph;
    wm_opening_plan *plan;
    double time, gravity;
    double sums[WM_OPENING_SUMS]; // areas and flows are in metres and seconds
    double top;                   // of the wet lines of a flow rate
    const uint32_t *depths;       // of each cell; NULL at the start
    size_t count;                 // of the particles that it has made
} feeding;

static double given_at(const feeding *self, const double point[3]) {
    return wm_history_value(self->plan->description->given, point, self->time);
}

double wm_opening_critical_area(const wm_sph *sph, const wm_opening_plan *plan, double flow, double time) {
    const double whole = (double)plan->line_count * plan->line_area, gravity = wm_opening_gravity(sph, time);
    if (gravity == 0 || isinf(plan->width) || !sph->survey.has_free_surface)
        return whole;
    return fmin(fmax(cbrt(flow * flow * plan->width / gravity), plan->line_area), whole);
}

// A flow rate wets the opening as high as the liquid before it stands, but never so little as to shoot.
static void find_top(feeding *self, double area_ahead) {
    const wm_opening_plan *plan = self->plan;
    const double area =
        fmax(area_ahead,
             wm_opening_critical_area(self->sph, plan, given_at(self, plan->lines->mouth), self->time));
    const size_t count = (size_t)fmin(fmax(round(area / plan->line_area), 1), (double)plan->line_count);
    self->top = plan->lines[count - 1].mouth[self->sph->lattice.dimensions - 1];
}

static bool is_fed(const feeding *self, const double mouth[3]) {
    const wm_opening *opening = self->plan->description;
    const double height = mouth[self->sph->lattice.dimensions - 1];
    if (opening->kind <= WM_OPENING_SPEED && self->depths && !(given_at(self, mouth) > 0))
        return false;
    // Left empty under liquid, the bore would be a pocket of air that holds it back.
    if (opening->kind > WM_OPENING_SPEED && !self->depths &&
        wm_opening_starts_wet(self->sph, self->plan, mouth))
        return true;
    if (opening->level) {
        const double spent =
            opening->kind == WM_OPENING_LEVEL ? self->plan->state->mean_square / (2 * self->gravity) : 0;
        return height < wm_history_value(opening->level, mouth, self->time) - spent;
    }
    if (opening->kind == WM_OPENING_FLOW_RATE)
        return height <= self->top + 1e-6 * self->sph->lattice.spacing;
    return opening->kind == WM_OPENING_SPEED || given_at(self, mouth) > 0 ||
           (self->plan->starts_full && (self->gravity == 0 || !self->sph->survey.has_free_surface));
}

// What is not given is a guess, which the particle mends long before it matters.
static void guess_state(const feeding *self, wm_sph_site *site) {
    const wm_opening_plan *plan = self->plan;
    const wm_opening *opening = plan->description;
    const int up = self->sph->lattice.dimensions - 1;
    const double given = given_at(self, site->position);
    const double surface = opening->level ? wm_history_value(opening->level, site->position, self->time)
                           : self->depths ? self->top
                                          : plan->surface;
    const double speed = opening->kind <= WM_OPENING_SPEED ? given * plan->state->factor
                         : self->sums[WM_SUM_AREA] > 0     ? self->sums[WM_SUM_FLOW] / self->sums[WM_SUM_AREA]
                                                           : 0;
    site->is_pressure_given = opening->kind > WM_OPENING_SPEED;
    site->pressure = site->is_pressure_given && !opening->level
                         ? given
                         : site->rest_density * self->gravity * fmax(surface - site->position[up], 0);
    for (int axis = 0; axis < 3; axis++)
        site->velocity[axis] = speed * opening->casing.frame.rotation[axis][2];
}

// Its id is one that the opening's fluid would have on the lattice, or a whole number of limits beyond.
static wm_status give_birth(feeding *self, wm_sph_batch *batch, wm_point point) {
    const wm_sph *sph = self->sph;
    const wm_opening *opening = self->plan->description;
    const uint64_t limit = wm_sph_id_limit(sph->description, &sph->lattice),
                   each = limit / (sph->description->sph->fluid_count + wm_sph_solid_count(sph->description)),
                   number = (uint64_t)self->plan->state->born + self->count++;
    wm_sph_site site = {.id = number / each * limit + opening->fluid * each + number % each,
                        .is_fluid = true,
                        .is_off_centre = true,
                        .source = opening->fluid,
                        .rest_density =
                            sph->description->sph->fluids[opening->fluid].material->density.value};
    double offset[3];
    for (int axis = 0; axis < 3; axis++) {
        site.position[axis] = point.at[axis];
        offset[axis] = point.at[axis] - sph->lattice.domain_min[axis];
    }
    guess_state(self, &site);
    if (!isfinite(site.pressure + site.velocity[0]))
        return wm_refuse_at(opening->where, "what '%s' is given has no finite value at t = %.6g s",
                            opening->name, self->time);
    return batch ? wm_sph_add_particle(batch, WM_FLUID, &site, offset) : WM_OK;
}

// Lengthens each line to the back. At the start it passes over what the case's fluids fill.
static wm_status feed_lines(void *context, wm_sph_batch *batch) {
    feeding *self = context;
    const wm_opening_plan *plan = self->plan;
    const double pitch = *plan->numbers.pitch;
    self->count = 0;
    for (const wm_opening_line *line = plan->lines; line < plan->lines + plan->line_count; line++) {
        float reached = 0;
        if (self->depths)
            memcpy(&reached, &self->depths[plan->first_cell + line->cell], sizeof reached);
        const double first = reached > 0 ? reached + pitch : pitch / 2;
        const int count = (int)ceil((deepest_birth * *plan->numbers.depth - first) / pitch);
        if (count <= 0 || !is_fed(self, line->mouth))
            continue;
        for (int place = 0; place < count; place++) {
            const wm_point point = wm_opening_point(plan, line->mouth, first + place * pitch);
            if (self->depths || wm_sph_fluid_at(self->sph->description->sph, point.at) == WM_SPH_NOTHING)
                WM_TRY(give_birth(self, batch, point));
        }
    }
    return WM_OK;
}

static feeding first_feeding(const wm_sph *sph, wm_opening_plan *plan) {
    feeding self = {.sph = sph, .plan = plan, .gravity = wm_opening_gravity(sph, 0)};
    size_t wet = 0;
    while (wet < plan->line_count && plan->lines[wet].mouth[sph->lattice.dimensions - 1] < plan->surface)
        wet++;
    find_top(&self, (double)wet * plan->line_area);
    return self;
}

wm_status wm_openings_fill_buffers(const wm_sph *sph, wm_sph_batch *batch, size_t *count) {
    *count = 0;
    WM_FOR_OPENINGS(plan, sph) {
        feeding self = first_feeding(sph, plan);
        WM_TRY(feed_lines(&self, batch));
        *count += self.count;
    }
    return WM_OK;
}

wm_status wm_opening_tally(const wm_sph *sph, const wm_sph_subdomain *sub, const wm_opening_plan *plan,
                           wm_buffer *sums, size_t slot, wm_buffer *depths) {
    const wm_sph_openings *all = wm_openings_of(sph);
    const wm_sph_particles *fluid = &sub->sets[WM_FLUID];
    return WM_SPH_RUN(
        fluid, sub->programs[wm_sph_place_of(sph, &wm_sph_openings_feature)], "tally_opening",
        wm_divide_up(fluid->cluster_count, WM_SPH_CLUSTERS_PER_ITEM), WM_BUFFER("samples", sums),
        WM_UNSIGNED("slot", slot), WM_BUFFER("constants", sub->literals),
        WM_UNSIGNED("first_number", all->first_number + (size_t)(plan - all->plans) *
                                                            (sizeof plan->numbers / sizeof(double))),
        WM_BUFFER("depths", depths), WM_UNSIGNED("first_line", plan->first_cell));
}

// Without `depths` it removes nothing.
static wm_status tally_all(wm_sph *sph, wm_arena *scratch, wm_exact_sum **sums, uint32_t *depths) {
    const wm_sph_openings *all = wm_openings_of(sph);
    const size_t slots = all->count * WM_OPENING_SUMS, words = slots * WM_EXACT_SUM_WORDS;
    int64_t *own_words;
    uint32_t *own_depths;
    WM_TAKE(scratch, *sums, slots);
    WM_TAKE(scratch, own_words, words);
    WM_TAKE(scratch, own_depths, all->cell_count);
    for (int local = 0; local < sph->subdomain_count; local++) {
        WM_TRY(wm_buffer_zero(all->sums[local], 0, words));
        WM_TRY(wm_buffer_zero(all->depths[local], 0, all->cell_count));
        WM_FOR_OPENINGS(plan, sph)
        WM_TRY(wm_opening_tally(sph, &sph->subdomains[local], plan, all->sums[local],
                                (size_t)(plan - all->plans) * WM_OPENING_SUMS,
                                depths ? all->depths[local] : NULL));
        WM_TRY(wm_buffer_read(all->sums[local], 0, words, own_words));
        WM_TRY(wm_buffer_read(all->depths[local], 0, all->cell_count, own_depths));
        for (size_t word = 0; word < words; word++)
            (*sums)[word / WM_EXACT_SUM_WORDS].words[word % WM_EXACT_SUM_WORDS] += own_words[word];
        for (size_t cell = 0; depths && cell < all->cell_count; cell++)
            depths[cell] = WM_MAX(depths[cell], own_depths[cell]);
    }
    WM_TRY(wm_ranks_reduce(sph->ranks, *sums, words, WM_I64, WM_SUM));
    return depths ? wm_ranks_reduce(sph->ranks, depths, all->cell_count, WM_U32, WM_MAXIMUM) : WM_OK;
}

static void take_sums(const wm_exact_sum *sums, feeding *self) {
    const wm_exact_sum *own = sums + (self->plan - wm_openings_of(self->sph)->plans) * WM_OPENING_SUMS;
    for (int slot = 0; slot < WM_OPENING_SUMS; slot++)
        self->sums[slot] = wm_exact_sum_value(&own[slot]) *
                           (slot == WM_SUM_HELD || slot == WM_SUM_REMOVED ? 1 : self->sph->lattice.volume);
}

// A buffer at the given pressure throughout would lengthen a duct by its first layers. So the pressure's
// slope before the plane goes on behind it, as far as friction can be its cause: that of a wave would come
// late, and feed it.
static void continue_gradient(const feeding *self) {
    const double *sums = self->sums, lever = 1.5 * *self->plan->numbers.pitch;
    double *gradient = &self->plan->state->gradient, found = 0;
    if (sums[WM_SUM_AREA] > 0 && sums[WM_SUM_CORE_AHEAD] > 0) {
        const double most = sums[WM_SUM_FRICTION] / sums[WM_SUM_AREA];
        found = fmin(fmax(sums[WM_SUM_EXCESS_AHEAD] / sums[WM_SUM_CORE_AHEAD] / lever, -most), most);
    }
    *gradient += gradient_share * (found - *gradient);
}

// What an opening that has run dry could not deliver is forgotten.
static void steer(const feeding *self) {
    const wm_opening_plan *plan = self->plan;
    wm_opening_state *state = plan->state;
    const double area = self->sums[WM_SUM_AREA];
    state->mean_square = area > 0 ? self->sums[WM_SUM_INFLOW_SQUARED] / area : 0;
    if (plan->description->kind != WM_OPENING_FLOW_RATE)
        return;
    const double flow = given_at(self, plan->lines->mouth),
                 wetted = fmax(area, 0.8 * wm_opening_critical_area(self->sph, plan, flow, self->time));
    const double entered =
        self->sph->lattice.volume * (state->held_at_start + state->added - self->sums[WM_SUM_HELD]);
    const double layers = mending_layers * *plan->numbers.pitch * wetted,
                 missed = fmin(fmax(state->wanted - entered, -layers), layers);
    state->wanted = entered + missed;
    state->factor =
        (1 + fmin(fmax((flow < 0 ? -missed : missed) / layers, -most_mending), most_mending)) / wetted;
}

wm_status wm_openings_publish(wm_sph *sph) {
    const wm_sph_openings *all = wm_openings_of(sph);
    WM_FOR_OPENINGS(plan, sph) {
        *plan->numbers.factor = plan->state->factor;
        *plan->numbers.gradient = plan->state->gradient;
        *plan->numbers.mean_square = plan->state->mean_square;
        memcpy((char *)(sph->literals.items + all->first_number) +
                   (size_t)(plan - all->plans) * sizeof plan->numbers,
               &plan->numbers, sizeof plan->numbers);
    }
    WM_FOR_SUBDOMAINS (sub, sph)
        WM_TRY(wm_sph_write_reals(sub->literals, sph->literals.items, sph->literals.count));
    return WM_OK;
}

wm_status wm_openings_start(wm_sph *sph) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    wm_exact_sum *sums;
    WM_TRY(tally_all(sph, &scratch, &sums, NULL));
    WM_FOR_OPENINGS(plan, sph) {
        feeding self = first_feeding(sph, plan);
        WM_TRY(feed_lines(&self, NULL));
        take_sums(sums, &self);
        plan->state->born = (double)self.count;
        plan->state->held_at_start = self.sums[WM_SUM_HELD];
        steer(&self);
    }
    return wm_openings_publish(sph);
}

wm_status wm_openings_feed(wm_sph *sph) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    const double time = sph->context.clock->time;
    wm_exact_sum *sums;
    uint32_t *depths;
    WM_TAKE(&scratch, depths, wm_openings_of(sph)->cell_count);
    WM_TRY(tally_all(sph, &scratch, &sums, depths));
    WM_FOR_OPENINGS(plan, sph) {
        feeding self = {.sph = sph,
                        .plan = plan,
                        .time = time,
                        .gravity = wm_opening_gravity(sph, time),
                        .depths = depths};
        take_sums(sums, &self);
        plan->state->added -= self.sums[WM_SUM_REMOVED];
        steer(&self);
        continue_gradient(&self);
        find_top(&self, self.sums[WM_SUM_AREA_AHEAD]);
        WM_TRY(feed_lines(&self, NULL));
        WM_TRY(wm_sph_add_to_all(sph, WM_FLUID, self.count, feed_lines, &self));
        plan->state->born += (double)self.count;
        plan->state->added += (double)self.count;
    }
    return wm_openings_publish(sph);
}
