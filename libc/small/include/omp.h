/* As on Linux without -fopenmp, this header may be included but its functions cannot be called. */
#ifndef _OMP_H
#define _OMP_H

#define __NO_OPENMP __attribute__((__error__("OpenMP is not available: build with --isa rv64")))

void omp_set_num_threads(int) __NO_OPENMP;
int omp_get_num_threads(void) __NO_OPENMP;
int omp_get_max_threads(void) __NO_OPENMP;
int omp_get_thread_num(void) __NO_OPENMP;
double omp_get_wtime(void) __NO_OPENMP;

#endif
