/* The files that are being sorted: their bytes, in stretches of whole lines, and their header. */
#pragma once

#include "base/sort.h"
#include "parsers/paje/paje.h"

typedef struct {
    Text text; /* never empty, and not padded */
    bool opens_file;
    Keyed *lines;
    size_t count;
    int64_t last_key;
} Stretch;

typedef struct {
    void *at;
    size_t size;
    bool mapped;
} Contents;

typedef struct {
    ARRAY(Contents) files;
    ARRAY(Stretch) stretches;
    const Format *const *formats;
    PajeHeader header;
    Text mark; /* the first file's byte-order mark */
} SortInput;

USE_RESULT bool sort_input_add(SortInput *input, const char *path, Work *work, Error *error);
void sort_input_free(SortInput *input);
