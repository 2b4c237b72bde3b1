// W4: heyoka's C++ library with a native callback, at default tolerance and at 1e-10.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <heyoka/kw.hpp>
#include <heyoka/taylor.hpp>

using namespace heyoka;
constexpr double G = 9.81, START[] = {0.1, 0.2, 1.5, 0.3};
constexpr int BOUNCES = 10000;

static double energy(const double *s) { return (s[2] * s[2] + s[3] * s[3]) / 2 + G * s[1]; }

int main() {
    auto [x, y, vx, vy] = make_vars("x", "y", "vx", "vy");
    int count;
    auto bounce = [&count](taylor_adaptive<double> &ta, int) {
        double *s = ta.get_state_data(), k = 2 * (s[0] * s[2] + s[1] * s[3]) / (s[0] * s[0] + s[1] * s[1]);
        s[2] -= k * s[0], s[3] -= k * s[1];
        return ++count < BOUNCES;
    };
    t_event<double> wall(x * x + y * y - 1., kw::callback = bounce, kw::direction = event_direction::positive);
    for (double tol : {0x1p-52, 1e-10}) {
        taylor_adaptive<double> ta({prime(x) = vx, prime(y) = vy, prime(vx) = 0_dbl, prime(vy) = expression(-G)},
                                   {0., 0., 0., 0.}, kw::tol = tol, kw::t_events = {wall});
        double best = INFINITY;
        for (int repeat = 0; repeat < 50; repeat++) {
            count = 0;
            std::copy_n(START, 4, ta.get_state_data());
            ta.set_time(0);
            ta.reset_cooldowns();
            auto start = std::clock();
            ta.propagate_until(1e5, kw::max_delta_t = 1.);
            best = std::min(best, double(std::clock() - start) / CLOCKS_PER_SEC);
        }
        std::printf(R"({"workload": "W4", "by": "heyoka, callback in C++", "seconds": %g, "error": %g, "tolerance": %g})" "\n",
                    best / count, std::abs(energy(ta.get_state_data()) / energy(START) - 1), tol);
    }
}
