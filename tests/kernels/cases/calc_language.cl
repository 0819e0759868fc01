// Each part of the language, against values worked out by hand. `one` is a parameter, so that the compiler
// cannot fold what depends on it. `wrong` becomes the number of the first check that fails.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define EXPECT(condition)                                                                                    \
    do {                                                                                                     \
        set.checks += 1;                                                                                     \
        if (!(condition) && set.wrong == 0)                                                                  \
            set.wrong = set.checks;                                                                          \
    } while (0)
#define SQUARE(v) ((v) * (v))
#define TWICE(f, v) f(f(v))
#define JOIN(first, second) first##second
#define SIZE 4
#ifndef M_PI
#define M_PI 3
#endif
#if SIZE > 4 || defined(MISSING)
#error it's skipped
#elif defined SIZE && SIZE % 3 == 1
#define CHOSEN 2
#else
#define CHOSEN 3
#endif

enum { LOW, MIDDLE = 5, HIGH };
__constant real table[] = {1, 2.5, -4, 1.0 / 8};
constant int grid[2][3] = {1, 2, 3, 4, 5, 6};
__constant real half_g = 4.5, g = 2 * half_g;

typedef struct {
    vector place;
    real weights[2];
} site;

struct range {
    real low, high;
};

real later(real);

static inline real power(real base, int exponent) {
    real result = 1;
    for (int i = 0; i < exponent; i++)
        result *= base;
    return result;
}

real root(real square) {
    real guess = square, change = 1;
    while (fabs(change) > 1e-5) {
        change = (guess * guess - square) / (2 * guess);
        guess -= change;
    }
    return later(guess) / 3;
}

real later(real value) {
    return 3 * value;
}

void fill(real values[], int count, real step) {
    while (count-- > 0)
        values[count] = count * step;
}

real total(const real values[SIZE]) {
    real sum = 0;
#pragma unroll
    for (int i = SIZE - 1; i >= 0; --i)
        sum += values[i];
    return sum;
}

real look_up(__constant real values[], int index) {
    return values[index];
}

struct range widen(struct range given, real by) {
    given.low -= by;
    return (struct range){given.low, given.high + by};
}

int classify(int number) {
    switch (number) {
    case LOW:
        return 10;
    case MIDDLE:
    case HIGH: {
        const int twice = 2 * number;
        number = twice;
        break;
    }
    default:
        number = -1;
    }
    return number;
}

// A function of the file hides the built-in one.
real sign(real value) {
    if (value < 0)
        return -2;
    else
        return 2;
}

uint scramble(uint bits) {
    bits ^= bits >> 16;
    bits *= 0x10001u;
    return rotate(bits, 4u);
}

after_step {
    const int n = (int)one, sizes = sizeof table / sizeof(table[0]);
    set.checks = 0;
    EXPECT(TWICE(SQUARE, one + 1) == 16 && JOIN(SI, ZE) == 4 && CHOSEN == 2 && fabs(M_PI_F - pi) < 1e-6);
    EXPECT(1 + 2 * 3 - 4 / 3 == 6 && n + 2 * 3 * n - 4 * n / 3 == 6 && 8 - n - 2 == 5 && - -n == 1);
    EXPECT(-7 / 2 == -3 && -7 % 2 == -1 && -7 / (2 * n) == -3 && -7 % (2 * n) == -1 && 7 / (2 * one) == 3.5);
    EXPECT((n << 4 | 3) == 19 && (-16 * n >> 2) == -4 && (6 * n & 3 ^ 1) == 3 && ~n == -2 && 010 == 8);
    EXPECT(-1 > 0u && -n > 0u && -1L < 0u && (uchar)(257 * n) == 1 && 0xffffffff / 2 == 2147483647);
    EXPECT((n > 1 ? 5 : n > 0 ? 6 : 7) == 6 && !(n && 0) && (n, 4) == 4 && true);
    EXPECT(sizes == 4 && table[n] == 2.5 && look_up(table, 3 * n) == 0.125 && grid[n][2 * n] == 6 && g == 9);
    EXPECT(power(2, 10 * n) == 1024 && fabs(root(49 * one) - 7) < 1e-4 && sign(-one) == -2);
    EXPECT(classify(n - 1) == 10 && classify(6 * n) == 12 && classify(n) == -1);
    EXPECT(scramble(3 * n) == 0x300030 && as_uint((float)one) == 0x3f800000 && abs(-3 * n) == 3);
    EXPECT(convert_int_rtn(-1.5 * one) == -2 && (int)(-1.5 * one) == -1 && clamp(5 * n, 0, 3) == 3);
    EXPECT(pown(2 * one, 3) == 8 && fmax(one, 0) == 1 && isnan(NAN * one) && 0x1.8p1 * one == 3.f);

    real values[SIZE];
    fill(values, SIZE, one / 2);
    EXPECT(total(values) == 3);

    int count = 7, rounds[2] = {0};
    count /= 2;
    count *= 1.5;
    rounds[n] += count++;
    EXPECT(rounds[1] == 4 && count == 5 && --count == 4 && rounds[0] == 0);
    for (;;) {
        if (++count % 2)
            continue;
        if (count > 8)
            break;
    }
    do
        count += 10;
    while (count < 25);
    for (real share = 0; share < one; share += 0.25)
        count++;
    EXPECT(count == 34);

    const vector u = (vector)(3 * one, 4, 0), across = cross(u, (vector)(0, 0, 1));
    vector v = one;
    v += 2 * u;
    v.xy = v.yx;
    v[2] = 5;
    EXPECT(dot(u, u) == 25 && across.x == 4 && v.x == 9 && v.s1 == 7 && v[2 * n] == 5);
    EXPECT(all(v > u) && !any(u < 0) && (u > 3 ? u : v).x == 9 && select(u, v, u > 3).y == 7);

    site sites[2] = {{u, {1, 2}}, {v}};
    sites[0].weights[n] *= 3;
    const struct range range = {1, 2}, named[] = {{.high = 3}, [2] = {.low = 4, .high = 5}};
    EXPECT(named[0].low == 0 && named[0].high == 3 && named[1].high == 0 && named[2].low == 4);
    EXPECT(sites[n - 1].weights[1] == 6 && sites[n].weights[0] == 0 && widen(range, one).high == 3);

    // The kernel's own names, and the model's, are free for variables.
    real constants = 2, calc_results = 3, calc_guard = 4, t = 5;
    EXPECT(constants * calc_results * calc_guard * t * one == 120);

    // What C leaves undefined has a value.
    real unset, more[3];
    site blank;
    EXPECT(unset == 0 && more[n] == 0 && blank.place.y == 0 && blank.weights[n] == 0);
    EXPECT(INT_MAX + n == INT_MIN && !(INT_MAX - 1 + n + n > 0) && INT_MIN / -n == INT_MIN &&
           INT_MIN % -n == 0);
    EXPECT((int)(1e30 * one) == INT_MAX && (int)(-1e30 * one) == INT_MIN && (int)(NAN * one) == 0);
    EXPECT((uint)(-one) == 0 && n << 33 * n == 2 && LONG_MIN / -n == LONG_MIN);
}
