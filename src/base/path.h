/* The parts of a file's name, and which file a name leads to. */
#pragma once

#include "base/text.h"

typedef ARRAY(const char *) Paths;

/* What follows the last slash. */
Text path_name(Text path);
/* Up to and including the last slash; empty if there is none. */
Text path_directory(Text path);
/* From the name's last dot on; empty if there is none. */
Text path_extension(Text path);
/* All but the extension. */
Text path_stem(Text path);
/* In any case, since some file systems and copies put names in capitals. */
bool path_has_extension(Text path, const char *extension);

typedef struct {
    uint64_t device, inode;
} FileId;

/* Returns false unless the path leads to a regular file. "-" is standard input. */
bool path_identify(const char *path, FileId *id);
bool path_same_file(const char *a, const char *b);
