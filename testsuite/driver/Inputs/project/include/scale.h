#ifndef SCALE_H
#define SCALE_H

#ifndef FACTOR
#define FACTOR 3
#endif
#define COUNT 1000

void scale(long *values, int count);
const char *scale_file(void);

#endif
