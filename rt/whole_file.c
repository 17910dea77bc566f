#include "whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool omp2cuda_begin_file(WholeFile *file, const char *path, unsigned mode) {
    *file = (WholeFile){.path = path};
    // A rename would replace a link or a device, such as /dev/stderr, whose earlier text must stay.
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        file->stream = fopen(path, strncmp(path, "/dev/", strlen("/dev/")) == 0 ? "ae" : "we");
        return file->stream != NULL;
    }
    if (asprintf(&file->draft, "%s.%d.tmp", path, getpid()) < 0) return false;
    int descriptor = open(file->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file->stream) free(file->draft);
    return file->stream != NULL;
}

bool omp2cuda_commit_file(WholeFile *file) {
    bool is_written = !ferror(file->stream);
    is_written = fclose(file->stream) == 0 && is_written;
    if (!file->draft) return is_written;
    is_written = is_written && rename(file->draft, file->path) == 0;
    int error = errno;
    if (!is_written) unlink(file->draft);
    free(file->draft);
    errno = error;
    return is_written;
}
