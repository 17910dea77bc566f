// What the linker wrappers report. These are public, since each module has wrappers of its own.
#pragma once

#include "base.h"

// After the call that made the memory.
void omp2cuda_note_block(const void *block, size_t bytes);
void omp2cuda_note_mapping(const void *begin, size_t bytes, int access, int flags, int file,
                           long start);

// Before the call that ends or changes it.
void omp2cuda_note_free(const void *block);
void omp2cuda_note_resize(const void *block);
void omp2cuda_note_foreign_release(const void *block);
void omp2cuda_note_stream_buffer(const void *buffer);
void omp2cuda_note_unmapping(const void *begin, size_t bytes);
void omp2cuda_note_unloading(void);

// Before the call that starts a thread or background I/O, or that loads a library.
void omp2cuda_note_thread(void);
void omp2cuda_note_foreign_code(void);
