// Info objects, for the calls that take or give hints.
#pragma once

#include "process.h"

struct info;

struct info *cmpi_new_info(MPI_Info *handle);
void cmpi_add_hint(struct info *info, const char *key, const char *value);
// Finds a key's value, or NULL.
int cmpi_find_hint(const char **value, MPI_Info handle, const char *key);
