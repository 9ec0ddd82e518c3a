/* Found only where clang's own OpenMP library is not installed, since clang cannot read gcc's header.
 * These functions are in gcc's library too. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

int omp_get_dynamic(void);
int omp_get_max_threads(void);
int omp_get_nested(void);
int omp_get_num_procs(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);
double omp_get_wtick(void);
double omp_get_wtime(void);
int omp_in_parallel(void);
void omp_set_dynamic(int enabled);
void omp_set_nested(int enabled);
void omp_set_num_threads(int count);

#ifdef __cplusplus
}
#endif
