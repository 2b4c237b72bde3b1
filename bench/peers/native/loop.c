/* Seconds of CPU for one of many independent calls of accel: the least of 200 batches of at least 2 ms. */
#include <time.h>

typedef void accel_fn(const double *q, const double *v, const double *p, double *a);

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return t.tv_sec + 1e-9 * t.tv_nsec;
}

double time_calls(accel_fn *accel, const double *q, const double *v, const double *p, double *a, int states, int n) {
    double best = 1e300;
    for (int batch = 0, sweeps = 1; batch < 200;) {
        double start = now();
        for (int r = 0; r < sweeps; r++)
            for (int k = 0; k < states; k++) accel(q + k * n, v + k * n, p, a + k * n);
        double spent = now() - start, each = spent / sweeps / states;
        if (spent < 2e-3) { sweeps *= 2; continue; }
        if (each < best) best = each;
        batch++;
    }
    return best;
}
