// p = (rho0 c^2 / 7) ((rho / rho0)^7 - 1) (Monaghan 1994), expanded in the compression so that a small one
// keeps its digits.
APPLY(tait_pressure) {
    const real e = (a->record.density - k->rest_density) * k->inverse_rest_density;
    const real series = fma(fma(fma(fma(fma(fma(e, REAL(1.0) / 7, 1), e, 3), e, 5), e, 5), e, 3), e, 1);
    a->record.pressure = k->bulk_modulus * e * series;
}
