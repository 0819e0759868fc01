// The work on the sets' particles, apart from the passes.
#pragma once

#include "engine/sph/particles/state.h"

// ---- subdomain.c. The buffers of one subdomain.

// Creates its buffers, empty.
wm_status wm_sph_subdomain_open(wm_sph *sph, wm_sph_subdomain *sub);
void wm_sph_subdomain_close(wm_sph_subdomain *sub);
// A buffer of `count` zeros that the subdomain owns.
wm_status wm_sph_new_buffer(wm_sph_subdomain *sub, const char *name, wm_type type, size_t count,
                            wm_buffer **buffer);
wm_status wm_sph_new_staging(wm_sph_subdomain *sub, size_t bytes, wm_staging **staging);
// Copies doubles to the start of a buffer of reals, and waits for that.
wm_status wm_sph_write_reals(wm_buffer *buffer, const void *values, size_t count);
// Makes the first `count` tallies 0.
wm_status wm_sph_clear_tallies(const wm_sph_subdomain *sub, size_t count);
// Makes room for `count` rows, keeping those that there are.
wm_status wm_sph_reserve_rows(wm_sph_particles *own, size_t count);
// Adds `count` rows from the host to the end.
wm_status wm_sph_append_rows(wm_sph_particles *own, char *const rows[WM_ROW_KINDS], size_t count);
// Makes the spare buffer the set's halo fields.
void wm_sph_swap_halo_fields(wm_sph_particles *own);

// ---- populate.c. Puts the initial particles on the devices. Each subdomain makes its own share.

wm_status wm_sph_populate(wm_sph *sph, unsigned sets);
// Adds a particle with the site's id, `offset` from the domain's low corner, and lets the features fill it.
wm_status wm_sph_add_particle(wm_sph_batch *batch, int set, const wm_sph_site *site, const double offset[3]);
// Before a rebuild: gives every subdomain the `count` particles that `place` adds, the same on all ranks. The
// rebuild leaves each with its owner alone.
wm_status wm_sph_add_to_all(wm_sph *sph, int set, size_t count,
                            wm_status (*place)(void *context, wm_sph_batch *batch), void *context);
// Sets a property of the particle that is being added, by index. Nothing happens for -1.
void wm_sph_fill_at(wm_sph_batch *batch, int property, const double *values);
// The same for a scalar, by name, if the set has it.
void wm_sph_fill(wm_sph_batch *batch, const char *name, double value);

// ---- neighbours.c. Sorting, clusters and neighbour lists on one subdomain.

// Orders the set by (cell, id), without its dropped rows and those outside the window.
wm_status wm_sph_sort(wm_sph_particles *own);
// With all sets sorted: cuts the owned rows that are integrated, or near any that are, into clusters, and
// makes room for their lists.
wm_status wm_sph_cut_clusters(const wm_sph *sph, wm_sph_subdomain *sub);
// Says that particles have moved, which ends the lists that have no skin.
void wm_sph_outdate_lists(const wm_sph *sph);
// Before a pass over neighbours: queues the making of the lists, if they are out of date.
wm_status wm_sph_list_neighbours(const wm_sph *sph, wm_sph_subdomain *sub);
// Queues the check that the lists still cover every kernel of a set with variable h, those of the halo too.
wm_status wm_sph_drop_outgrown_lists(const wm_sph_particles *own);

// ---- send_lists.c. Moves rows between partitions: migration at a rebuild, and the halo at every stage. All
// are collective.

// A subdomain's peers are the partitions within `margin` cells of its box, or all of them if `margin` is
// negative.
wm_status wm_sph_choose_peers(wm_sph *sph, int margin);
// Sends a copy of each row to every peer that should own it or hold it in its halo. Arrivals are appended.
wm_status wm_sph_migrate(wm_sph *sph, int set);
// After sorting. Both ends list the same particles in the same order, so no index needs to travel.
wm_status wm_sph_plan_halo(wm_sph *sph, int set);
// Starts to send the set's written fields to the peers' halos, unless they are under way already.
wm_status wm_sph_send_halo(wm_sph *sph, int set);
// Brings the halo that is under way, if any, into the current fields. Work queued before overlaps the
// transfer.
wm_status wm_sph_await_halo(wm_sph *sph);

// ---- rebuild.c. Rebuilds: the only moments at which particles are removed, change subdomain or change
// order. Collective.

// From rows that lie on any subdomain, once each, with their positions at the last rebuild set.
wm_status wm_sph_distribute(wm_sph *sph);
// Sorts what moves by where it now is, and cuts the domain anew if the load has become uneven.
wm_status wm_sph_rebuild(wm_sph *sph);
// The widest smoothing length that the cells should now be sized for, where it varies.
double wm_sph_wanted_width(const wm_sph *sph);

// ---- storage.c. Checkpoints of the SPH model. Collective.

wm_status wm_sph_save(void *model, wm_writer *writer);
// Restores the control and the constants, and gives each subdomain an equal run of the stored particles.
wm_status wm_sph_load(wm_sph *sph, wm_reader *reader);
// Not collective. Replaces the property at `path` in the rows where they lie, those of the halos too.
wm_status wm_sph_load_property(wm_sph *sph, wm_reader *reader, const char *path);
