/* The list of codecs, and which of them a file needs. */
#pragma once

#include "base/codec.h"

/* Ends with NULL. */
extern const Codec *const CODECS[];

/* Each is NULL for what is not compressed. */
const Codec *codec_recognise(Text head);
const Codec *codec_for_path(Text path);
/* The path without a codec's extension. */
Text codec_stem(Text path);
/* The names that a file of `base` and `extension` may have: plain ones before compressed ones, and
 * with extensions in small letters or in capitals. The caller frees the list. */
Paths codec_file_names(Text base, const char *extension, Arena *arena);
/* Those of them that exist. */
Paths codec_find_files(Text base, const char *extension, Arena *arena);
