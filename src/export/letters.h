/* Each name of a picture has a letter, for where colours cannot tell them apart. */
#pragma once

#include "export/canvas.h"
#include "views/picture.h"

typedef struct {
    const Trace *trace;
    Dict of_name;
    bool taken[128];
} Letters;

/* The names of the legend choose first. */
Letters letters_of(const Picture *picture);
void letters_free(Letters *letters);
uint32_t letters_get(Letters *letters, Name name);

/* What stands for a level of heat, from 0 to 1. */
uint32_t letters_shade(double level);
