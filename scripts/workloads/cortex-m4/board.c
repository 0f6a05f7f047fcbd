/* Starts a replay on QEMU's MPS2 board, and measures each sample of the export `law`. At its end it
 * prints the bytes of stack, and the mean and the most instructions of a sample. */
#include "law.h"
#include <stdio.h>
#include <stdlib.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define COPROCESSOR_ACCESS REGISTER(0xE000ED88)
#define TICK_CONTROL REGISTER(0xE000E010)
#define TICK_RELOAD REGISTER(0xE000E014)
#define TICK_COUNT REGISTER(0xE000E018) /* falls, in 24 bits */

/* With -icount shift=0 an instruction takes 1 ns, and the board's clock runs at 25 MHz. */
enum { INSTRUCTIONS_A_TICK = 40, TICK_MASK = 0xFFFFFF, PAINTED_WORDS = 2048, PAINT = 0x5AA5C33C };

void _start(void);
unsigned __real_law_step(law_state *, const float *, const float *, float *);
void __real_law_applied(law_state *, const float *);

static unsigned long samples, ticks, most_ticks, sample_ticks, deepest;

static void reset(void) {
    COPROCESSOR_ACCESS |= 0xFU << 20U; /* the floating-point unit */
    TICK_RELOAD = TICK_MASK;
    TICK_CONTROL = 5; /* on, from the core's clock */
    _start();
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t stack;
    void (*reset)(void);
} vectors = {0x400000, reset};

static void report(void) {
    printf("%lu %lu %lu\n", 4 * deepest, ticks * INSTRUCTIONS_A_TICK / samples,
           most_ticks * INSTRUCTIONS_A_TICK);
}

#define MEASURE(call)                                    \
    volatile uint32_t *top;                              \
    __asm__ volatile("mov %0, sp" : "=r"(top));          \
    for (int i = 1; i <= PAINTED_WORDS; i++) {           \
        top[-i] = PAINT;                                 \
    }                                                    \
    const uint32_t before = TICK_COUNT;                  \
    call;                                                \
    sample_ticks += (before - TICK_COUNT) & TICK_MASK;   \
    for (unsigned i = PAINTED_WORDS; i > deepest; i--) { \
        deepest = *(top - i) != PAINT ? i : deepest;     \
    }

unsigned __wrap_law_step(law_state *self, const float *measured, const float *references,
                         float *command) {
    if (samples++ == 0) {
        atexit(report);
    }
    sample_ticks = 0;
    MEASURE(const unsigned flags = __real_law_step(self, measured, references, command))
    return flags;
}

void __wrap_law_applied(law_state *self, const float *inputs) {
    MEASURE(__real_law_applied(self, inputs))
    ticks += sample_ticks;
    most_ticks = sample_ticks > most_ticks ? sample_ticks : most_ticks;
}
