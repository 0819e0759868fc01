// A work item updates LANES neighbouring cells along x at once. Rows begin at multiples of LANES.

#define JOINED(a, b) a##b
#define JOIN(a, b) JOINED(a, b)
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

typedef JOIN(real, LANES) lanes;

// AFTER gives the values one cell further along x than `own`, and BEFORE those one cell back.
#if LANES == 4
#define AFTER(own, next) ((lanes)((own).s123, (next).s0))
#define BEFORE(own, previous) ((lanes)((previous).s3, (own).s012))
#elif LANES == 8
#define AFTER(own, next) ((lanes)((own).s1234, (own).s567, (next).s0))
#define BEFORE(own, previous) ((lanes)((previous).s7, (own).s0123, (own).s456))
#elif LANES == 16
#define AFTER(own, next) ((lanes)((own).s12345678, (own).s9abc, (own).sdef, (next).s0))
#define BEFORE(own, previous) ((lanes)((previous).sf, (own).s01234567, (own).s89ab, (own).scde))
#endif

// NVIDIA's compiler ignores OpenCL's `prefetch`, and has no word for a store that need not stay in cache.
#if defined(__NV_CL_C_VERSION) && LANES == 4 && !REAL_IS_DOUBLE
#define FETCH(address) asm volatile("prefetch.global.L2 [%0];" ::"l"(address))
INLINE void stream_out(global lanes *address, lanes value) {
    asm volatile("st.global.cs.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(address), "f"(value.x), "f"(value.y),
                 "f"(value.z), "f"(value.w));
}
#else
#define FETCH(address) ((void)(address))
INLINE void stream_out(global lanes *address, lanes value) {
    *address = value;
}
#endif

// A kernel that reaches single values takes the six fields, of which a 2-D run may leave three null.
#define FIELD_PARAMETERS                                                                                     \
    global real *Ex, global real *Ey, global real *Ez, global real *Hx, global real *Hy, global real *Hz
#define FIELD_ARGUMENTS Ex, Ey, Ez, Hx, Hy, Hz
#define FIELD_OF(component)                                                                                  \
    ((component) < 3 ? ((component) == 0   ? Ex                                                              \
                        : (component) == 1 ? Ey                                                              \
                                           : Ez)                                                             \
                     : ((component) == 3   ? Hx                                                              \
                        : (component) == 4 ? Hy                                                              \
                                           : Hz))
// An address is a cell's offset times 32 plus its component.
#define VALUE_AT(address) (FIELD_OF((uint)(address)&7)[(address) >> 5])

INLINE global real *value_in(FIELD_PARAMETERS, ulong address) {
    return &VALUE_AT(address);
}
