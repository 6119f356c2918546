/* Two job queues whose functions write a trace in ctracer's layout.
 *
 *   cc -O1 queue.c -o queue && ./queue > queue.ostra
 */
#include <stdio.h>
#include <time.h>

enum state { IDLE = 1, BUSY, FULL };
enum function { SUBMIT = 1, PUSH, GROW, DRAIN, POP, RUN };

struct queue {
    unsigned id, state, length, capacity, wait_us, limit;
};

static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000L + time.tv_nsec;
}

static unsigned dice(unsigned sides) {
    static unsigned seed = 7;
    seed = seed * 1103515245 + 12345;
    return (seed >> 16) % sides;
}

static void work(unsigned microseconds) {
    for (long end = now() + microseconds * 1000L; now() < end;) {}
}

static int record(char action, enum function function, struct queue *q, int result) {
    printf("%ld %c:%d:%#x:%u:%u:%u:%u:%u:%d\n", now(), action, function, q->id, q->state, q->length,
           q->capacity, q->wait_us, q->limit, result);
    return result;
}

#define ENTER(function) record('i', function, q, 0)
#define LEAVE(function, result) return record('o', function, q, result)

static int grow(struct queue *q) {
    ENTER(GROW);
    work(20 * q->capacity);
    q->capacity *= 2;
    LEAVE(GROW, 0);
}

static int push(struct queue *q) {
    ENTER(PUSH);
    if (q->length == q->capacity) grow(q);
    work(15);
    q->state = ++q->length == q->capacity ? FULL : BUSY;
    LEAVE(PUSH, q->length);
}

static int submit(struct queue *q, unsigned jobs) {
    ENTER(SUBMIT);
    for (work(30); jobs > 0; jobs--) push(q);
    LEAVE(SUBMIT, 0);
}

static int pop(struct queue *q) {
    ENTER(POP);
    work(10);
    q->wait_us = 60 * q->length + dice(90);
    q->state = --q->length ? BUSY : IDLE;
    LEAVE(POP, q->length);
}

/* A job may run a smaller one. */
static int run(struct queue *q, unsigned depth) {
    ENTER(RUN);
    work(40 + dice(80));
    if (depth > 0) run(q, depth - 1);
    LEAVE(RUN, 0);
}

static int drain(struct queue *q, unsigned jobs) {
    ENTER(DRAIN);
    for (; jobs > 0 && q->length > 0; jobs--) pop(q), run(q, dice(3));
    LEAVE(DRAIN, 0);
}

int main(void) {
    struct queue queues[] = {{0xa100, IDLE, 0, 2, 0, 64}, {0xb200, IDLE, 0, 4, 0, 64}};
    for (unsigned round = 0; round < 14; round++) {
        struct queue *q = &queues[round % 2];
        submit(q, round < 8 ? 3 + dice(3) : 1);
        drain(q, 2 + round / 4);
        work(dice(250));
    }
}
