/* Text from a trace is taken as UTF-8, and may be anything. */
#pragma once

#include "base/buffer.h"

enum { REPLACEMENT = 0xfffd };

/* Removes the first character. A byte that is not valid UTF-8 gives REPLACEMENT. */
uint32_t utf8_take(Text *text);
void utf8_add(Buffer *buffer, uint32_t character);
/* The character itself, or a stand-in for one that would control or reorder a terminal. */
uint32_t utf8_harmless(uint32_t character);
/* In cells of a terminal, for a harmless character. */
size_t utf8_character_width(uint32_t character);
size_t utf8_width(Text text);
void utf8_add_harmless(Buffer *buffer, Text text);
