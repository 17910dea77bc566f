// Prints a hash of every byte of an object, so that one wrong element changes the output.
#ifndef SHOW_H
#define SHOW_H

#include <stdio.h>

static inline void show_bytes(const char *label, const void *data, size_t size) {
    const unsigned char *bytes = data;
    unsigned long long hash = 14695981039346656037u;
    for (size_t i = 0; i < size; i++) hash = (hash ^ bytes[i]) * 1099511628211u;
    printf("%s %016llx\n", label, hash);
}

#define SHOW(label, object) show_bytes(label, &(object), sizeof(object))

#endif
