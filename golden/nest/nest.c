/* The program behind the perf.data tests. With an argument it spins, to be recorded. Without one it
   prints what a sample of it would hold: pc, sp, frame pointer, link register, its load address,
   and then its stack. */

#include <stdint.h>
#include <unistd.h>

#define APART __attribute__((noinline, noipa))

extern char __ehdr_start;
static volatile uint64_t sink;
static uint64_t dump[256];
static char *top;

static inline __attribute__((always_inline)) void mix(uint64_t rounds) {
    for (uint64_t round = 0; round < rounds; round++) sink = sink * 31 + round;
}

APART void leaf(uint64_t rounds) {
    mix(rounds);
    if (rounds > 1) return;
    uint64_t *out = dump;
#ifdef __aarch64__
    __asm__ volatile("adr x9, .; mov x10, sp; stp x9, x10, [%0]; stp x29, x30, [%0, 16]" : : "r"(out) : "x9", "x10", "memory");
#else
    __asm__ volatile("lea (%%rip), %%r8; mov %%r8, (%0); mov %%rsp, 8(%0); mov %%rbp, 16(%0)" : : "r"(out) : "r8", "memory");
#endif
    out[4] = (uint64_t)&__ehdr_start;
    volatile uint64_t *word = (uint64_t *)out[1];
    for (out += 5; (char *)word < top; word++) *out++ = *word;
    sink = (char *)out - (char *)dump;
}

static inline __attribute__((always_inline)) void wrapped(uint64_t rounds) {
    leaf(rounds);
}

APART void descend(int depth, uint64_t rounds) {
    volatile char pad[40] = {0};
    if (depth > 0) descend(depth - 1, rounds);
    else wrapped(rounds);
    pad[0]++;
}

int main(int count, char **arguments) {
    top = __builtin_dwarf_cfa();
    if (count > 1) {
        leaf(40000000);
        descend(1, 80000000);
        return 0;
    }
    descend(2, 1);
    return write(1, dump, sink) < 0;
}
