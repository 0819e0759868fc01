// Diffusion – as in the Küvette
// Diffusion (Brookshaw 1985).

with_fluid {
    sum.laplacian += 2 * b.volume * F * (b.dye - a.dye);
}

rates {
    rate.dye += diffusivity * sum.laplacian;
}
