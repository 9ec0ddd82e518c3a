/* The functions that clang's OpenMP code calls, over those that gcc's calls. Each starts with a source location
 * and a thread's id, which gcc's library has no use for. clang numbers every loop's iterations from zero, by one. */
#include <omp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CALL void *location, int thread

void GOMP_parallel(void (*)(void *), void *, unsigned threads, unsigned flags);
void GOMP_parallel_start(void (*)(void *), void *, unsigned threads);
void GOMP_task(void (*)(void *), void *, void *copy, long size, long align, bool defer, unsigned flags, void *depend,
               int priority, void *detach);
typedef bool LoopStart(long start, long end, long step, long schedule, long chunk, long *first, long *past, void *,
                       void *);
LoopStart GOMP_loop_start, GOMP_loop_ordered_start;
bool GOMP_loop_runtime_next(long *, long *), GOMP_loop_ordered_runtime_next(long *, long *), GOMP_single_start(void);
void GOMP_critical_name_start(void *), GOMP_critical_name_end(void *), GOMP_single_copy_end(void *);
void GOMP_parallel_end(void), GOMP_loop_end_nowait(void), GOMP_barrier(void), GOMP_ordered_start(void),
    GOMP_ordered_end(void), GOMP_critical_start(void), GOMP_critical_end(void), GOMP_taskwait(void),
    GOMP_taskgroup_start(void), GOMP_taskgroup_end(void), *GOMP_single_copy_start(void);

static void require(bool condition, const char *limit) {
    if (condition) return;
    fprintf(stderr, "warploom: error: OpenMP in a .cu file is limited to %s\n", limit);
    abort();
}

/* Parallel regions. The outlined body takes each variable as a word, and ignores any words beyond its own. */

typedef struct {
    void (*body)(int *, int *, ...);
    void *words[128];
} Region;

#define WORDS_4(w) (w)[0], (w)[1], (w)[2], (w)[3]
#define WORDS_16(w) WORDS_4(w), WORDS_4(w + 4), WORDS_4(w + 8), WORDS_4(w + 12)
#define WORDS_64(w) WORDS_16(w), WORDS_16(w + 16), WORDS_16(w + 32), WORDS_16(w + 48)

static void enter(void *data) {
    Region *region = data;
    int thread = 0;
    region->body(&thread, &thread, WORDS_64(region->words), WORDS_64(region->words + 64));
}

static _Thread_local int next_team_size;

int __kmpc_global_thread_num(void *location) { return 0; }
void __kmpc_push_num_threads(CALL, int count) { next_team_size = count; }
void __kmpc_push_proc_bind(CALL, int binding) {}
void __kmpc_serialized_parallel(CALL) { next_team_size = 0, GOMP_parallel_start(NULL, NULL, 1); }
void __kmpc_end_serialized_parallel(CALL) { GOMP_parallel_end(); }

void __kmpc_fork_call(void *location, int count, void (*body)(int *, int *, ...), ...) {
    require(count <= 128, "128 shared variables in a region");
    Region region = {body};
    va_list words;
    va_start(words, body);
    for (int at = 0; at < count; at++) region.words[at] = va_arg(words, void *);
    va_end(words);
    int size = next_team_size;
    next_team_size = 0;
    GOMP_parallel(enter, &region, size, 0);
}

/* Loops. */

enum { STATIC_CHUNKS = 33, STATIC, DYNAMIC, GUIDED, RUNTIME, AUTOMATIC, ORDERED = 32, WITHOUT_MODIFIERS = 0xff };

typedef struct {
    long first, past, end;
    bool is_ordered, is_new, has_chunk;
} Loop;

static Loop *current_loop(void) {
    static _Thread_local Loop loops[16];
    require(omp_get_level() < 16, "15 nested regions");
    return &loops[omp_get_level()];
}

static void start_loop(int schedule, long start, long end, long chunk) {
    static const long in_gomp[] = {1, 1, 2, 3, 0, 1};
    Loop *loop = current_loop();
    schedule &= WITHOUT_MODIFIERS;
    *loop = (Loop){.end = end, .is_ordered = schedule >= STATIC_CHUNKS + ORDERED, .is_new = true};
    if (loop->is_ordered) schedule -= ORDERED;
    if (schedule > AUTOMATIC) schedule = GUIDED;
    if (schedule == STATIC || schedule == AUTOMATIC) chunk = 0;
    LoopStart *begin = loop->is_ordered ? GOMP_loop_ordered_start : GOMP_loop_start;
    long kind = in_gomp[schedule - STATIC_CHUNKS];
    loop->has_chunk = begin(start, end, 1, kind, chunk, &loop->first, &loop->past, NULL, NULL);
}

static Loop *next_chunk(void) {
    Loop *loop = current_loop();
    bool (*next)(long *, long *) = loop->is_ordered ? GOMP_loop_ordered_runtime_next : GOMP_loop_runtime_next;
    if (!loop->is_new) loop->has_chunk = next(&loop->first, &loop->past);
    loop->is_new = false;
    if (!loop->has_chunk) GOMP_loop_end_nowait();
    return loop->has_chunk ? loop : NULL;
}

/* Bounds include both ends. A static loop's thread takes one range, or one in every `stride` iterations. */
#define LOOPS(suffix, Index, Step) \
    void __kmpc_for_static_init_##suffix(CALL, int schedule, int *is_last, Index *lower, Index *upper, \
                                         Step *stride, Step step, Step chunk) { \
        uint64_t me = omp_get_thread_num(), team = omp_get_num_threads(), count = (Index)(*upper - *lower + 1); \
        uint64_t size = count / team + (me < count % team), skipped = me * size + (me < count % team ? 0 : count % team); \
        *stride = count; \
        *is_last = size > 0 && skipped + size == count; \
        if ((schedule & WITHOUT_MODIFIERS) != STATIC) { \
            size = chunk < 1 ? 1 : (uint64_t)chunk > count ? count : chunk; \
            skipped = me * size < count ? me * size : count; \
            *stride = team * size < count ? team * size : count; \
            *is_last = me == (count - 1) / size % team; \
        } \
        *lower += skipped; \
        *upper = *lower + size - 1; \
    } \
    void __kmpc_dispatch_init_##suffix(CALL, int schedule, Index lower, Index upper, Step step, Step chunk) { \
        start_loop(schedule, lower, (long)upper + 1, chunk); \
    } \
    int __kmpc_dispatch_next_##suffix(CALL, int *is_last, Index *lower, Index *upper, Step *step) { \
        Loop *loop = next_chunk(); \
        if (loop) *lower = loop->first, *upper = loop->past - 1, *step = 1, *is_last = loop->past == loop->end; \
        return loop != NULL; \
    } \
    void __kmpc_dispatch_fini_##suffix(CALL) {}

LOOPS(4, int32_t, int32_t)
LOOPS(4u, uint32_t, int32_t)
LOOPS(8, int64_t, int64_t)
LOOPS(8u, uint64_t, int64_t)

void __kmpc_for_static_fini(CALL) {}
void __kmpc_dispatch_deinit(CALL) {}
void __kmpc_ordered(CALL) { GOMP_ordered_start(); }
void __kmpc_end_ordered(CALL) { GOMP_ordered_end(); }

/* Synchronisation. */

void __kmpc_barrier(CALL) { GOMP_barrier(); }
void __kmpc_flush(void *location) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
int __kmpc_master(CALL) { return omp_get_thread_num() == 0; }
int __kmpc_masked(CALL, int chosen) { return omp_get_thread_num() == chosen; }
int __kmpc_single(CALL) { return GOMP_single_start(); }
void __kmpc_end_master(CALL) {}
void __kmpc_end_masked(CALL) {}
void __kmpc_end_single(CALL) {}

/* Critical sections without a name share their lock with those in gcc's objects. */
extern char unnamed[] __asm__(".gomp_critical_user_.var") __attribute__((weak));
void __kmpc_critical(CALL, void *lock) { lock == unnamed ? GOMP_critical_start() : GOMP_critical_name_start(lock); }
void __kmpc_end_critical(CALL, void *lock) { lock == unnamed ? GOMP_critical_end() : GOMP_critical_name_end(lock); }
void __kmpc_critical_with_hint(CALL, void *lock, unsigned hint) { __kmpc_critical(location, thread, lock); }

/* The answer 1 has the caller combine its own values with the shared ones, and then call the end. */
#define REDUCTION CALL, int count, size_t size, void *values, void *combine, void *lock
int __kmpc_reduce_nowait(REDUCTION) { return GOMP_critical_name_start(lock), 1; }
int __kmpc_reduce(REDUCTION) { return GOMP_critical_name_start(lock), 1; }
void __kmpc_end_reduce_nowait(CALL, void *lock) { GOMP_critical_name_end(lock); }
void __kmpc_end_reduce(CALL, void *lock) { GOMP_critical_name_end(lock), GOMP_barrier(); }

void __kmpc_copyprivate(CALL, size_t size, void *values, void (*copy)(void *, void *), int is_source) {
    /* The thread that gcc's library picks lends the place in which the source shows its values. */
    void *own_place, **place = GOMP_single_copy_start();
    if (!place) GOMP_single_copy_end(place = &own_place);
    if (is_source) *place = values;
    GOMP_barrier();
    if (!is_source) copy(values, *place);
    GOMP_barrier();
}

/* Tasks. One with dependences runs at once, so all that it can depend on have finished. */

typedef struct Task {
    void *shared;
    int (*body)(int, struct Task *);
    int part;
    int (*destroy)(int, struct Task *);
} Task;

/* Comes before each task, and keeps the task's private variables aligned. */
typedef struct {
    _Alignas(64) bool has_destructors, has_started;
} Header;

Task *__kmpc_omp_task_alloc(CALL, int flags, size_t size, size_t shared_size, int (*body)(int, Task *)) {
    size = (size + 63) / 64 * 64;
    Header *header = aligned_alloc(64, sizeof *header + size + (shared_size + 63) / 64 * 64);
    require(header, "the tasks that fit in memory");
    *header = (Header){.has_destructors = flags & 8};
    Task *task = (Task *)(header + 1);
    *task = (Task){(char *)task + size, body};
    return task;
}

void __kmpc_omp_task_begin_if0(CALL, Task *task) { ((Header *)task)[-1].has_started = true; }

void __kmpc_omp_task_complete_if0(CALL, Task *task) {
    if (((Header *)task)[-1].has_destructors) task->destroy(0, task);
    free((Header *)task - 1);
}

static void run_task(void *data) {
    Task *task = *(Task **)data;
    __kmpc_omp_task_begin_if0(NULL, 0, task);
    task->body(0, task);
    __kmpc_omp_task_complete_if0(NULL, 0, task);
}

static int submit(Task *task, bool defer) {
    /* An untied task submits itself again for each of its parts. */
    if (((Header *)task)[-1].has_started) return task->body(0, task);
    GOMP_task(run_task, &task, NULL, sizeof task, sizeof task, defer, 0, NULL, 0, NULL);
    return 0;
}

#define DEPENDENCES int count, void *list, int other_count, void *other_list
int __kmpc_omp_task(CALL, Task *task) { return submit(task, true); }
int __kmpc_omp_task_with_deps(CALL, Task *task, DEPENDENCES) { return submit(task, false); }
void __kmpc_omp_taskwait_deps_51(CALL, DEPENDENCES, int no_wait) {}
int __kmpc_omp_taskwait(CALL) { return GOMP_taskwait(), 0; }
int __kmpc_omp_taskyield(CALL, int part) { return 0; }
void __kmpc_taskgroup(CALL) { GOMP_taskgroup_start(); }
void __kmpc_end_taskgroup(CALL) { GOMP_taskgroup_end(); }
