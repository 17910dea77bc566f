enum { N = 4000 };
static unsigned field[N];
static int source = 17;

void solver_step(void) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) field[i] = field[i] * 3 + i;
}

void solver_inject(unsigned amount) {
    field[source] += amount;
}

unsigned solver_probe(int at) {
    return field[at];
}
