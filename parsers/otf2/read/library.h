/* Opens an archive with libotf2. */
#pragma once

#include <otf2/otf2.h>

/* Keeps the library from printing. It comes before any other call. */
void library_silence(void);
/* A handle for one thread alone, which so needs no locks. NULL if the anchor is unsound. */
OTF2_Reader *library_open(const char *anchor);
