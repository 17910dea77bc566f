#include "cli/object.h"

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/report.h"
#include "cli/toolchain.h"

#include <gelf.h>
#include <string.h>

static GBytes *map_file(const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &error);
    if (!file) fail("%s", error->message);
    return g_mapped_file_get_bytes(file);
}

static Elf *open_elf(GBytes *bytes) {
    elf_version(EV_CURRENT);
    gsize size;
    char *data = (char *)g_bytes_get_data(bytes, &size);
    return elf_memory(data, size);
}

static const char *section_name(Elf *elf, const GElf_Shdr *header) {
    size_t names;
    const char *name =
        elf_getshdrstrndx(elf, &names) == 0 ? elf_strptr(elf, names, header->sh_name) : NULL;
    return name ? name : "";
}

static bool is_bytecode_section(const char *name) {
    return word_matches(name, ".gnu.lto_* .llvm.lto");
}

static void read_symbols(Object *object, Elf *elf, Elf_Scn *section, const GElf_Shdr *header) {
    Elf_Data *table = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = (int)header->sh_info; gelf_getsym(table, i, &symbol); i++) {
        char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        if (!name) continue;
        g_hash_table_add(object->symbols, name = (char *)g_intern_string(name));
        if (symbol.st_shndx != SHN_UNDEF) g_hash_table_add(object->definitions, name);
    }
}

static void read_section(Object *object, Elf *elf, Elf_Scn *section) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header)) return;
    const char *name = section_name(elf, &header);
    if (header.sh_type == (object->is_linked ? SHT_DYNSYM : SHT_SYMTAB))
        read_symbols(object, elf, section, &header);
    if (is_bytecode_section(name)) object->has_bytecode = true;
    Elf_Data *data = strcmp(name, SNAPSHOT_SECTION) == 0 ? elf_rawdata(section, NULL) : NULL;
    if (data && data->d_buf) object->snapshot = g_bytes_new(data->d_buf, data->d_size);
}

static Object *object_of_bytes(const char *name, GBytes *bytes) {
    Object *object = g_new(Object, 1);
    *object = (Object){.name = name,
                       .bytes = bytes,
                       .definitions = g_hash_table_new(g_str_hash, g_str_equal),
                       .symbols = g_hash_table_new(g_str_hash, g_str_equal)};
    object->has_bytecode =
        g_bytes_get_size(bytes) >= 4 && memcmp(g_bytes_get_data(bytes, NULL), "BC\xc0\xde", 4) == 0;
    Elf *elf = open_elf(bytes);
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header)) {
        object->is_relocatable = header.e_type == ET_REL;
        object->is_linked = !object->is_relocatable;
        for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
            read_section(object, elf, section);
    }
    elf_end(elf);
    return object;
}

Object *object_read(const char *path) {
    return object_of_bytes(path, map_file(path));
}

// ---- Archives

GPtrArray *archive_read(const char *path) {
    g_autoptr(GBytes) bytes = map_file(path);
    Elf *archive = open_elf(bytes);
    GPtrArray *members = elf_kind(archive) == ELF_K_AR ? g_ptr_array_new() : NULL;
    Elf_Cmd command = ELF_C_READ_MMAP;
    for (Elf *member; members && (member = elf_begin(-1, command, archive)); elf_end(member)) {
        const Elf_Arhdr *header = elf_getarhdr(member);
        size_t size;
        const char *data = elf_rawfile(member, &size);
        if (header && data && header->ar_name[0] != '/') // not the index or the table of names
            g_ptr_array_add(members,
                            object_of_bytes(g_strdup(header->ar_name), g_bytes_new(data, size)));
        command = elf_next(member);
    }
    elf_end(archive);
    return members;
}

char *archive_write(const char *name, const GPtrArray *members) {
    g_autoptr(Words) files = words_new();
    EACH(const Object *, member, members) {
        g_autofree char *base = g_path_get_basename(member->name);
        g_autofree char *file = scratch_path(base); // two members may have one name
        write_bytes(file, member->bytes);
        words_add(files, file);
    }
    char *path = scratch_path(name);
    g_autofree char *list = write_response_file(words_list(files));
    run_tool(words_copy(LIST("ar", "qcsD", path, list)));
    return path;
}

// ---- Snapshots

static void digest_names(GChecksum *sum, GHashTable *set) {
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(set), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next)
        g_checksum_update(sum, name->data, (gssize)strlen(name->data) + 1);
}

// Covers code, data and symbols, so "strip -g" keeps it while "ld -r" and renaming change it.
static char *object_digest(const Object *object) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    digest_names(sum, object->definitions);
    digest_names(sum, object->symbols);
    Elf *elf = open_elf(object->bytes);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header)) continue;
        bool counts =
            (header.sh_flags & SHF_ALLOC) || is_bytecode_section(section_name(elf, &header));
        Elf_Data *data = counts ? elf_rawdata(section, NULL) : NULL;
        if (data && data->d_buf) g_checksum_update(sum, data->d_buf, (gssize)data->d_size);
    }
    elf_end(elf);
    return g_strdup(g_checksum_get_string(sum));
}

Snapshot *object_snapshot(const Object *object) {
    Snapshot *snapshot = object->snapshot ? snapshot_decode(object->snapshot) : NULL;
    if (!snapshot || strcmp(snapshot->host, host_identity()) != 0) return NULL;
    g_autofree char *digest = object_digest(object);
    return strcmp(snapshot->object_digest, digest) == 0 ? snapshot : NULL;
}

char *object_with_snapshot(const char *path, Snapshot *snapshot) {
    const Object *object = object_read(path);
    if (!object->is_relocatable) return NULL;
    snapshot->object_digest = object_digest(object);
    g_autofree char *stored = scratch_path("snapshot"), *result = scratch_path("object.o");
    g_autoptr(GBytes) bytes = snapshot_encode(snapshot);
    write_bytes(stored, bytes);
    g_autoptr(Words) command = words_copy(LIST("objcopy"));
    words_printf(command, "--add-section=%s=%s", SNAPSHOT_SECTION, stored);
    words_printf(command, "--set-section-flags=%s=contents,readonly,exclude", SNAPSHOT_SECTION);
    words_add(command, "--", path, result);
    int status = job_run(&(Job){.words = command, .is_ours = true});
    return status == 0 ? g_steal_pointer(&result) : NULL;
}
