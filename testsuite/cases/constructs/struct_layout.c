// Unions, packed and over-aligned structs, and structs passed and returned by value.
// expect: all
#include "show.h"
#include <stddef.h>
#define N 257
struct __attribute__((packed)) wire {
    char kind;
    double value;
    short port;
    int serial;
};
#pragma pack(push, 2)
struct halves {
    char kind;
    long wide;
};
#pragma pack(pop)
struct spaced {
    char kind;
    _Alignas(32) int aligned;
    struct {
        short pair[2];
    };
};
union bits {
    float real;
    unsigned word;
    unsigned char bytes[4];
};
static struct wire wires[N];
static struct halves halves[N];
static struct spaced spaced[N];
static union bits unions[N];

static struct wire advance(struct wire w, int by) {
    w.value += by;
    w.serial -= by;
    return w;
}

int main(void) {
    struct wire model = {'w', 0.5, 80, 1000};
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        wires[i] = advance(model, i);
        wires[i].port += (short)(sizeof(struct wire) + offsetof(struct spaced, pair));
        halves[i].kind = (char)i;
        halves[i].wide = (long)i << 35;
        spaced[i].aligned = i;
        spaced[i].pair[i & 1] = (short)_Alignof(struct spaced);
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        union bits local = {.real = (float)wires[N - 1 - i].value};
        local.bytes[0] ^= (unsigned char)i;
        unions[i] = local;
        unions[i].word += (union bits){.real = 1.0f}.bytes[3];
    }
    SHOW("packed", wires);
    SHOW("pack(2)", halves);
    SHOW("aligned", spaced);
    SHOW("unions", unions);
    return 0;
}
