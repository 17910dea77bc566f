// Structs with padding, over-aligned members and bit-fields have one layout everywhere.
// expect: device
#include <stddef.h>
#include <stdio.h>
#define N 3011
struct item {
    char tag;
    double weight;
    unsigned low : 3;
    signed int delta : 6;
    unsigned : 0;
    unsigned high : 17;
    short code;
    _Alignas(16) int layout;
    char tail[3];
};
static struct item it[N];

int main(void) {
    for (int i = 0; i < N; i++)
        it[i] = (struct item){'a' + i % 26, i * 0.5, i % 8, i % 41 - 20, i * 40, -i, 0, {1, 2, 3}};
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        it[i].low += 5;
        it[i].delta = -it[i].delta / 2;
        it[i].high = it[i].high * 3 + (it[i].low - 4 < 0);
        it[i].weight += it[i].delta + it[i].tag;
        it[i].layout = (int)(sizeof(struct item) * 100 + offsetof(struct item, code));
        it[i].tail[1] = (char)(it[i].code & 63);
    }
    unsigned long long h = 0;
    for (int i = 0; i < N; i++) {
        const struct item *p = &it[i];
        long field[] = {p->tag,     (long)(p->weight * 2),
                        p->low,     p->delta,
                        p->high,    p->code,
                        p->layout,  p->tail[0],
                        p->tail[1], p->tail[2]};
        for (int k = 0; k < 10; k++) h = h * 1000003u + (unsigned long long)field[k];
    }
    printf("items %llu\nlayout %d last delta %d\n", h, it[0].layout, it[N - 1].delta);
    return 0;
}
