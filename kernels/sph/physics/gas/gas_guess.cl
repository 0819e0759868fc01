// The iteration starts from the integrated smoothing length. Keeping that apart makes it repeatable on a
// resume.
APPLY(gas_guess) {
    a->halo.smoothing_guess = clamp(a->halo.smoothing_length, k->narrowest_smoothing, k->widest_smoothing);
}
