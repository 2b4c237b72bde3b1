/* Sines and cosines of N angles, four at a time and without branches. */
#define _GNU_SOURCE
#include <math.h>

typedef double f64x4 __attribute__((vector_size(32)));
typedef unsigned long u64x4 __attribute__((vector_size(32)));

/* Reduction by pi/2 in two parts, then Taylor series. Meant for moderate angles: no path for huge ones. */
static inline void trig(const double *q, double *s, double *c) {
    UNROLL for (int i = 0; i < N; i += 4) {
        f64x4 x = {q[i], i + 1 < N ? q[i + 1] : 0, i + 2 < N ? q[i + 2] : 0, i + 3 < N ? q[i + 3] : 0};
        f64x4 shifted = x * M_2_PI + 0x1.8p52, k = shifted - 0x1.8p52;
        f64x4 r = x - k * 1.57079632673412561417 - k * 6.07710050650619224932e-11;
        f64x4 z = r * r, z2 = z * z, z4 = z2 * z2;
        f64x4 ps = (-1 / 6. + z * (1 / 120.)) + z2 * (-1 / 5040. + z * (1 / 362880.))
                 + z4 * ((-1 / 39916800. + z * (1 / 6227020800.)) + z2 * (-1 / 1307674368000.));
        f64x4 pc = (-1 / 2. + z * (1 / 24.)) + z2 * (-1 / 720. + z * (1 / 40320.))
                 + z4 * ((-1 / 3628800. + z * (1 / 479001600.)) + z2 * (-1 / 87178291200. + z * (1 / 20922789888000.)));
        u64x4 quadrant = (u64x4)shifted, a = (u64x4)(r + r * z * ps), b = (u64x4)(1 + z * pc);
        u64x4 swap = (a ^ b) & -(quadrant & 1);
        f64x4 sine = (f64x4)(a ^ swap ^ (quadrant & 2) << 62), cosine = (f64x4)(b ^ swap ^ ((quadrant + 1) & 2) << 62);
        UNROLL for (int j = 0; j < 4; j++) if (i + j < N) s[i + j] = sine[j], c[i + j] = cosine[j];
    }
}
