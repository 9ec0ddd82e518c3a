/* The CUDA functions for a program that is linked with none of our shared libraries. Each is a jump through a
 * slot, which is filled from the core library at start-up. SYMBOLS names the file that lists them.
 *
 * As `libcudart_static.a`, this looks for the core library, because any linker may be given that archive with
 * no other library and no rpath. With PORTABLE, it holds the core library's bytes. */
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

/* Hidden, or a library's constructor could call the program's copy before its slots are filled. */
#define SYMBOL(name) \
    __attribute__((used)) static void *slot_##name; \
    __asm__(".pushsection .text\n.p2align 2\n.globl " #name "\n.hidden " #name "\n.type " #name ", %function\n" \
            #name ":\n" JUMP("slot_" #name) "\n.popsection");
#include SYMBOLS
#undef SYMBOL

static void fail(const char *reason) {
    fprintf(stderr, "warploom: error: cannot load this program's CUDA library: %s\n", reason);
#ifndef PORTABLE
    fputs("  help: start the program with `warploom run` or `warploom exec --`\n", stderr);
#endif
    _exit(127);
}

#ifdef PORTABLE
__asm__(".pushsection .rodata\ncore_start:\n.incbin \"libwarploom_core.so\"\ncore_end:\n.popsection");
__attribute__((visibility("hidden"))) extern const char core_start[], core_end[];

static void *open_core(void) {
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
    return dlopen(path, RTLD_NOW);
}
#else
/* Unpacking the toolkit writes its folder over this text. */
__attribute__((visibility("hidden"))) char warploom_toolkit[4096] = "@WARPLOOM_TOOLKIT@";

static void *open_core(void) {
    char path[sizeof warploom_toolkit + 32];
    snprintf(path, sizeof path, "%s/lib64/libwarploom_core.so", warploom_toolkit);
    /* By name first, which also finds one that is loaded already. */
    void *core = dlopen("libwarploom_core.so", RTLD_NOW);
    return core ? core : dlopen(path, RTLD_NOW);
}
#endif

/* Programs' own priorities start at 101, which is when their device code is registered. */
__attribute__((constructor(100))) static void load_core(void) {
    void *core = open_core();
    if (!core) fail(dlerror());
#define SYMBOL(name) slot_##name = dlsym(core, "warploom_" #name);
#include SYMBOLS
}
