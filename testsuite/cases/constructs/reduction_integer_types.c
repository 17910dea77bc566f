// Every reduction operator on every integer type, from a start that is not the identity.
// expect: all
#include <stdio.h>
#define N 777
#define OMP(text) _Pragma(#text)

// clang-format off
#define REDUCE(name, type)                                                                         \
    static void name(void) {                                                                       \
        type sum = 3, difference = 90, product = 3, all = (type)~2, any = 64, parity = 9;          \
        type every = 5, some = 0, least = 100, most = (type)-100;                                  \
        OMP(omp parallel for reduction(+ : sum) reduction(- : difference) reduction(* : product)  \
            reduction(& : all) reduction(| : any) reduction(^ : parity) reduction(&& : every)      \
            reduction(|| : some) reduction(min : least) reduction(max : most))                     \
        for (int i = 0; i < N; i++) {                                                              \
            type value = (type)(i * 0x9e3779b97f4a7c15u >> 7);                                     \
            sum += (type)(i % 100);                                                                \
            difference -= (type)(i % 7);                                                           \
            product *= (type)(i % 100 == 1 ? 3 : 1);                                               \
            all &= (type)(value | 0x53);                                                           \
            any |= (type)(value & ~(type)0x25);                                                    \
            parity ^= value;                                                                       \
            every = every && i < N;                                                                \
            some = some || i == N - 2;                                                             \
            if ((type)(value | 1) < least) least = (type)(value | 1);                              \
            most = value > most ? value : most;                                                    \
        }                                                                                          \
        const type results[] = {sum, difference, product, all, any, parity, every, some, least,    \
                                most};                                                             \
        for (int k = 0; k < 10; k++) printf("%llx ", (unsigned long long)results[k]);              \
        puts(#type);                                                                               \
    }
// clang-format on

REDUCE(plain_char, char)
REDUCE(signed_char, signed char)
REDUCE(unsigned_char, unsigned char)
REDUCE(signed_short, short)
REDUCE(unsigned_short, unsigned short)
REDUCE(signed_int, int)
REDUCE(unsigned_int, unsigned)
REDUCE(signed_long, long)
REDUCE(unsigned_long_long, unsigned long long)

int main(void) {
    plain_char();
    signed_char();
    unsigned_char();
    signed_short();
    unsigned_short();
    signed_int();
    unsigned_int();
    signed_long();
    unsigned_long_long();
    return 0;
}
