// Usage: app HOT REST. It computes for HOT microseconds and sleeps for REST, ten times.
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

volatile double sum;

__attribute__((noinline)) void hot(long end) {
    while (clock() < end)
        for (int i = 0; i < 99999; i++) sum += i;
}

__attribute__((noinline)) void rest(int time) {
    usleep(time);
    sum++;
}

int main(int count, char **words) {
    for (int turn = 1; turn <= 10; turn++) {
        hot(turn * atol(words[1]));
        rest(atol(words[2]));
    }
}
