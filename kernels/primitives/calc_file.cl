// The guards in the code of a calc's file; see engine/formula/file/reader.h. Each notes a fault and goes
// on with a harmless value. The host then stops the run.
#ifndef CALC_INLINE
#define CALC_INLINE static inline __attribute__((always_inline))

// As in wm_calc_check_fault.
enum { CALC_BAD_INDEX, CALC_ZERO_DIVISOR, CALC_TOO_MUCH_WORK, CALC_NO_RESULT, CALC_FAULT_KINDS };

typedef struct {
    real fault; // its line and kind; a real, as it is kept among the sums over neighbours
    int work;   // that is left
} calc_guards;

#define CALC_HAS_LOOPED(guards) ((int)(guards).fault % CALC_FAULT_KINDS == CALC_TOO_MUCH_WORK)

// The first fault counts, but one of a loop outranks the others.
CALC_INLINE void calc_fail(int kind, calc_guards *guard, int line) {
    if (guard->fault == 0 || (kind == CALC_TOO_MUCH_WORK && guard->work >= 0))
        guard->fault = line * CALC_FAULT_KINDS + kind;
}

CALC_INLINE int calc_index(ulong index, int length, calc_guards *guard, int line) {
    if (index < (ulong)length)
        return (int)index;
    calc_fail(CALC_BAD_INDEX, guard, line);
    return 0;
}

CALC_INLINE bool calc_may_go_on(int work, calc_guards *guard, int line) {
    if (guard->work < work) {
        calc_fail(CALC_TOO_MUCH_WORK, guard, line);
        guard->work = -1;
        return false;
    }
    guard->work -= work;
    return true;
}

CALC_INLINE ulong calc_size(long number) {
    return min((ulong)number, -(ulong)number);
}

// A real number beyond the type's range gives its nearest end, and NaN gives 0.
#define CALC_CONVERSION(type, from, lowest, highest, beyond)                                                 \
    CALC_INLINE type calc_##type##_of_##from(from number) {                                                  \
        if (number > (from)(lowest) && number < (beyond))                                                    \
            return (type)number;                                                                             \
        return number > 0 ? (highest) : number < 0 ? (lowest) : 0;                                           \
    }

#ifdef cl_khr_fp64
#define CALC_DOUBLE_CONVERSION(type, lowest, highest, beyond)                                                \
    CALC_CONVERSION(type, double, lowest, highest, beyond)
#else
#define CALC_DOUBLE_CONVERSION(type, lowest, highest, beyond)
#endif

// The lowest number over -1 traps on a CPU, as a division by 0 does.
#define CALC_WHOLE_TYPE(type, lowest, highest, beyond)                                                       \
    CALC_CONVERSION(type, float, lowest, highest, beyond)                                                    \
    CALC_DOUBLE_CONVERSION(type, lowest, highest, beyond)                                                    \
    CALC_INLINE type calc_##type##_quotient(type a, type b, calc_guards *guard, int line) {                  \
        if (b == 0)                                                                                          \
            calc_fail(CALC_ZERO_DIVISOR, guard, line);                                                       \
        return a / (b == 0 || ((lowest) < 0 && a == (lowest) && b == (type)-1) ? 1 : b);                     \
    }                                                                                                        \
    CALC_INLINE type calc_##type##_remainder(type a, type b, calc_guards *guard, int line) {                 \
        return (type)((ulong)a - (ulong)calc_##type##_quotient(a, b, guard, line) * (ulong)b);               \
    }

CALC_WHOLE_TYPE(int, INT_MIN, INT_MAX, 0x1p31f)
CALC_WHOLE_TYPE(uint, 0, UINT_MAX, 0x1p32f)
CALC_WHOLE_TYPE(long, LONG_MIN, LONG_MAX, 0x1p63f)
CALC_WHOLE_TYPE(ulong, 0, ULONG_MAX, 0x1p64f)
#endif
