// The collision of one cell, or of LANES cells: each population relaxes toward its equilibrium,
//
//     weight · ρ · (1 + 3 e·u + 4.5 (e·u)² − 1.5 |u|²).

#include "lattice.cl"

// Parboil's values: the rate of relaxation, which sets the viscosity, and the velocity of the driven
// cells, in cells a step.
#define RELAXATION 1.95f
#define LID_UX 0.005f
#define LID_UY 0.002f

// Relaxes population e and its opposite, which differ only in the sign of `along`, e·u.
void relax_pair(REAL *f, int e, REAL along, REAL rho, REAL isotropic)
{
    const REAL scale = RELAXATION * weight(e) * rho;
    const REAL even = isotropic + 4.5f * along * along, odd = 3.0f * along;
    f[e] = (1.0f - RELAXATION) * f[e] + scale * (even + odd);
    f[e + 1] = (1.0f - RELAXATION) * f[e + 1] + scale * (even - odd);
}

__attribute__((always_inline))
void collide(REAL *f, MASK driven)
{
    DECLARE_MOMENTS(REAL, f);
    ux = driven ? (REAL)LID_UX : ux;
    uy = driven ? (REAL)LID_UY : uy;
    uz = driven ? (REAL)0.0f : uz;

    const REAL isotropic = 1.0f - 1.5f * (ux * ux + uy * uy + uz * uz);
    f[0] = (1.0f - RELAXATION) * f[0] + RELAXATION * weight(0) * rho * isotropic;
    relax_pair(f, 1, ux, rho, isotropic);
    relax_pair(f, 3, uy, rho, isotropic);
    relax_pair(f, 5, uz, rho, isotropic);
    relax_pair(f, 7, ux + uy, rho, isotropic);
    relax_pair(f, 9, ux - uy, rho, isotropic);
    relax_pair(f, 11, ux + uz, rho, isotropic);
    relax_pair(f, 13, ux - uz, rho, isotropic);
    relax_pair(f, 15, uy + uz, rho, isotropic);
    relax_pair(f, 17, uy - uz, rho, isotropic);
}
