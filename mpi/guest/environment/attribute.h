// Attributes and names, which communicators, datatypes and windows have alike. They are
// kept by their owner's handle, so predefined owners can be constant.
#pragma once

#include "process.h"

// Checks a handle of one of those kinds, and makes it the call's scope if it can be one.
int cmpi_check_owner(int owner, int kind);

int cmpi_copy_attributes(int from, int to);
int cmpi_delete_attributes(int owner);
// Takes over an allocated name.
void cmpi_set_name(int owner, char *name);
// Returns NULL unless a name has been set.
const char *cmpi_name_of(int owner);

// C's values are pointers. Fortran's are integers, which C sees through a pointer.
struct value {
    void *word;
    bool is_integer;
};

// Fortran passes all by reference. Its values are of MPI_ADDRESS_KIND, or in MPI-1 default
// integers.
enum convention { FROM_C, FROM_FORTRAN, FROM_NARROW_FORTRAN };
typedef void fortran_copy_function(const int *owner, const int *key, void **extra, void **value,
                                   void **copy, int *wanted, int *code);
typedef void fortran_delete_function(const int *owner, const int *key, void **value, void **extra,
                                     int *code);

struct keyval_callbacks {
    enum convention convention;
    union {
        MPI_Comm_copy_attr_function *copy;
        fortran_copy_function *fortran_copy;
    };
    union {
        MPI_Comm_delete_attr_function *delete;
        fortran_delete_function *fortran_delete;
    };
    void *extra;
};

int cmpi_create_keyval(int kind, struct keyval_callbacks callbacks, int *result);
int cmpi_free_keyval(int kind, int *handle);
int cmpi_set_attribute(int owner, int kind, int key, struct value value);
// Gives the value as C sees it, or else as Fortran does.
int cmpi_get_attribute(int owner, int kind, int key, bool as_integer, void **value, int *flag);
int cmpi_delete_attribute(int owner, int kind, int key);
