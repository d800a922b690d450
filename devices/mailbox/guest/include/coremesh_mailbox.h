/* Each core's mailboxes, numbered from 0, and lost cores. Programs include coremesh.h instead. */
#ifndef COREMESH_MAILBOX_H
#define COREMESH_MAILBOX_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COREMESH_ALL_OTHERS (-1)

/* Sends up to 64 KiB to a core's mailbox, which raises COREMESH_LINE_MAILBOX plus its number there.
   It waits only while that is full. A message to COREMESH_ALL_OTHERS reaches all or none. */
void coremesh_mailbox_send(int core, int mailbox, const void *bytes, size_t size);

/* The size of the oldest message in one of this core's mailboxes, or -1 if there is none. */
long coremesh_mailbox_peek(int mailbox);

/* Takes that message and returns its size, or returns -1. Its sender goes to *sender, unless that
   is NULL. */
long coremesh_mailbox_receive(int mailbox, void *buffer, size_t capacity, int *sender);

/* For the runtime: takes a message that is known to be there, with interrupts off. */
void __coremesh_mailbox_take(int mailbox, void *buffer, size_t capacity);

/* How many cores have been lost, and which was the one with an index from 0. All cores see the same
   list, and a core joins it only after its last message has arrived. */
int coremesh_loss_count(void);
int coremesh_lost_core(int index);

#ifdef __cplusplus
}
#endif

#endif
