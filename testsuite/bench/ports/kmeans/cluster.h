// Lloyd's algorithm, on points and centres held in the blocks behind row tables.
#ifndef CLUSTER_H
#define CLUSTER_H

#include <stddef.h>

enum { FEATURES = 8, CLUSTERS = 12 };

// Zeroed memory; exits when there is none.
void *allocate(size_t count, size_t size);

// Zeroed rows of FEATURES values each, all in one block.
double **table_create(int rows);

void table_destroy(double **table);

// Gives each point to its nearest centre, and then moves each centre to the mean of its points.
// Returns how many points changed their cluster.
// `point` and `membership` must be on the device.
int improve(int n, const double *point, double *centre, int *membership);

#endif
