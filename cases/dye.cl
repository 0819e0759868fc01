// Diffusion (Brookshaw 1985) and decay, for dye.yaml.

with_fluid {
    sum.laplacian += 2 * b.volume * F * (b.dye - a.dye);
}

// Only walls that have a value for `dye` take part. Their surface lies halfway to their particles.
with_walls {
    sum.laplacian += 4 * b.volume * F * (b.dye - a.dye);
}

rates {
    rate.dye += diffusivity * sum.laplacian - a.dye / lifetime;
}
