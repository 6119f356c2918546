// A shop that prices its orders, and is slower than it has to be. See ../getting-started.md.

#include <stdbool.h>
#include <stdio.h>

#define SEPARATE __attribute__((noinline))

enum { PRODUCTS = 200000, ORDERS = 2000, RECEIPT_BYTES = 100000 };

static unsigned prices[PRODUCTS];
static bool is_loaded;

SEPARATE void load_catalogue(void) {
    unsigned seed = 1;
    for (int product = 0; product < PRODUCTS; product++) {
        seed = seed % 9973 * 7919 + 1;
        prices[product] = seed % 10000;
    }
    is_loaded = true;
}

SEPARATE unsigned price_of(int product) {
    load_catalogue();
    return prices[product];
}

SEPARATE unsigned sign_receipt(unsigned signature) {
    for (int byte = 0; byte < RECEIPT_BYTES; byte++) signature = signature % 65521 * 31 + byte;
    return signature;
}

int main(void) {
    unsigned total = 0, signature = 0;
    for (int order = 0; order < ORDERS; order++) {
        total += price_of(order * 97);
        signature = sign_receipt(signature + total);
    }
    printf("total %u, signature %u\n", total, signature);
}
