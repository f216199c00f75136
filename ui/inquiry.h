/* Asking the terminal what it can show. Its answers come in among the keys: soon, late, in pieces
 * or never. Only what every terminal either answers or ignores is asked. */
#pragma once

#include "export/canvas.h"

typedef struct {
    unsigned open;   /* rounds of questions whose last answer has not come */
    double deadline; /* after which nobody waits for them */
    char held[128];  /* what may be the beginning of an answer */
    size_t held_count;

    bool answered;
    bool named, multiplexer, kitty, sixel;
    bool asked_registers;
    uint64_t registers; /* the colours that a sixel picture may have, or 0 if unknown */
    Colour background;
    size_t cell_width, cell_height;
} Inquiry;

/* Writes the questions to standard output, unless the terminal is known to mistake them. */
void inquiry_ask(Inquiry *inquiry, Display display);
/* Asks what the answers so far have made safe to ask, if anything. */
void inquiry_follow_up(Inquiry *inquiry);
/* Returns false, and forgets what was held, if the byte can be no part of an answer. */
bool inquiry_take(Inquiry *inquiry, char byte);
/* Whether what is held is surely no key. */
bool inquiry_is_in_answer(const Inquiry *inquiry);
/* For how many milliseconds more an answer is worth waiting for. */
int inquiry_patience(const Inquiry *inquiry);
/* Reads answers for that long at most, and drops all else. It is safe in a signal handler. */
void inquiry_wait(Inquiry *inquiry, int file, int milliseconds);
/* For a signal handler, which knows only that an answer is due. */
void inquiry_drain(void);
/* The display, improved by the answers. `wish` is the value of --graphics, or NULL. */
Display inquiry_display(const Inquiry *inquiry, Display display, const char *wish);
