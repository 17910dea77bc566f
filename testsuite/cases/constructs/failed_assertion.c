// An assertion that fails in a kernel gives the ordinary message, and raises SIGABRT.
// expect: device
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { N = 300 };

static int stock[N];

static int take(int item) {
    assert(stock[item] > 0 && "nothing is left");
    return --stock[item];
}

// Exit handlers write the statistics that show that a kernel ran.
static void leave(int number) {
    exit(number); // NOLINT(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp)
}

int main(void) {
    program_invocation_short_name = "shop";
    setvbuf(stdout, NULL, _IONBF, 0);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    signal(SIGABRT, leave);
    for (int i = 0; i < N; i++) stock[i] = i == 77 ? 2 : 9;
    for (int day = 0; day < 5; day++) {
        long left = 0;
#pragma omp parallel for reduction(+ : left)
        for (int i = 0; i < N; i++) left += take(i);
        printf("%ld\n", left);
    }
    return 0;
}
