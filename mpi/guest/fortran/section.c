#include "section.h"

#include "../messages/request.h"
#include "../windows/window.h"

#include <stdlib.h>
#include <string.h>

typedef CFI_CDESC_T(CFI_MAX_RANK) any_section;

struct section_copy {
    struct section_copy *next;
    any_section section;
    size_t size;
    char *bytes;
    char *before; // what the bytes were when they were loaded; NULL if MPI only reads them
};

bool cmpi_has_gaps(const CFI_cdesc_t *section) {
    bool gaps = false;
    CFI_index_t size = section->elem_len;
    for (const CFI_dim_t *dim = section->dim; dim < section->dim + section->rank; dim++) {
        if (dim->extent <= 0) // it is empty, or of assumed size
            return false;
        gaps |= dim->extent > 1 && dim->sm != size;
        size *= dim->extent;
    }
    return gaps && size > 0 && section->base_addr;
}

// Moves to the next column, in Fortran's order. A column is all of the first dimension.
static char *next_column(const any_section *section, CFI_index_t *indices, char *column) {
    for (int d = 1; d < section->rank; d++) {
        const CFI_dim_t *dim = &section->dim[d];
        if (++indices[d] < dim->extent)
            return column + dim->sm;
        column -= (dim->extent - 1) * dim->sm;
        indices[d] = 0;
    }
    return column;
}

// The runs of bytes of each column.
struct runs {
    size_t size, count;
    MPI_Aint stride;
};

static struct runs runs_of(const any_section *section) {
    const CFI_dim_t *first = section->dim;
    return first->sm == (CFI_index_t)section->elem_len
               ? (struct runs){first->extent * section->elem_len, 1, 0}
               : (struct runs){section->elem_len, first->extent, first->sm};
}

static void load(struct section_copy *copy) {
    CFI_index_t indices[CFI_MAX_RANK] = {0};
    struct runs runs = runs_of(&copy->section);
    char *column = copy->section.base_addr;
    for (size_t at = 0; at < copy->size; at += runs.size * runs.count) {
        cmpi_copy_runs(copy->bytes + at, runs.size, column, runs.stride, runs.size, runs.count);
        column = next_column(&copy->section, indices, column);
    }
    if (copy->before)
        memcpy(copy->before, copy->bytes, copy->size);
}

static inline void store_changed_bytes(char *run, const char *now, const char *before,
                                       size_t size) {
    for (size_t i = 0; i < size; i++)
        if (now[i] != before[i])
            run[i] = now[i];
}

// A word that the program has left alone can be stored whole.
static inline void store_changed_words(char *run, const char *now, const char *before,
                                       size_t size) {
    for (size_t i = 0; i < size; i += sizeof(any_32_bits)) {
        any_32_bits *word = (any_32_bits *)(run + i);
        if (UNLIKELY(*word != *(const any_32_bits *)(before + i)))
            store_changed_bytes(run + i, now + i, before + i, sizeof *word);
        else
            *word = *(const any_32_bits *)(now + i);
    }
}

static void store(struct section_copy *copy) {
    CFI_index_t indices[CFI_MAX_RANK] = {0};
    struct runs runs = runs_of(&copy->section);
    char *column = copy->section.base_addr;
    const char *now = copy->bytes, *before = copy->before, *end = now + copy->size;
    for (; now < end; column = next_column(&copy->section, indices, column)) {
        bool aligned = ((uintptr_t)column | runs.stride | runs.size) % sizeof(any_32_bits) == 0;
        char *run = column;
        for (size_t i = 0; i < runs.count; i++) {
            if (aligned)
                store_changed_words(run, now, before, runs.size);
            else
                store_changed_bytes(run, now, before, runs.size);
            run += runs.stride, now += runs.size, before += runs.size;
        }
    }
    memcpy(copy->before, copy->bytes, copy->size);
}

void *cmpi_open_section(const CFI_cdesc_t *section, bool written, struct section_copy **copies) {
    if (!cmpi_has_gaps(section))
        return section->base_addr;
    struct section_copy *copy = cmpi_new(1, sizeof *copy);
    memcpy(&copy->section, section, sizeof *section + section->rank * sizeof *section->dim);
    copy->size = section->elem_len;
    for (int d = 0; d < section->rank; d++)
        copy->size *= section->dim[d].extent;
    copy->bytes = cmpi_resize(NULL, written ? 2 : 1, copy->size);
    copy->before = written ? copy->bytes + copy->size : NULL;
    load(copy);
    copy->next = *copies;
    *copies = copy;
    return copy->bytes;
}

void *cmpi_open_array(const struct array *array, bool written, struct section_copy **copies) {
    if (array->rank == 0)
        return array->base;
    any_section section;
    section.base_addr = array->base;
    section.elem_len = array->element_size;
    section.rank = array->rank;
    ptrdiff_t span = array->span ? array->span : (ptrdiff_t)array->element_size;
    for (int d = 0; d < array->rank; d++) {
        section.dim[d].extent = array->dimensions[d].upper - array->dimensions[d].lower + 1;
        section.dim[d].sm = array->dimensions[d].stride * span;
    }
    return cmpi_open_section((CFI_cdesc_t *)&section, written, copies);
}

void cmpi_load_sections(struct section_copy **copies) {
    for (struct section_copy *copy = *copies; copy; copy = copy->next)
        load(copy);
}

void cmpi_store_sections(struct section_copy **copies) {
    for (struct section_copy *copy = *copies; copy; copy = copy->next)
        if (copy->before)
            store(copy);
}

void cmpi_free_sections(struct section_copy **copies) {
    for (struct section_copy *copy; (copy = *copies); free(copy)) {
        *copies = copy->next;
        free(copy->bytes);
    }
}

void cmpi_close_sections(struct section_copy **copies, MPI_Request handle) {
    struct request *request = (struct request *)cmpi_lookup(handle, MPI_REQUEST_NULL);
    if (request) {
        request->sections = *copies;
        return;
    }
    cmpi_store_sections(copies);
    cmpi_free_sections(copies);
}
