/* Follows a file from its first byte to its last, with ACCESS_ORDER. Of most blocks it reads only
 * the seam: the event that the block's start cuts in two. That shows whether the thread that has
 * parsed the rest began at the right place. */
#pragma once

#include "parsers/chrome/harvest.h"

typedef enum {
    AT_START,
    AT_KEY,    /* of the outer object */
    IN_NESTED, /* this and the next: a value of that object which is not needed */
    IN_STRING,
    AT_EVENT,
    IN_DAMAGE,
    AT_END,
    PAST_END, /* all that follows is left out */
} DocumentStage;

typedef struct {
    Harvest *harvest;
    size_t file;
    DocumentStage stage;
    Nesting nesting;
    bool is_object, has_events, was_damaged;
    Buffer pending;     /* what has come, and could not be read yet */
    uint64_t offset;    /* of that */
    Place line;         /* before its first */
    size_t worth_again; /* the size from which it is tried again */
} Document;

void document_begin(Document *document, size_t file, uint64_t offset);
/* Reads the file's next bytes. Returns whether they end just before an event. */
bool document_read(Document *document, Text text);
/* Passes over whole events, which another harvest has. `line` is that before its text's first. */
void document_pass(Document *document, size_t bytes, size_t newlines, Place line);
/* `is_known_cut` if it has been reported that the file ends early. */
void document_end(Document *document, bool is_known_cut);
