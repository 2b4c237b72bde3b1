// Pinocchio's aba, as compiled in its wheel, behind the accel signature.
#include <pinocchio/algorithm/aba.hpp>

using namespace pinocchio;
using In = Eigen::Ref<const Eigen::VectorXd>;

static Model model;
static Data data;
static Eigen::VectorXd torque;

// A row of `links`: axis index, offset (3), mass, centre of mass (3), inertia (9).
extern "C" void use_model(const double *links, int n) {
    model = Model();
    for (int i = 0; i < n; i++, links += 17) {
        JointModel joints[] = {JointModelRX(), JointModelRY(), JointModelRZ()};
        SE3 placement(Eigen::Matrix3d::Identity(), Eigen::Vector3d(links + 1));
        auto id = model.addJoint(i, joints[int(links[0])], placement, std::to_string(i));
        model.appendBodyToJoint(id, Inertia(links[4], Eigen::Vector3d(links + 5), Eigen::Matrix3d(links + 8)));
    }
    data = Data(model);
    torque.setZero(n);
}

static void accel(const double *q, const double *v, double *a, Convention frame) {
    auto in = [](const double *x) { return In(Eigen::VectorXd::Map(x, model.nv)); };
    Eigen::VectorXd::Map(a, model.nv) = aba(model, data, in(q), in(v), in(torque.data()), frame);
}

extern "C" void aba_local(const double *q, const double *v, const double *, double *a) { accel(q, v, a, Convention::LOCAL); }
extern "C" void aba_world(const double *q, const double *v, const double *, double *a) { accel(q, v, a, Convention::WORLD); }
