// An entry holds a header, the whole key and the binary. The hash only names the file and finds
// damage, so keys that collide are never confused.
#include "program_cache.h"

#include "whole_file.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_BINARY = 1 << 30 };

typedef struct {
    uint64_t key_bytes, binary_bytes, binary_hash;
} Header;

static uint64_t fnv1a(const void *bytes, size_t count) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    return hash;
}

// Makes the folders above a file, and checks the last: a binary from it is run as code.
static bool make_private_folder(char *file) {
    struct stat status = {0};
    bool is_found = false;
    for (char *slash = strchr(file + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(file, S_IRWXU);
        is_found = stat(file, &status) == 0;
        *slash = '/';
    }
    return is_found && status.st_uid == geteuid() && !(status.st_mode & (S_IRWXG | S_IRWXO));
}

static bool find_entry(const char *key, char path[PATH_MAX]) {
    const char *home = secure_getenv("XDG_CACHE_HOME");
    const char *below = "";
    if (!home || *home != '/') {
        home = secure_getenv("HOME");
        below = "/.cache";
    }
    if (!home || *home != '/') return false;
    int length =
        snprintf(path, PATH_MAX, "%s%s/omp2cuda/%016" PRIx64, home, below, fnv1a(key, strlen(key)));
    return length < PATH_MAX && make_private_folder(path);
}

static unsigned char *read_bytes(FILE *file, size_t count) {
    unsigned char *bytes = malloc(count);
    if (bytes && fread(bytes, count, 1, file) == 1) return bytes;
    free(bytes);
    return NULL;
}

static unsigned char *read_entry(FILE *file, const char *key, size_t *size) {
    Header header;
    if (fread(&header, sizeof header, 1, file) != 1 || header.key_bytes != strlen(key) ||
        header.binary_bytes > MAX_BINARY)
        return NULL;
    unsigned char *stored_key = read_bytes(file, header.key_bytes);
    bool is_same = stored_key && memcmp(stored_key, key, header.key_bytes) == 0;
    free(stored_key);
    *size = header.binary_bytes;
    unsigned char *binary = is_same ? read_bytes(file, *size) : NULL;
    if (binary && fnv1a(binary, *size) == header.binary_hash) return binary;
    free(binary);
    return NULL;
}

unsigned char *omp2cuda_read_cached(const char *key, size_t *size) {
    char path[PATH_MAX];
    FILE *file = find_entry(key, path) ? fopen(path, "rbe") : NULL;
    if (!file) return NULL;
    unsigned char *binary = read_entry(file, key, size);
    fclose(file);
    return binary;
}

void omp2cuda_write_cached(const char *key, const unsigned char *binary, size_t size) {
    char path[PATH_MAX];
    WholeFile entry;
    if (!find_entry(key, path) || !omp2cuda_begin_file(&entry, path, S_IRUSR | S_IWUSR)) return;
    Header header = {strlen(key), size, fnv1a(binary, size)};
    fwrite(&header, sizeof header, 1, entry.stream);
    fputs(key, entry.stream);
    fwrite(binary, size, 1, entry.stream);
    omp2cuda_commit_file(&entry);
}
