/* This library has one thread. Shared headers often include this one all the same, so it has the
   types, and only a call is an error. */
#ifndef _PTHREAD_H
#define _PTHREAD_H

#include <sched.h>
#include <time.h>

typedef unsigned long pthread_t;
typedef int pthread_attr_t, pthread_mutex_t, pthread_mutexattr_t, pthread_cond_t, pthread_barrier_t;

#define PTHREAD_MUTEX_INITIALIZER 0
#define PTHREAD_COND_INITIALIZER 0

#define __NO_THREADS __attribute__((__error__("threads are not available: build with --isa rv64")))

int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *) __NO_THREADS;
int pthread_join(pthread_t, void **) __NO_THREADS;
int pthread_mutex_init(pthread_mutex_t *, const pthread_mutexattr_t *) __NO_THREADS;
int pthread_mutex_lock(pthread_mutex_t *) __NO_THREADS;
int pthread_mutex_unlock(pthread_mutex_t *) __NO_THREADS;

#endif
