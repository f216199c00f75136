/* Where the user is, written in memory that outlasts the process, for the next one to go on from.
 * See spare.h. */
#pragma once

#include "ui/tui/actions.h"

typedef struct Memento Memento;

/* Processes that are forked later share it. */
Memento *memento_new(void);
void memento_free(Memento *memento);

/* Notes the state that was last shown, and the latest steps that led to it. */
void memento_write(Memento *memento, const Browser *browser);
/* Leaves the browser alone unless a whole one was written. */
void memento_read(const Memento *memento, Browser *browser);

/* Counts a loss of the browser, and returns how many there have been since the last key. */
unsigned memento_count_loss(Memento *memento);
void memento_note_key(Memento *memento);
