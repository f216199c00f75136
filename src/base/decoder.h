/* A compressed stream of any number of members, read from a file descriptor. */
#pragma once

#include "base/codecs.h"
#include "base/work.h"

#include <sys/types.h>

typedef struct Decoder Decoder;

/* `start` is what has been read from the file already. */
Decoder *decoder_new(const Codec *codec, int file, Text start, Work *work);
void decoder_free(Decoder *decoder);
/* Like descriptor_read. A damaged stream ends early. */
ssize_t decoder_read(Decoder *decoder, char *into, size_t size);
/* What is wrong with the stream, or NULL. */
const char *decoder_damage(const Decoder *decoder);
/* Whether the damage ended it before the end of its content. */
bool decoder_ends_early(const Decoder *decoder);
/* Bytes of the file. */
uint64_t decoder_consumed(const Decoder *decoder);
