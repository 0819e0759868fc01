// What a controller may read and set of a body between two steps.
#include "engine/geometry/space/vector.h"
#include "engine/sph/physics/bodies/state.h"

#include <math.h>
#include <string.h>

static const char folder[] = "sph/bodies/";

enum { POSITION, ROTATION, VELOCITY, ANGULAR_VELOCITY, FORCE, TORQUE, CONTROL_COUNT };

// Those that turn come second in each pair, and in 2-D have only their part about z.
static const struct {
    const char *name, *units[2];
} controls[CONTROL_COUNT] = {{"position", {"m", "m"}},     {"rotation", {"rad", "rad"}},
                             {"velocity", {"m/s", "m/s"}}, {"angular_velocity", {"rad/s", "rad/s"}},
                             {"force", {"N/m", "N"}},      {"torque", {"N", "N*m"}}};

static wm_status find_control(const wm_sph_bodies *all, const char *name, size_t *body, int *control) {
    const char *own = name + strlen(folder), *slash = strchr(own, '/');
    const size_t length = slash ? (size_t)(slash - own) : strlen(own);
    for (*body = 0; *body < all->count; ++*body) {
        const char *known = all->bodies[*body].description->name;
        if (strlen(known) == length && strncmp(known, own, length) == 0)
            break;
    }
    if (*body == all->count)
        return wm_refuse("there is no property '%s', since there is no body '%.*s'", name, (int)length, own);
    for (*control = 0; slash && *control < CONTROL_COUNT; ++*control)
        if (strcmp(slash + 1, controls[*control].name) == 0)
            return WM_OK;
    return wm_refuse("there is no property '%s'; a body has position, rotation, velocity, angular_velocity, "
                     "force and torque",
                     name);
}

// Where the host keeps those that can be set.
static double *vector_of(const wm_sph_bodies *all, size_t body, int control) {
    wm_body_pose *pose = &all->poses[body];
    return control >= FORCE      ? all->constants[body].applied + 3 * (control - FORCE)
           : control == VELOCITY ? pose->velocity
                                 : pose->spin;
}

static wm_status set_vector(wm_sph *sph, size_t index, int control, const char *name,
                            const double vector[3]) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    const wm_body *body = &all->bodies[index];
    if (control < VELOCITY)
        return wm_refuse("'%s' can only be read; set the body's velocity", name);
    if (!body->description->motion.free)
        return wm_refuse("'%s' can be set only for a `free` body; lock its freedoms to steer it", name);
    if (!isfinite((float)wm_vector_length(vector)))
        return wm_refuse("'%s' is out of range", name);
    if (control < FORCE && all->poses[index].is_released == 0)
        return wm_refuse("'%s' cannot be set before the body's release", name);
    if (control == VELOCITY && body->description->motion.free->has_pivot)
        return wm_refuse("'%s' cannot be set, since the body turns about a pivot", name);
    memcpy(vector_of(all, index, control), vector, 3 * sizeof *vector);
    if (control >= FORCE)
        return wm_bodies_write_constants(sph);
    const double speed = wm_body_highest_speed(body, &all->poses[index]),
                 most = wm_sph_constant(sph, "highest_speed") * all->shared.most_mach_number;
    if (speed > most)
        return wm_refuse("'%s' would move the body at %.3g m/s, where the sound speed allows %.3g m/s; raise "
                         "'sph.sound_speed'",
                         name, speed, most);
    return wm_bodies_write_state(sph);
}

wm_status wm_bodies_control(wm_sph *sph, wm_control *request) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    size_t body = 0;
    int control = 0;
    if (strncmp(request->name, folder, strlen(folder)) != 0)
        return WM_OK;
    WM_TRY(find_control(all, request->name, &body, &control));
    const bool is_plane = sph->lattice.dimensions == 2;
    const size_t first = is_plane && control % 2 ? 2 : 0, count = !is_plane ? 3 : first ? 1 : 2;
    double vector[3] = {0};
    WM_TRY(control < FORCE ? wm_bodies_read_state(sph) : WM_OK);
    request->unit = controls[control].units[!is_plane];
    if (request->is_written) {
        if (request->count != count)
            return wm_refuse("'%s' needs %zu value%s, not %zu", request->name, count, count > 1 ? "s" : "",
                             request->count);
        memcpy(vector + first, request->values, count * sizeof *vector);
        return set_vector(sph, body, control, request->name, vector);
    }
    if (control == POSITION)
        wm_body_position(&all->bodies[body], &all->poses[body], vector);
    else if (control == ROTATION)
        wm_turn_difference(all->poses[body].turn, (const double[]){0, 0, 0, 1}, vector);
    else
        memcpy(vector, vector_of(all, body, control), sizeof vector);
    request->count = count;
    memcpy(request->values, vector + first, count * sizeof *vector);
    return WM_OK;
}
