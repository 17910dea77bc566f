#include "translator/analysis/libc.h"

#include <string.h>

// These also come with the suffixes "f" and "l".
static const LibcFunction maths[] = {
    {"acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 "
     "expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb j0 j1 jn ldexp lgamma llrint llround "
     "log log10 log1p log2 logb lrint lround nearbyint nextafter nexttoward pow remainder rint "
     "round scalbln scalbn sin sinh sqrt tan tanh tgamma trunc y0 y1 yn "
     "cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog conj cpow cproj "
     "creal csin csinh csqrt ctan ctanh "
     "finite huge_val inf isinf isnan signbit __finite __fpclassify __isinf __isnan __signbit",
     "-", LIBC_PURE},
    {"nan", "r", LIBC_PURE},
    {"frexp modf sincos", "-o", 0},
    {"remquo", "--o", 0},
};

static const LibcFunction functions[] = {
    // Arithmetic, and the compiler's own
    {"abs labs llabs div ldiv lldiv difftime fpclassify isfinite isnormal isinf_sign isgreater "
     "isgreaterequal isless islessequal islessgreater isunordered "
     "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper "
     "isxdigit tolower toupper "
     "clz clzl clzll ctz ctzl ctzll ffs ffsl ffsll parity parityl parityll popcount popcountl "
     "popcountll bswap16 bswap32 bswap64 __bswap_16 __bswap_32 __bswap_64 htonl htons ntohl ntohs "
     "assume assume_aligned complex constant_p dynamic_object_size expect expect_with_probability "
     "object_size prefetch",
     "-", LIBC_PURE},
    {"add_overflow sub_overflow mul_overflow", "--o", 0},
    {"va_end va_copy unreachable rand srand random srandom drand48 lrand48 mrand48 "
     "srand48 getpid getpagesize sysconf fegetround",
     "-", 0},
    {"rand_r erand48 nrand48 jrand48", "w", 0},

    // Memory
    {"malloc calloc aligned_alloc memalign valloc _mm_malloc __errno_location __ctype_b_loc "
     "__ctype_tolower_loc __ctype_toupper_loc",
     "-", LIBC_FRESH},
    {"alloca alloca_with_align", "-", LIBC_FRESH | LIBC_ALLOCA},
    {"posix_memalign", "o-", 0},
    {"realloc reallocarray", "w-", 0},
    {"free _mm_free", "f", 0},
    {"memcpy memmove mempcpy __memcpy_chk __memmove_chk", "WRn-", 0},
    {"memset __memset_chk", "W-n-", 0},
    {"bzero explicit_bzero", "Wn", 0},
    {"bcopy", "RWn", 0},
    {"memcmp bcmp", "RRn", LIBC_PURE},
    {"memchr", "r-", LIBC_PURE},
    {"qsort", "Wnnc", LIBC_KEEPS},

    // Strings
    {"strlen strnlen strcmp strncmp strcasecmp strncasecmp strcoll strchr strrchr strstr strspn "
     "strcspn strpbrk atoi atol atoll atof",
     "r", LIBC_PURE},
    {"strcpy strncpy stpcpy strcat strncat __strcpy_chk __strncpy_chk __strcat_chk", "wr", 0},
    {"strdup strndup getenv strerror", "r", LIBC_FRESH},
    {"strtod strtof strtold strtol strtoll strtoul strtoull", "ro-", LIBC_KEEPS},

    // Streams and files
    {"printf", "rp", 0},
    {"fprintf dprintf __printf_chk", "-rp", 0},
    {"__fprintf_chk", "--rp", 0},
    {"sprintf", "wrp", 0},
    {"snprintf", "w-rp", 0},
    {"__sprintf_chk", "w--rp", 0},
    {"__snprintf_chk", "w---rp", 0},
    {"vprintf", "rv", 0},
    {"vfprintf", "-rv", 0},
    {"vsprintf", "wrv", 0},
    {"vsnprintf", "w-rv", 0},
    {"scanf", "rw", LIBC_TALKS},
    {"fscanf", "-rw", LIBC_TALKS},
    {"sscanf", "rrw", 0},
    {"puts fputs perror remove unlink mkdir access open", "r-", 0},
    {"fopen rename", "rr", LIBC_FRESH},
    {"putchar putc fputc ungetc feof ferror clearerr fileno fseek fseeko ftell ftello rewind "
     "lseek isatty tmpfile",
     "-", 0},
    {"getchar getc fgetc fflush fclose close sleep usleep sched_yield", "-", LIBC_TALKS},
    {"fgets", "w-", LIBC_TALKS},
    {"fread", "Wnn-", LIBC_TALKS},
    {"fwrite", "Rnn-", LIBC_TALKS},
    {"read pread", "-Wn-", LIBC_TALKS},
    {"write pwrite", "-Rn-", LIBC_TALKS},

    // Time
    {"omp_get_wtime clock __rdtsc ia32_rdtsc readcyclecounter", "-", LIBC_CLOCK},
    {"time times timespec_get __rdtscp ia32_rdtscp", "o-", LIBC_CLOCK},
    {"gettimeofday", "oo", LIBC_CLOCK},
    {"clock_gettime getrusage", "-o", LIBC_CLOCK},
    {"clock_getres", "-o", 0},
    {"localtime gmtime ctime asctime", "r", LIBC_FRESH},
    {"localtime_r gmtime_r", "ro", 0},
    {"strftime", "w-rr", 0},
    {"nanosleep", "ro", LIBC_TALKS},

    // OpenMP
    {"omp_get_thread_num omp_get_num_threads omp_get_max_threads omp_get_num_procs "
     "omp_get_thread_limit omp_in_parallel omp_in_final omp_get_dynamic omp_get_nested "
     "omp_get_level omp_get_active_level omp_get_max_active_levels omp_get_team_size "
     "omp_get_ancestor_thread_num omp_get_wtick omp_get_proc_bind omp_get_num_places "
     "omp_get_place_num omp_get_num_teams omp_get_team_num omp_get_num_devices "
     "omp_get_default_device omp_get_initial_device omp_get_device_num omp_is_initial_device "
     "omp_get_cancellation",
     "-", LIBC_PURE},
    {"omp_set_num_threads omp_set_dynamic omp_set_nested omp_set_max_active_levels "
     "omp_set_schedule omp_set_default_device",
     "-", 0},
    {"omp_get_schedule omp_init_lock omp_init_nest_lock omp_destroy_lock omp_destroy_nest_lock",
     "o", 0},
    {"omp_set_lock omp_unset_lock omp_test_lock omp_set_nest_lock omp_unset_nest_lock "
     "omp_test_nest_lock",
     "-", LIBC_LOCKS},

    // Control
    {"exit quick_exit", "-", LIBC_EXITS},
    {"_exit _Exit abort trap __assert_fail", "-", LIBC_ABORTS},
    {"setjmp _setjmp sigsetjmp __sigsetjmp", "-", LIBC_LANDS},
    {"longjmp _longjmp siglongjmp __longjmp_chk", "-", LIBC_JUMPS},
    {"getcontext setcontext swapcontext", "-", LIBC_JUMPS | LIBC_OPAQUE},
    {"pthread_exit thrd_exit", "-", LIBC_JUMPS | LIBC_SPAWNS | LIBC_OPAQUE},
    {"pthread_create thrd_create fork vfork clone shmat mmap mmap64", "-",
     LIBC_SPAWNS | LIBC_OPAQUE},
    {"signal sigset bsd_signal sysv_signal", "-", LIBC_HANDLES},
    {"sigaction", "-", LIBC_HANDLES | LIBC_OPAQUE},
    {"fmemopen fopencookie open_memstream open_wmemstream register_printf_function "
     "register_printf_specifier",
     "-", LIBC_HOOKS | LIBC_OPAQUE},
    {"timer_create", "-", LIBC_HANDLES | LIBC_SPAWNS | LIBC_OPAQUE},

    // Listed only because they leave nothing for exit to look at
    {"getopt getopt_long strtok strtok_r getline getdelim asprintf bsearch setlocale stat fstat "
     "gethostname uname getcwd system popen pclose freopen fdopen mkstemp sigemptyset sigaddset "
     "setbuf setvbuf setitimer alarm getrlimit setrlimit sched_getaffinity sched_setaffinity "
     "madvise",
     "-", LIBC_OPAQUE},
};

static void enter(GHashTable *table, const LibcFunction *row, const char *suffix) {
    g_auto(GStrv) names = g_strsplit(row->names, " ", -1);
    for (char **name = names; *name; name++)
        g_hash_table_insert(table, g_strconcat(*name, suffix, NULL), (void *)row);
}

static GHashTable *make_table(void) {
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) enter(table, &functions[i], "");
    for (size_t i = 0; i < G_N_ELEMENTS(maths); i++) {
        enter(table, &maths[i], "");
        enter(table, &maths[i], "f");
        enter(table, &maths[i], "l");
    }
    return table;
}

const LibcFunction *libc_lookup(const IrFunction *function) {
    static GHashTable *table;
    if (!table) table = make_table();
    if (!function || function->definition || function->body) return NULL;
    const char *name = function->name;
    // Old programs declare OpenMP's functions themselves, or not at all.
    if (!function->is_library && !g_str_has_prefix(name, "omp_")) return NULL;
    if (g_str_has_prefix(name, "__builtin_")) name += strlen("__builtin_");
    return g_hash_table_lookup(table, name);
}

LibcArgument libc_argument(const LibcFunction *function, guint index) {
    return (LibcArgument)function->arguments[MIN(index, strlen(function->arguments) - 1)];
}

bool libc_has(const IrFunction *function, int flags) {
    const LibcFunction *known = libc_lookup(function);
    return known && known->flags & flags;
}
