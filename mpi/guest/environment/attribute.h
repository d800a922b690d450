// Attributes and names, which communicators, datatypes and windows have alike. They are
// kept by their owner's handle, so predefined owners can be constant.
#pragma once

#include "process.h"

// Checks a handle of one of those kinds, and makes it the call's scope if it can be one.
int cmpi_check_owner(int owner, int kind);

int cmpi_copy_attributes(int from, int to);
int cmpi_delete_attributes(int owner);
void cmpi_delete_name(int owner);

int cmpi_create_keyval(int kind, MPI_Comm_copy_attr_function *copy,
                       MPI_Comm_delete_attr_function *delete, int *result, void *extra);
int cmpi_free_keyval(int kind, int *handle);
int cmpi_set_attribute(int owner, int kind, int key, void *value);
int cmpi_get_attribute(int owner, int kind, int key, void **value, int *flag);
int cmpi_delete_attribute(int owner, int kind, int key);
