#include "controllers/clone/examples.h"

#include "controllers/rehearsal.h"

enum { STEPS = 3 }; /* of the set points, in an episode */

static constexpr double START_SHARE = 0.4; /* of a state's peak in a full step */
static constexpr double LOAD_SHARE = 0.3;  /* of an input's usual move */

void nnl_examples_add(nnl_examples *self, const double *features, const double *inputs,
                      nnl_arena *arena) {
    const size_t n = nnl_clone_size(&self->view);
    for (size_t i = 0; i < n + self->view.n_inputs; i++) {
        *NNL_PUSH(arena, double, self->values, self->n_values) =
            i < n ? features[i] : inputs[i - n];
    }
}

typedef struct {
    nnl_examples *examples;
    nnl_demonstration plan;
    nnl_rehearsal *stage;
    nnl_actor *teacher, *student;
    double *references, *record, *features;
    size_t taught; /* samples for which the teacher has been in charge, with its command uncut */
    size_t played;
    bool student_drove;
} episode;

static void start(episode *self) {
    const nnl_outline *outline = &self->plan.audition->outline;
    const nnl_design *task = self->plan.audition->task;
    const nnl_point from = nnl_point_copy(task->layout, outline->home, task->arena);
    for (size_t i = 0; i < outline->n_states; i++) {
        const size_t state = outline->states[i];
        const nnl_range limit = task->rig->limits[state];
        const double home = from.signals[state];
        const double reach =
            fmax(START_SHARE * outline->pace.peaks[i], fabs(task->rig->initial[state] - home));
        if (task->layout->signals[state].role == NNL_VISIBLE) {
            from.signals[state] =
                nnl_rng_uniform(&self->plan.rng, fmax(home - reach, (home + limit.low) / 2),
                                fmin(home + reach, (home + limit.high) / 2));
        }
    }
    nnl_rehearsal_start(self->stage, from, (nnl_rng){nnl_rng_next(&self->plan.rng)});
    nnl_actor_start(self->teacher, self->plan.rng);
    nnl_actor_start(self->student, self->plan.rng);
    self->taught = 0;
    self->student_drove = false;
}

static void draw_task(episode *self) {
    const nnl_audition *audition = self->plan.audition;
    const nnl_rig *rig = self->stage->rig;
    for (size_t o = 0; o < rig->plant->layout->n_outputs; o++) {
        const nnl_range range = nnl_working_range(rig, o);
        const nnl_reference_model *model = rig->references[o].model;
        const double place =
            0.5 + 0.55 * sin(nnl_rng_uniform(&self->plan.rng, -NNL_PI / 2, NNL_PI / 2));
        self->references[o] =
            (range.low + place * (range.high - range.low)) / (model ? model->filter.gain : 1);
    }
    for (size_t i = 0; self->examples->view.lags > 0 && i < rig->plant->layout->n_inputs; i++) {
        self->stage->loads[i] =
            LOAD_SHARE * audition->reaches[i] * nnl_rng_uniform(&self->plan.rng, -1, 1);
    }
}

/* A clone without a memory is taught the command before the limits, wherever it has got to. One
 * with a memory would copy the teacher's windup, so there the teacher takes over again and again,
 * and counts once it has been in charge, uncut, for as long as the clone remembers. */
static bool play_sample(episode *self, bool student_drives) {
    const nnl_clone_view *view = &self->examples->view;
    const nnl_controller *teacher = self->plan.teacher;
    nnl_rehearsal *stage = self->stage;
    nnl_rehearsal_aim(stage, self->references);
    const double *own = nnl_actor_command(self->student);
    const double *wanted = nnl_actor_command(self->teacher);
    if (self->student_drove && !student_drives && teacher->law->resume) {
        teacher->law->resume(teacher->constants, self->teacher->memory, &self->teacher->sample,
                             stage->applied);
        wanted = nnl_actor_command(self->teacher);
        self->taught = 0;
    }
    if (stage->k == 0) {
        nnl_clone_start(view, self->record, &self->student->sample, stage->applied);
    }
    nnl_clone_look(view, self->record, &self->student->sample, self->features);
    if (self->taught >= view->lags && (view->lags == 0 || !student_drives) &&
        !self->teacher->is_held) {
        nnl_examples_add(self->examples, self->features, wanted, self->plan.audition->task->arena);
    }
    nnl_rehearsal_apply(stage, student_drives ? own : wanted);
    self->taught++;
    for (size_t i = 0; i < view->n_inputs; i++) {
        self->taught *=
            fabs(stage->applied[i] - wanted[i]) <= 1e-6 * self->plan.audition->reaches[i];
    }
    nnl_clone_remember(view, self->record, stage->applied);
    nnl_actor_update(self->teacher);
    nnl_actor_update(self->student);
    self->played++;
    self->student_drove = student_drives;
    return nnl_rehearsal_advance(stage) && nnl_rehearsal_is_within_limits(stage);
}

static bool has_strayed(const episode *self) {
    const nnl_layout *layout = self->stage->rig->plant->layout;
    bool has = false;
    for (size_t o = 0; o < layout->n_outputs; o++) {
        has |= fabs(self->stage->signals[layout->outputs[o]] - self->stage->targets[o]) >
               3 * self->plan.audition->outline.pace.spans[o];
    }
    return has;
}

void nnl_examples_demonstrate(nnl_examples *self, nnl_demonstration plan) {
    const nnl_design *task = plan.audition->task;
    nnl_arena *arena = task->arena;
    nnl_rehearsal *stage = nnl_rehearsal_new(task->rig, arena);
    episode run = {
        .examples = self,
        .plan = plan,
        .stage = stage,
        .teacher = nnl_actor_new(stage, plan.teacher, arena),
        .student = nnl_actor_new(stage, plan.student, arena),
        .references = NNL_NEW(arena, double, task->layout->n_outputs),
        .record = NNL_NEW(arena, double, nnl_clone_size(&self->view)),
        .features = NNL_NEW(arena, double, nnl_clone_size(&self->view)),
    };
    const size_t hold = plan.audition->hold / 2;
    run.teacher->frozen = true;
    while (run.played < plan.samples) {
        start(&run);
        for (bool goes_on = true; goes_on && stage->k < STEPS * hold;) {
            if (stage->k % hold == 0) {
                draw_task(&run);
            }
            const bool is_students_turn = self->view.lags == 0 || stage->k * 8 / hold % 3 == 0;
            goes_on =
                play_sample(&run, plan.student_drives && is_students_turn) && !has_strayed(&run);
        }
    }
}
