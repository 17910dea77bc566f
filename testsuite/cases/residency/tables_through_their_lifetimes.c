// Row tables stay right through realloc, free, stack reuse, longjmp, fork, I/O, callbacks and exit.
// expect: device
// oclgrind: skip
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROWS = 40, WIDTH = 24 };

typedef struct {
    const char *name;
    FILE *log;
    int rows;
    unsigned **cells;
} Table;

static Table table;
static jmp_buf escape;

static void advance(Table *t) {
#pragma omp parallel for
    for (int i = 0; i < t->rows; i++)
        for (int j = 0; j < WIDTH; j++) t->cells[i][j] = t->cells[i][j] * 3 + i + j;
}

static void show(const Table *t) {
    unsigned sum = 0;
    for (int i = 0; i < t->rows; i++)
        for (int j = 0; j < WIDTH; j++) sum = sum * 31 + t->cells[i][j];
    fprintf(t->log, "%s %u\n", t->name, sum);
}

static void show_at_exit(void) {
    show(&table);
}

static int by_first_cell(const void *a, const void *b) {
    unsigned x = **(unsigned *const *)a, y = **(unsigned *const *)b;
    return (x > y) - (x < y);
}

static void on_the_stack(int rows, int jumps) {
    unsigned cells[rows][WIDTH], *starts[rows];
    memset(cells, rows, sizeof cells);
    for (int i = 0; i < rows; i++) starts[i] = cells[rows - 1 - i];
    Table local = {"stack", stdout, rows, starts};
    advance(&local);
    if (jumps) longjmp(escape, 1);
    show(&local);
    advance(&local);
}

static void in_a_child(void) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        show(&table);
        fflush(stdout);
        _exit(0);
    }
    waitpid(child, NULL, 0);
}

static void through_a_file(void) {
    FILE *file = tmpfile();
    if (!file) abort();
    fwrite(table.cells[3], sizeof(unsigned), WIDTH, file);
    advance(&table);
    fseek(file, 0, SEEK_SET);
    if (fread(table.cells[5], sizeof(unsigned), WIDTH, file) != WIDTH) abort();
    fclose(file);
}

static void change(int step) {
    if (step == 0) qsort(table.cells, ROWS, sizeof *table.cells, by_first_cell);
    if (step == 1) table.cells[7] = realloc(table.cells[7], 100000); // NOLINT(bugprone-*)
    if (step == 2) {
        free(table.cells[9]);
        table.cells[9] = calloc(WIDTH, sizeof(unsigned));
    }
    if (step == 3) in_a_child();
    if (step == 4) through_a_file();
    if (step == 5) on_the_stack(30, 0);
    if (step == 6) on_the_stack(2, 0);
    if (step == 7 && !setjmp(escape)) on_the_stack(20, 1);
    if (step == 8) on_the_stack(35, 0);
}

int main(void) {
    static char buffer[4096];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    table = (Table){"heap", stdout, ROWS, malloc(ROWS * sizeof *table.cells)};
    for (int i = 0; i < ROWS; i++) table.cells[i] = calloc(WIDTH, sizeof(unsigned));
    atexit(show_at_exit);
    for (int step = 0; step < 9; step++) {
        advance(&table);
        change(step);
        advance(&table);
        show(&table);
    }
    advance(&table);
    exit(0);
}
