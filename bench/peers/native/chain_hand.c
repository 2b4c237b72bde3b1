/* Hand-written floors for W1. Compile with -DN=<links>; p holds the masses, then the lengths. */
#include "ldlt.h"
#include "trig.h"
#define G 9.81

/* Closed-form mass matrix in the unknowns l_i a_i, then LDLt. */
void dense(const double *q, const double *v, const double *p, double *a) {
    const double *m = p, *l = p + N;
    double s[N], c[N], below[N], w[N], f[N], u[N], M[N][N], sum = 0;
    trig(q, s, c);
    UNROLL for (int i = N - 1; i >= 0; i--) {
        M[i][i] = below[i] = sum += m[i];
        w[i] = l[i] * v[i] * v[i];
        f[i] = -G * below[i] * s[i];
    }
    UNROLL for (int i = 0; i < N; i++) {
        double bs = below[i] * s[i], bc = below[i] * c[i];
        UNROLL for (int j = 0; j < i; j++) {
            double k = bs * c[j] - bc * s[j];
            M[i][j] = bc * c[j] + bs * s[j];
            f[i] -= k * w[j];
            f[j] += k * w[i];
        }
    }
    ldlt_solve(M, f, u);
    UNROLL for (int i = 0; i < N; i++) a[i] = u[i] / l[i];
}

/* O(N): the rod tensions solve a tridiagonal system, and the accelerations follow from them. */
void tension(const double *q, const double *v, const double *p, double *a) {
    const double *m = p, *l = p + N;
    double s[N], c[N], im[N], off[N], side[N], inv[N], t[N];
    trig(q, s, c);
    UNROLL for (int i = 0; i < N; i++) im[i] = 1 / m[i];
    inv[0] = m[0];
    t[0] = l[0] * v[0] * v[0] + G * c[0];
    UNROLL for (int i = 1; i < N; i++) {
        off[i] = (c[i] * c[i - 1] + s[i] * s[i - 1]) * im[i - 1];
        side[i] = (s[i] * c[i - 1] - c[i] * s[i - 1]) * im[i - 1];
        inv[i] = 1 / (im[i] + im[i - 1] - off[i] * off[i] * inv[i - 1]);
        t[i] = l[i] * v[i] * v[i] + off[i] * inv[i - 1] * t[i - 1];
    }
    t[N - 1] *= inv[N - 1];
    UNROLL for (int i = N - 2; i >= 0; i--) t[i] = (t[i] + off[i + 1] * t[i + 1]) * inv[i];
    UNROLL for (int i = 0; i < N; i++) {
        double u = i ? -side[i] * t[i - 1] : -G * s[0];
        if (i + 1 < N) u += side[i + 1] * t[i + 1];
        a[i] = u / l[i];
    }
}
