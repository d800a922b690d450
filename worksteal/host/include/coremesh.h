/* What a work-stealing program can use of coremesh.h on the host, which has no devices. */
#ifndef COREMESH_H
#define COREMESH_H

#include <worksteal.h>

#define coremesh_core_id worksteal_core
#define coremesh_core_count worksteal_cores

/* Regions show in the trace that COREMESH_TRACE asks for. */
void coremesh_region_begin(const char *name);
void coremesh_region_end(const char *name);

#endif
