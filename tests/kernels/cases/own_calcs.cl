// Terms that have no value beyond the support, or for a particle with itself.
#define count 2
real squared(real value) {
    return value * value;
}

with_fluid {
    vector_sum.pull += b.volume * W * sqrt(squared(count * h) - r * r) * separation / r;
    sum.strongest = fmax(sum.strongest, b.dye);
}

with_walls {
    if (r > 1.5 * spacing)
        return;
    sum.contact += b.dye * pow(r / h, 0.3);
}

rates {
    rate.velocity += (a.slope * squared(h) - vector_sum.pull) / squared(lifetime);
    rate.temperature += stirring * (sum.strongest + sum.contact) * sin(2 * pi * t / lifetime);
}
