/* Names of the program's own functions, static ones included, from its ELF file. */
#define _GNU_SOURCE
#include "trace.h"

#ifdef __linux__
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *map_program(void) {
    int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return MAP_FAILED;
    const char *bytes = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return bytes;
}

const char *cws_function_at(uintptr_t address) {
    static const char *program;
    if (!program)
        program = map_program();
    if (program == MAP_FAILED)
        return NULL;
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)program;
    const ElfW(Shdr) *sections = (const ElfW(Shdr) *)(program + header->e_shoff);
    address -= getauxval(AT_ENTRY) - header->e_entry;
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        const ElfW(Sym) *symbols = (const ElfW(Sym) *)(program + table->sh_offset);
        size_t count = table->sh_type == SHT_SYMTAB ? table->sh_size / sizeof *symbols : 0;
        for (const ElfW(Sym) *symbol = symbols; symbol < symbols + count; symbol++)
            if (address - symbol->st_value < symbol->st_size)
                return program + sections[table->sh_link].sh_offset + symbol->st_name;
    }
    return NULL;
}
#else
#include <dlfcn.h>

const char *cws_function_at(uintptr_t address) {
    Dl_info found;
    return dladdr((const char *)address, &found) ? found.dli_sname : NULL;
}
#endif
