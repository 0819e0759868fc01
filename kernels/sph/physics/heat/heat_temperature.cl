// The rise over the reference temperature is settled_rise + temperature_change. Only the second is
// integrated. After each step the first takes over as much of it as it can hold, without error (Knuth's
// two-sum), so that a step's gain counts however small it is.
APPLY(heat_temperature) {
    const real settled = a->locals.settled_rise, change = a->halo.temperature_change;
    const real rise = settled + change, taken = rise - settled;
    if (k->finished_step > 0) {
        a->locals.settled_rise = rise;
        a->halo.temperature_change = (settled - (rise - taken)) + (change - taken);
    }
    a->halo.temperature_rise = rise;
    a->halo.temperature = around->REFERENCE_TEMPERATURE + rise;
    EXPRESSION_NAMES_AT(a->halo.position, around, k->reached_time);
    SET_HEATING
}
