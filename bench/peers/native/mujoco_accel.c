/* MuJoCo behind the accel signature; the model and data belong to the Python caller. */
#include <mujoco/mujoco.h>

static mjModel *m;
static mjData *d;

void use_model(mjModel *model, mjData *data) { m = model, d = data; }

/* Only the stages of mj_forward that smooth dynamics needs. */
void stages(const double *q, const double *v, const double *p, double *a) {
    mju_copy(d->qpos, q, m->nv);
    mju_copy(d->qvel, v, m->nv);
    mj_kinematics(m, d);
    mj_comPos(m, d);
    mj_makeM(m, d);
    mj_factorM(m, d);
    mj_comVel(m, d);
    mj_rne(m, d, 0, d->qfrc_bias);
    mju_scl(d->qfrc_smooth, d->qfrc_bias, -1, m->nv);
    mj_solveM(m, d, a, d->qfrc_smooth, 1);
}
