/* A direct-drive arm of two links in a horizontal plane (as in Patre and others 2008).
 *
 *     M(q) w' + C(q, w) w + Fd w + Fs tanh(w) = tau,    q' = w
 *     M = [p1 + 2 p3 cos(q2), p2 + p3 cos(q2); p2 + p3 cos(q2), p2]
 *     C = p3 sin(q2) [-w2, -(w1 + w2); w1, 0] */
#include "plants/builtin.h"

typedef struct {
    double p1, p2, p3, Fd1, Fd2, Fs1, Fs2;
} manipulator;

enum { SHOULDER, ELBOW, SHOULDER_SPIN, ELBOW_SPIN, SINE, COSINE };

static const nnl_param params[] = {
    NNL_REAL(manipulator, p1, 3.473, NNL_POSITIVE, "kg m^2",
             "Inertia about the shoulder, with the elbow square"),
    NNL_REAL(manipulator, p2, 0.196, NNL_POSITIVE, "kg m^2", "Inertia about the elbow"),
    NNL_REAL(manipulator, p3, 0.242, NNL_NONNEGATIVE, "kg m^2", "Coupling between the links"),
    NNL_REAL(manipulator, Fd1, 5.3, NNL_NONNEGATIVE, "N m s", "Viscous friction in the shoulder"),
    NNL_REAL(manipulator, Fd2, 1.1, NNL_NONNEGATIVE, "N m s", "Viscous friction in the elbow"),
    NNL_REAL(manipulator, Fs1, 8.45, NNL_NONNEGATIVE, "N m", "Dry friction in the shoulder"),
    NNL_REAL(manipulator, Fs2, 2.35, NNL_NONNEGATIVE, "N m", "Dry friction in the elbow"),
    {0},
};
static const nnl_variable_info states[] = {
    [SHOULDER] = {.name = "q1", .unit = "rad"},
    [ELBOW] = {.name = "q2", .unit = "rad"},
    [SHOULDER_SPIN] = {.name = "w1", .unit = "rad/s"},
    [ELBOW_SPIN] = {.name = "w2", .unit = "rad/s"},
};
static const nnl_variable_info inputs[] = {{.name = "tau1", .unit = "N m"},
                                           {.name = "tau2", .unit = "N m"}};
static const size_t outputs[] = {SHOULDER, ELBOW};

NNL_INLINE void equations(const manipulator *p, double t, const double *x, const double *u,
                          double *dx) {
    (void)t;
    const double w1 = x[SHOULDER_SPIN];
    const double w2 = x[ELBOW_SPIN];
    const double along = p->p3 * x[COSINE];
    const double across = p->p3 * x[SINE];
    const double m11 = p->p1 + 2 * along;
    const double m12 = p->p2 + along;
    const double net1 = u[0] + across * w2 * (2 * w1 + w2) - p->Fd1 * w1 - p->Fs1 * tanh(w1);
    const double net2 = u[1] - across * w1 * w1 - p->Fd2 * w2 - p->Fs2 * tanh(w2);
    const double determinant = m11 * p->p2 - m12 * m12;
    dx[SHOULDER] = w1;
    dx[ELBOW] = w2;
    dx[SHOULDER_SPIN] = (p->p2 * net1 - m12 * net2) / determinant;
    dx[ELBOW_SPIN] = (m11 * net2 - m12 * net1) / determinant;
}

NNL_DEFINE_TURNING_BUILTIN(manipulator, ELBOW);

static nnl_pose pose(const double *, const double *x) {
    const double elbow[] = {cos(x[SHOULDER]), sin(x[SHOULDER])};
    const double turn = x[SHOULDER] + x[ELBOW];
    return (nnl_pose){
        3,
        false,
        {{0, 0}, {elbow[0], elbow[1]}, {elbow[0] + 0.8 * cos(turn), elbow[1] + 0.8 * sin(turn)}}};
}

const nnl_plant_type nnl_plant_manipulator = {
    .info = {.name = "manipulator",
             .summary = "A horizontal arm of two links, with a torque at each joint"},
    .time_unit = "s",
    .build = nnl_builtin_build,
    .builtin = &builtin,
    .pose = pose,
};
