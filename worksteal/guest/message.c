#include "message.h"
#include "worker.h"

#include <stdlib.h>

struct letter *cws_new_letter(size_t words) {
    struct letter *letter = cws_allocate(sizeof *letter + words * sizeof *letter->value);
    letter->next = letter->other = NULL;
    letter->words = words;
    return letter;
}

void cws_free_letters(struct letter *list) {
    for (struct letter *next; list; list = next) {
        next = list->next;
        free(list);
    }
}

/* As in a skew heap. */
static void merge(struct letter **heap, struct letter *a, struct letter *b) {
    while (a && b) {
        struct letter *least = a->header.begin < b->header.begin ? a : b;
        b = least == a ? b : a;
        a = least->other;
        least->other = least->next;
        *heap = least;
        heap = &least->next;
    }
    *heap = a ? a : b;
}

void cws_push(struct letter **heap, struct letter *letter) {
    letter->next = letter->other = NULL;
    merge(heap, *heap, letter);
}

struct letter *cws_pop(struct letter **heap) {
    struct letter *least = *heap;
    merge(heap, least->next, least->other);
    return least;
}

void cws_reorder(struct header *header, size_t words) {
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        return;
    unsigned char *bytes = (unsigned char *)header;
    for (size_t at = 0, size; at < sizeof *header + words * sizeof(worksteal_word); at += size) {
        size = at < offsetof(struct header, begin) ? sizeof header->kind : sizeof header->begin;
        for (size_t low = at, high = at + size - 1; low < high; low++, high--) {
            unsigned char byte = bytes[low];
            bytes[low] = bytes[high], bytes[high] = byte;
        }
    }
}

void cws_send_header(struct worker *w, int to, struct header *header, size_t words) {
    enum box box = header->kind == REQUEST ? REQUESTS : LETTERS;
    header->sender = w->id, header->call = w->call, header->losses = w->losses;
    cws_reorder(header, words);
    cws_send(w, to, box, header, sizeof *header + words * sizeof(worksteal_word));
}

void cws_send_value(struct worker *w, int to, struct header header, const worksteal_word *value) {
    w->outgoing->header = header;
    cws_copy(w, w->outgoing->value, value);
    cws_send_header(w, to, &w->outgoing->header, w->job->operation.words);
}
