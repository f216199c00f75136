/* Asking the terminal what it can show, before a picture is printed on it. */
#pragma once

#include "export/result.h"
#include "ui/cli/options.h"
#include "ui/inquiry.h"

typedef struct {
    Inquiry inquiry;
    bool listening;
    int keyboard;
} Printing;

/* Improves the export's display. It waits only briefly for the answers. */
void printing_begin(Printing *printing, const Options *options, bool terminal, Export *export);
/* Takes the answers that came too late, which would otherwise be typed into the shell. */
void printing_end(Printing *printing);
