#include "signals.h"

#include "process.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/auxv.h>

// Those that a library may use to ask for a checkpoint or a report.
static int signal_at(size_t index) {
    static const int named[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGUSR1,   SIGUSR2, SIGALRM,
                                SIGTERM, SIGCHLD, SIGXCPU, SIGVTALRM, SIGIO,   SIGPIPE};
    if (index < COUNT_OF(named)) return named[index];
    int real_time = SIGRTMIN + (int)(index - COUNT_OF(named));
    return real_time <= SIGRTMAX ? real_time : 0;
}

static struct {
    sighandler_t handler;
    bool is_unknown;
} seen[NSIG];
static bool watches_own_handlers;

void omp2cuda_watch_handlers(void) {
    watches_own_handlers = true;
}

static bool is_in_executable(sighandler_t handler) {
    Dl_info executable;
    Dl_info owner;
    return !dladdr(pointer_at(getauxval(AT_PHDR)), &executable) ||
           (dladdr((void *)handler, &owner) && owner.dli_fbase == executable.dli_fbase);
}

static bool look_at_handlers(bool excuses_new) {
    bool has_unknown = false;
    int number = 0;
    for (size_t i = 0; (number = signal_at(i)); i++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) != 0) continue;
        sighandler_t handler = action.sa_handler;
        if (handler != seen[number].handler && !excuses_new)
            seen[number].is_unknown = handler != SIG_DFL && handler != SIG_IGN &&
                                      (watches_own_handlers || !is_in_executable(handler));
        seen[number].handler = handler;
        has_unknown |= seen[number].is_unknown;
    }
    return has_unknown;
}

bool omp2cuda_may_get_handlers(void) {
    return watches_own_handlers || omp2cuda_may_miss_releases();
}

bool omp2cuda_note_handlers(void) {
    return look_at_handlers(false);
}

void omp2cuda_excuse_new_handlers(void) {
    look_at_handlers(true);
}
