#include "cli/progress.h"

#include "core/text.h"
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static constexpr double QUIET_SECONDS = 1.0;
static constexpr double REFRESH_SECONDS = 0.2;
#define CLEAR_LINE "\r\033[K"

enum { MICROSECONDS = 1000000 };

static volatile sig_atomic_t interrupted; /* by which signal */

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* A wrapper such as timeout(1) may pass one Ctrl-C on twice. */
static void on_interrupt(int number) {
    static _Atomic double first_time;
    if (interrupted != SIGINT) {
        first_time = now();
        interrupted = SIGINT;
    } else if (now() > first_time + QUIET_SECONDS) {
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
    if (now() < line->next_time) {
        return;
    }
    line->next_time = now() + REFRESH_SECONDS;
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
    *line = (progress_line){.next_time = now() + QUIET_SECONDS};
    return (nnl_train_observer){
        .progress = {isatty(STDERR_FILENO) ? on_epoch : nullptr, line, &interrupted},
        .on_run = on_run,
    };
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
