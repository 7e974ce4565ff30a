/* Finds an object's tables by the sections of its file. */
#include "tool/pin/binding/dynamic.h"

#include "tool/guest_memory.h"
#include "tool/memory.h"
#include "tool/pin/syscall.h"

#ifdef VGA_x86
#define IMPORT_SECTION ".rel.plt"
typedef ELF(Rel) Import;
#else
#define IMPORT_SECTION ".rela.plt"
typedef ELF(Rela) Import;
#endif

typedef struct {
    ELF(Sym) *entries;
    SizeT count, names_size;
    HChar *names;
    ELF(Half) *versions; /* or NULL */
} Symbols;

static ELF(Dyn) *program_mark, program_original;
static XArray *unread_globals; /* of const Object * */
static Map global_names;       /* by hash */

/* One that holds flags; else a spare end; else DT_SYMENT, which the loader never reads. */
static ELF(Dyn) *entry_for_mark(ELF(Dyn) *entries, SizeT count)
{
    ELF(Dyn) *unread = NULL;
    for (SizeT i = 0; i < count; i++) {
        if (entries[i].d_tag == DT_FLAGS)
            return &entries[i];
        if (entries[i].d_tag == DT_SYMENT)
            unread = &entries[i];
        if (entries[i].d_tag == DT_NULL)
            return i + 1 < count && entries[i + 1].d_tag == DT_NULL ? &entries[i] : unread;
    }
    return NULL;
}

static Addr section_address(const Object *object, const HChar *name, SizeT *size)
{
    ElfFile file;
    if (!elf_open(&file, object->path))
        return 0;
    const ELF(Shdr) *section = elf_section(&file, name);
    Addr address = section ? section->sh_addr + object->bias : 0;
    *size = section ? section->sh_size : 0;
    elf_close(&file);
    return address;
}

Bool dynamic_mark(const Object *object)
{
    SizeT size;
    Addr start = section_address(object, ".dynamic", &size);
    ELF(Dyn) *entry = start && guest_writable(start, size)
                          ? entry_for_mark((ELF(Dyn) *)start, size / sizeof *entry)
                          : NULL;
    if (!entry)
        return False;
    if (object->name[0] == '\0') {
        program_mark = entry;
        program_original = *entry;
    }
    entry->d_un.d_val = DF_BIND_NOW | (entry->d_tag == DT_FLAGS ? entry->d_un.d_val : 0);
    entry->d_tag = DT_FLAGS;
    return True;
}

void dynamic_unmark_program(void)
{
    if (program_mark)
        *program_mark = program_original;
}

Addr dynamic_lazy_stub(const Object *object)
{
    SizeT size;
    return section_address(object, ".plt", &size);
}

static void *read_section(const ElfFile *file, const HChar *name, SizeT *size)
{
    const ELF(Shdr) *section = elf_section(file, name);
    void *bytes = section ? elf_read(file, section->sh_offset, section->sh_size) : NULL;
    *size = bytes ? section->sh_size : 0;
    return bytes;
}

static Symbols read_symbols(const ElfFile *file)
{
    Symbols symbols;
    SizeT size;
    symbols.names = read_section(file, ".dynstr", &symbols.names_size);
    symbols.entries = read_section(file, ".dynsym", &size);
    symbols.count = size / sizeof *symbols.entries;
    symbols.versions = read_section(file, ".gnu.version", &size);
    if (symbols.versions)
        symbols.count = VG_MIN(symbols.count, size / sizeof *symbols.versions);
    return symbols;
}

static void free_symbols(Symbols *symbols)
{
    VG_(free)(symbols->entries);
    VG_(free)(symbols->names);
    VG_(free)(symbols->versions);
}

static ULong hash_of_name(const Symbols *symbols, SizeT index)
{
    SizeT offset = symbols->entries[index].st_name;
    const HChar *name = offset < symbols->names_size ? symbols->names + offset : "";
    return hash_bytes(HASH_SEED, name, VG_(strlen)(name)) | 1;
}

void dynamic_note_global(const Object *object)
{
    if (!unread_globals)
        unread_globals = VG_(newXA)(VG_(malloc), "bg.globals", VG_(free), sizeof(const Object *));
    VG_(addToXA)(unread_globals, &object);
}

/* Most programs open no library that needs them. */
static void read_globals(void)
{
    for (; unread_globals && VG_(sizeXA)(unread_globals) > 0; VG_(dropHeadXA)(unread_globals, 1)) {
        ElfFile file;
        if (!elf_open(&file, (*(const Object **)VG_(indexXA)(unread_globals, 0))->path))
            continue;
        Symbols symbols = read_symbols(&file);
        for (SizeT i = 0; i < symbols.count; i++)
            if (symbols.entries[i].st_shndx != SHN_UNDEF)
                map_entry(&global_names, &tool_pool, hash_of_name(&symbols, i));
        free_symbols(&symbols);
        elf_close(&file);
    }
}

/* A symbol gets a version from the library in which the linker found it. */
static Bool has_definition(const Symbols *symbols, SizeT index)
{
    if (index >= symbols->count)
        return False;
    const ELF(Sym) *symbol = &symbols->entries[index];
    if (index == 0 || symbol->st_shndx != SHN_UNDEF ||
        (symbols->versions && symbols->versions[index] > VER_NDX_GLOBAL))
        return True;
    read_globals();
    return map_find(&global_names, hash_of_name(symbols, index)) != NULL ||
           ELF64_ST_BIND(symbol->st_info) == STB_WEAK;
}

Bool dynamic_is_sure_to_bind(const Object *object)
{
    ElfFile file;
    if (!elf_open(&file, object->path))
        return False;
    SizeT size;
    Symbols symbols = read_symbols(&file);
    Import *imports = read_section(&file, IMPORT_SECTION, &size);
    Bool sure = imports != NULL;
    for (SizeT i = 0; sure && i < size / sizeof *imports; i++)
        sure = has_definition(&symbols, VG_WORDSIZE == 8 ? ELF64_R_SYM(imports[i].r_info)
                                                         : ELF32_R_SYM(imports[i].r_info));
    VG_(free)(imports);
    free_symbols(&symbols);
    elf_close(&file);
    return sure;
}
