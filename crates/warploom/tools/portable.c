/* What `--portable` links in place of the shims: the core library's bytes, a loader for them, and each
 * CUDA function as a jump through a slot that the loader fills. symbols.h lists the functions. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
#define JUMP(slot) "jmp *" slot "(%rip)"
#elif defined(__aarch64__)
#define JUMP(slot) "adrp x16, " slot "\nldr x16, [x16, :lo12:" slot "]\nbr x16"
#endif

#define SYMBOL(name) \
    __attribute__((used)) static void *slot_##name; \
    __asm__(".pushsection .text\n.p2align 2\n.globl " #name "\n.type " #name ", %function\n" #name ":\n" \
            JUMP("slot_" #name) "\n.popsection");
#include "symbols.h"
#undef SYMBOL

__asm__(".pushsection .rodata\ncore_start:\n.incbin \"libwarploom_core.so\"\ncore_end:\n.popsection");
__attribute__((visibility("hidden"))) extern const char core_start[], core_end[];

static void fail(const char *reason) {
    fprintf(stderr, "warploom: error: cannot load the CUDA library inside this program: %s\n", reason);
    _exit(127);
}

/* Programs' own priorities start at 101, which is when their device code is registered. */
__attribute__((constructor(100))) static void load_core(void) {
    int file = memfd_create("libwarploom_core.so", MFD_CLOEXEC);
    if (file < 0) fail(strerror(errno));
    for (const char *next = core_start; next < core_end;) {
        ssize_t written = write(file, next, core_end - next);
        if (written < 0) fail(strerror(errno));
        next += written;
    }
    /* The file stays open: the loader knows a library by its path, which must not come to mean another. */
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), file);
    void *core = dlopen(path, RTLD_NOW);
    if (!core) fail(dlerror());
#define SYMBOL(name) slot_##name = dlsym(core, "warploom_" #name);
#include "symbols.h"
}
