/* The metadata events in which a converted trace says what Chrome's JSON has no words for. */
#pragma once

#include "parsers/write/extract.h"

#define NOTE_EVENT "ranklet_note"

/* Each event begins with a comma. */
void chrome_write_notes(const Extract *extract, Output *output);
