#include "cli/progress.h"

#include "core/stopwatch.h"
#include "core/text.h"
#include <sys/time.h>
#include <unistd.h>

static constexpr double QUIET_SECONDS = 1.0;
static constexpr double REFRESH_SECONDS = 0.2;
#define CLEAR_LINE "\r\033[K"

enum { MICROSECONDS = 1000000 };

static volatile sig_atomic_t interrupted; /* by which signal */

/* A wrapper such as timeout(1) may pass one Ctrl-C on twice. */
static void on_interrupt(int number) {
    static _Atomic double first_time;
    if (interrupted != SIGINT) {
        first_time = nnl_seconds();
        interrupted = SIGINT;
    } else if (nnl_seconds() > first_time + QUIET_SECONDS) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
}

static void on_alarm(int number) {
    interrupted = interrupted ? interrupted : number;
}

static void on_run(void *context, const char *fit, size_t run, size_t n_runs) {
    progress_line *line = context;
    line->fit = fit;
    line->run = run;
    line->n_runs = n_runs;
}

static void on_epoch(void *context, nnl_curve_point latest) {
    progress_line *line = context;
    if (nnl_seconds() < line->next_time) {
        return;
    }
    line->next_time = nnl_seconds() + REFRESH_SECONDS;
    line->is_shown = true;
    nnl_write(stderr, CLEAR_LINE);
    if (line->n_runs > 1) {
        nnl_write(stderr, "%zu/%zu %.16s: ", line->run, line->n_runs, line->fit);
    }
    nnl_write(stderr, "epoch %zu, %sRMSE %.4g", latest.epoch, line->is_scaled ? "scaled " : "",
              latest.train);
    if (!isnan(latest.validation)) {
        nnl_write(stderr, ", validation %.4g", latest.validation);
    }
    nnl_write(stderr, "%s", line->n_runs > 1 ? "" : " (Ctrl-C keeps the best)");
}

nnl_train_observer progress_begin(progress_line *line) {
    const struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, nullptr);
    *line = (progress_line){.next_time = nnl_seconds() + QUIET_SECONDS};
    return (nnl_train_observer){
        .progress = {isatty(STDERR_FILENO) ? on_epoch : nullptr, line, &interrupted},
        .on_run = on_run,
    };
}

static void on_work(void *context, const char *task, size_t done, size_t total) {
    progress_line *line = context;
    const double time = nnl_seconds();
    if (task != line->fit) {
        line->fit = task;
        line->start_time = time;
        line->start_count = done;
    }
    if (time < line->next_time || done <= line->start_count) {
        return;
    }
    const double left = ceil((time - line->start_time) * (double)(total - done) /
                             (double)(done - line->start_count));
    line->next_time = time + REFRESH_SECONDS;
    line->is_shown = true;
    nnl_write(stderr, CLEAR_LINE "%.30s: %zu of %zu, %.0f:%02.0f:%02.0f left", task, done, total,
              floor(left / 3600), floor(fmod(left, 3600) / 60), fmod(left, 60));
}

nnl_work_progress progress_of_work(progress_line *line) {
    *line = (progress_line){.next_time = nnl_seconds() + QUIET_SECONDS};
    return (nnl_work_progress){isatty(STDERR_FILENO) ? on_work : nullptr, line};
}

void progress_limit(double seconds) {
    const struct sigaction action = {.sa_handler = on_alarm, .sa_flags = SA_RESTART};
    const long long ticks = (long long)ceil(seconds * MICROSECONDS);
    const struct itimerval timer = {.it_value = {ticks / MICROSECONDS, ticks % MICROSECONDS}};
    sigaction(SIGALRM, &action, nullptr);
    setitimer(ITIMER_REAL, &timer, nullptr);
}

void progress_end(const progress_line *line) {
    setitimer(ITIMER_REAL, &(struct itimerval){0}, nullptr);
    if (line->is_shown) {
        nnl_write(stderr, CLEAR_LINE);
    }
}
