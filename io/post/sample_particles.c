// Moving least squares with Wendland's C2 weight. The particles stream past the points, and each adds to the
// normal equations of those near it.
#include "io/post/sample.h"

#include <math.h>
#include <string.h>

enum { TERMS = 4, MOST_CELLS = 1 << 20 };

// A fit is trusted only along directions in which the neighbours spread by more than this many radii.
static const double least_spread = 0.03;

typedef struct moments {
    double matrix[TERMS * (TERMS + 1) / 2]; // the lower triangle, by rows
    double nearest_square;
} moments;

typedef struct sampler {
    const wm_snapshot_space *space;
    const wm_batch *tile;
    size_t columns;
    double radius;
    // The points, sorted into cells.
    double min[3], max[3], cell_size;
    size_t cells[3];
    uint32_t *starts, *order;
    moments *moments;
    double *sums; // for each point, column and term
} sampler;

static size_t cell_along(const sampler *self, int axis, double place) {
    const double cell = (place - self->min[axis]) / self->cell_size;
    return cell > 0 ? (size_t)WM_MIN(cell, (double)(self->cells[axis] - 1)) : 0;
}

static size_t cell_of(const sampler *self, size_t point) {
    const double *place = self->tile->rows + point * self->tile->width;
    return cell_along(self, 0, place[0]) +
           self->cells[0] * (cell_along(self, 1, place[1]) + self->cells[1] * cell_along(self, 2, place[2]));
}

static void size_cells(sampler *self) {
    for (int axis = 0; axis < 3; axis++) {
        self->min[axis] = self->max[axis] = self->tile->rows[axis];
        for (size_t point = 0; point < self->tile->count; point++) {
            self->min[axis] = fmin(self->min[axis], self->tile->rows[point * self->tile->width + axis]);
            self->max[axis] = fmax(self->max[axis], self->tile->rows[point * self->tile->width + axis]);
        }
    }
    self->cell_size = self->radius / 2;
    double total;
    do {
        self->cell_size *= 1.5;
        total = 1;
        for (int axis = 0; axis < 3; axis++) {
            self->cells[axis] =
                (size_t)fmin((self->max[axis] - self->min[axis]) / self->cell_size, MOST_CELLS) + 1;
            total *= (double)self->cells[axis];
        }
    } while (total > MOST_CELLS && isfinite(self->cell_size * 2));
    if (total > MOST_CELLS)
        self->cells[0] = self->cells[1] = self->cells[2] = 1;
}

static wm_status sort_points(sampler *self, wm_arena *arena) {
    size_cells(self);
    const size_t cells = self->cells[0] * self->cells[1] * self->cells[2];
    WM_TAKE(arena, self->starts, cells + 1);
    WM_TAKE(arena, self->order, self->tile->count);
    for (size_t point = 0; point < self->tile->count; point++)
        self->starts[cell_of(self, point)]++;
    for (size_t cell = 0; cell < cells; cell++)
        self->starts[cell + 1] += self->starts[cell];
    for (size_t point = self->tile->count; point-- > 0;)
        self->order[--self->starts[cell_of(self, point)]] = (uint32_t)point;
    return WM_OK;
}

static void add_to_point(const sampler *self, size_t point, const double place[3], const double *values) {
    const double *target = self->tile->rows + point * self->tile->width;
    double terms[TERMS] = {1}, square = 0;
    for (int axis = 0; axis < 3; axis++) {
        terms[axis + 1] = (place[axis] - target[axis]) / self->radius;
        square += terms[axis + 1] * terms[axis + 1];
    }
    if (!(square < 1))
        return;
    const double distance = sqrt(square), rest = (1 - distance) * (1 - distance);
    const double weight = rest * rest * (1 + 4 * distance);
    moments *own = &self->moments[point];
    own->nearest_square = own->matrix[0] > 0 ? WM_MIN(own->nearest_square, square) : square;
    for (int row = 0, entry = 0; row < TERMS; row++)
        for (int column = 0; column <= row; column++)
            own->matrix[entry++] += weight * terms[row] * terms[column];
    double *sums = self->sums + point * self->columns * TERMS;
    for (size_t column = 0; column < self->columns; column++)
        for (int term = 0; term < TERMS; term++)
            *sums++ += weight * terms[term] * values[column];
}

static void add_to_neighbours(const sampler *self, const double place[3], const double *values) {
    size_t first[3], last[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = cell_along(self, axis, place[axis] - self->radius);
        last[axis] = cell_along(self, axis, place[axis] + self->radius);
    }
    for (size_t z = first[2]; z <= last[2]; z++) {
        for (size_t y = first[1]; y <= last[1]; y++) {
            const uint32_t *starts = self->starts + self->cells[0] * (y + self->cells[1] * z);
            for (uint32_t slot = starts[first[0]]; slot < starts[last[0] + 1]; slot++)
                add_to_point(self, self->order[slot], place, values);
        }
    }
}

// Takes the particle and its periodic images along this axis and the later ones.
static void add_images(const sampler *self, int axis, double place[3], const double *row) {
    const int reach = self->space->periodic[axis];
    for (int image = -reach; image <= reach; image++) {
        place[axis] = row[axis] + image * (self->space->max[axis] - self->space->min[axis]);
        if (!(place[axis] > self->min[axis] - self->radius && place[axis] < self->max[axis] + self->radius))
            continue;
        if (axis < 2)
            add_images(self, axis + 1, place, row);
        else
            add_to_neighbours(self, place, row + 3);
    }
}

static wm_status add_batch(void *context, const wm_batch *batch) {
    for (size_t row = 0; row < batch->count; row++)
        add_images(context, 0, (double[3]){0}, batch->rows + row * batch->width);
    return WM_OK;
}

// The factors by which the sums make up the fit's value at the point. Centring the terms on the neighbours'
// mean and making them orthogonal one by one shows which directions a sheet or a lone drop does not span.
static void find_factors(const moments *own, int terms, double factors[TERMS]) {
    double matrix[TERMS][TERMS], basis[TERMS][TERMS] = {{0}}, norms[TERMS] = {0};
    for (int row = 0, entry = 0; row < TERMS; row++)
        for (int column = 0; column <= row; column++, entry++)
            matrix[row][column] = matrix[column][row] = own->matrix[entry];
    memset(factors, 0, TERMS * sizeof *factors);
    for (int term = 0; term < terms; term++) {
        double norm = matrix[term][term];
        basis[term][term] = 1;
        for (int earlier = 0; earlier < term; earlier++) {
            double overlap = 0;
            for (int index = 0; index < TERMS; index++)
                overlap += basis[earlier][index] * matrix[index][term];
            const double part = norms[earlier] > 0 ? overlap / norms[earlier] : 0;
            norm -= part * overlap;
            for (int index = 0; index < TERMS; index++)
                basis[term][index] -= part * basis[earlier][index];
        }
        norms[term] = norm > least_spread * least_spread * matrix[0][0] ? norm : 0;
        for (int index = 0; norms[term] > 0 && index < TERMS; index++)
            factors[index] += basis[term][0] * basis[term][index] / norm;
    }
}

static void finish_point(const sampler *self, size_t point, int degree) {
    const moments *own = &self->moments[point];
    const int dimensions = self->space->dimensions;
    const double spacing = self->space->spacing / self->radius;
    const double coverage = own->matrix[0] * pow(spacing, dimensions) * (dimensions == 2 ? 7 : 10.5) / WM_PI;
    // Snapshots hold no walls, so the coverage alone would call a tank's corners dry.
    const double corner_reach = (dimensions == 2 ? 0.9 : 1.15) * spacing;
    const bool is_wet =
        coverage >= 0.5 || (coverage > 0 && own->nearest_square <= corner_reach * corner_reach);
    double factors[TERMS], *values = self->tile->rows + point * self->tile->width + 3;
    find_factors(own, degree == 0 ? 1 : dimensions + 1, factors);
    const double *sums = self->sums + point * self->columns * TERMS;
    for (size_t column = 0; column < self->columns; column++) {
        values[column] = is_wet ? 0 : NAN;
        for (int term = 0; term < TERMS; term++)
            values[column] += factors[term] * *sums++;
    }
    values[self->columns] = coverage;
}

wm_status wm_sample_particles(const wm_selection *selection, int degree, wm_batch *tile) {
    const wm_snapshot_space *space = &selection->snapshot.space;
    // A narrower weight would not reach a second layer of particles from a wall.
    sampler self = {.space = space,
                    .tile = tile,
                    .columns = selection->column_count,
                    .radius = fmax(2 * space->smoothing_length, 2.6 * space->spacing)};
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    WM_TRY(sort_points(&self, &scratch));
    WM_TAKE(&scratch, self.moments, tile->count);
    WM_TAKE(&scratch, self.sums, tile->count * self.columns * TERMS);
    WM_TRY(wm_batches_visit(selection, 1, add_batch, &self));
    for (size_t point = 0; point < tile->count; point++)
        finish_point(&self, point, degree);
    return WM_OK;
}
