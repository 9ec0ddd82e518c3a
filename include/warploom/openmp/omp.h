/* OpenMP's functions for .cu files, with the layouts of gcc's library. clang cannot read gcc's own header. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef struct { int state; } omp_lock_t;
typedef struct { void *state[2]; } omp_nest_lock_t;
typedef enum omp_sched_t { omp_sched_static = 1, omp_sched_dynamic, omp_sched_guided, omp_sched_auto } omp_sched_t;
typedef enum omp_proc_bind_t {
    omp_proc_bind_false, omp_proc_bind_true, omp_proc_bind_master, omp_proc_bind_close, omp_proc_bind_spread
} omp_proc_bind_t;

int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void), omp_get_thread_limit(void);
int omp_get_num_procs(void), omp_get_num_places(void), omp_get_place_num(void);
int omp_get_num_devices(void), omp_get_default_device(void), omp_is_initial_device(void);
int omp_in_parallel(void), omp_in_final(void), omp_get_dynamic(void), omp_get_nested(void);
int omp_get_level(void), omp_get_active_level(void), omp_get_max_active_levels(void);
int omp_get_ancestor_thread_num(int level), omp_get_team_size(int level);
void omp_set_num_threads(int count), omp_set_dynamic(int enabled), omp_set_nested(int enabled);
void omp_set_max_active_levels(int levels), omp_set_default_device(int device);
void omp_set_schedule(omp_sched_t kind, int chunk), omp_get_schedule(omp_sched_t *kind, int *chunk);
omp_proc_bind_t omp_get_proc_bind(void);
double omp_get_wtime(void), omp_get_wtick(void);

void omp_init_lock(omp_lock_t *), omp_destroy_lock(omp_lock_t *);
void omp_set_lock(omp_lock_t *), omp_unset_lock(omp_lock_t *);
void omp_init_nest_lock(omp_nest_lock_t *), omp_destroy_nest_lock(omp_nest_lock_t *);
void omp_set_nest_lock(omp_nest_lock_t *), omp_unset_nest_lock(omp_nest_lock_t *);
int omp_test_lock(omp_lock_t *), omp_test_nest_lock(omp_nest_lock_t *);

#ifdef __cplusplus
}
#endif
