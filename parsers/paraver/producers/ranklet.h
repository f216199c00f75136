/* What marks a trace that we have translated from another format. */
#pragma once

/* The date is fixed, so that equal input gives equal output. */
#define TRANSLATED_HEADER "#Paraver (01/01/1970 at 00:00)"
#define TRANSLATED_PCF \
    "DEFAULT_OPTIONS\n\nLEVEL               THREAD\nUNITS               " \
    "NANOSEC\n\nDEFAULT_SEMANTIC\n"

/* Counters lie where Extrae has increases, and where it has levels. */
enum { TRANSLATED_INCREASES = 44000000, TRANSLATED_LEVELS = 47000000 };
