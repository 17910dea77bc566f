// Usage: make_group OBJECT SIGNATURE
// Turns the object's section ".group", whatever it holds, into a COMDAT group of all its code and
// data, named by one of its symbols. No tool of binutils can do this.
#include <err.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MEMBERS = 256 };

static GElf_Shdr header_of(Elf_Scn *section) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header)) errx(EXIT_FAILURE, "%s", elf_errmsg(-1));
    return header;
}

static bool is_named(Elf *elf, Elf_Scn *section, const char *name) {
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    return strcmp(elf_strptr(elf, names, header_of(section).sh_name), name) == 0;
}

static Elf_Scn *find_section(Elf *elf, const char *name) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (is_named(elf, section, name)) return section;
    errx(EXIT_FAILURE, "there is no section %s", name);
}

static int find_symbol(Elf *elf, Elf_Scn *table, const char *name) {
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(elf_getdata(table, NULL), i, &symbol); i++)
        if (strcmp(elf_strptr(elf, header_of(table).sh_link, symbol.st_name), name) == 0) return i;
    errx(EXIT_FAILURE, "there is no symbol %s", name);
}

// Linkers themselves drop the unwinding records of a discarded group.
static bool is_member(Elf *elf, Elf_Scn *section) {
    GElf_Shdr header = header_of(section);
    if (header.sh_type == SHT_RELA) return is_member(elf, elf_getscn(elf, header.sh_info));
    return (header.sh_flags & SHF_ALLOC) && header.sh_type != SHT_NOTE &&
           !is_named(elf, section, ".eh_frame");
}

static void fill_group(Elf *elf, Elf_Data *data) {
    static Elf32_Word words[MAX_MEMBERS] = {GRP_COMDAT};
    size_t count = 1;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!is_member(elf, section)) continue;
        if (count == MAX_MEMBERS) errx(EXIT_FAILURE, "there are too many sections");
        words[count++] = elf_ndxscn(section);
        GElf_Shdr header = header_of(section);
        header.sh_flags |= SHF_GROUP;
        gelf_update_shdr(section, &header);
    }
    data->d_buf = words;
    data->d_size = count * sizeof *words;
    data->d_type = ELF_T_WORD;
    data->d_align = sizeof *words;
}

int main(int count, char **words) {
    if (count != 3) errx(EXIT_FAILURE, "usage: make_group OBJECT SIGNATURE");
    elf_version(EV_CURRENT);
    int file = open(words[1], O_RDWR);
    if (file < 0) err(EXIT_FAILURE, "%s", words[1]);
    Elf *elf = elf_begin(file, ELF_C_RDWR, NULL);
    Elf_Scn *group = find_section(elf, ".group"), *symbols = find_section(elf, ".symtab");
    fill_group(elf, elf_getdata(group, NULL));
    GElf_Shdr header = header_of(group);
    header.sh_type = SHT_GROUP;
    header.sh_link = elf_ndxscn(symbols);
    header.sh_info = find_symbol(elf, symbols, words[2]);
    header.sh_entsize = header.sh_addralign = sizeof(Elf32_Word);
    gelf_update_shdr(group, &header);
    elf_flagelf(elf, ELF_C_SET, ELF_F_DIRTY);
    if (elf_update(elf, ELF_C_WRITE) < 0) errx(EXIT_FAILURE, "%s", elf_errmsg(-1));
    return elf_end(elf);
}
