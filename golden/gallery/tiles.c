/* Renders, sorts and packs the tiles of a map. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#define SIDE 128
#define APART __attribute__((noinline))

static unsigned char pixels[SIDE * SIDE], packed[SIDE * SIDE * 2];

APART static double height_at(int x, int y) { return sin(x * 0.031) * cos(y * 0.047) + exp(-x * 1e-3); }

APART static void shade(int tile) {
    for (int at = 0; at < SIDE * SIDE; at++) pixels[at] = 60 * height_at(tile + at % SIDE, at / SIDE) + 70;
}

APART static void blur(void) {
    for (int pass = 0; pass < 8; pass++)
        for (int at = 1; at < SIDE * SIDE - 1; at++) pixels[at] = (pixels[at - 1] + 2 * pixels[at] + pixels[at + 1]) / 4;
}

APART static void render(int tile) { shade(tile); blur(); }

APART static int by_value(const void *a, const void *b) { return *(unsigned char *)a - *(unsigned char *)b; }

APART static void find_median(void) { qsort(pixels, SIDE * SIDE / 4, 1, by_value); }

APART static void save(FILE *file) {
    uLongf size = sizeof packed;
    compress(packed, &size, pixels, sizeof pixels);
    fwrite(packed, 1, size, file);
    fflush(file);
}

APART static void label(FILE *file, int tile) {
    for (int mark = 0; mark < 400; mark++) fprintf(file, "%d %.3f\n", tile, mark * 0.37);
}

int main(void) {
    FILE *file = tmpfile();
    for (int tile = 0; tile < 1500; tile++) {
        render(tile);
        save(file);
        find_median();
        label(file, tile);
    }
}
