// A member that points nowhere, which the loop follows only behind a test.
// expect: device
#include <string.h>

#include "show.h"
#define N 100
static double a[N];

typedef struct {
    double scale;
} Options;

typedef struct {
    int has_options;
    const Options *options;
} Settings;

static void apply(const Settings *settings) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) a[i] += settings->has_options ? settings->options->scale : i;
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        if (!settings->has_options) continue;
        a[i] *= settings->options->scale;
    }
    SHOW("a", a);
}

int main(void) {
    Settings settings;
    memset(&settings, 0x11, sizeof settings);
    settings.has_options = 0;
    apply(&settings);
    static const Options options = {2.5};
    apply(&(Settings){1, &options});
    return 0;
}
