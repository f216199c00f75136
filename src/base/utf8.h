/* Text from a trace is taken as UTF-8, and may be anything. */
#pragma once

#include "base/buffer.h"

enum { REPLACEMENT = 0xfffd };

/* A byte that is not valid UTF-8 is a character of its own, so that it can be told from others. It
 * has a surrogate's number, which no text has, and is written and measured as \xe9. */
enum { STRAY_BYTES = 0xdc00, STRAY_WIDTH = 4 };

static inline bool utf8_is_stray(uint32_t character)
{
    return (character & ~0xffU) == STRAY_BYTES;
}

/* Removes the first character. */
uint32_t utf8_take(Text *text);
bool utf8_is_valid(Text text);
/* Has a terminator. */
typedef struct {
    char text[STRAY_WIDTH + 1];
} StraySpelling;
StraySpelling utf8_spell_stray(uint32_t character);
void utf8_add(Buffer *buffer, uint32_t character);
/* The character itself, or a stand-in for one that would control or reorder a terminal. */
uint32_t utf8_harmless(uint32_t character);
/* In cells of a terminal, for a harmless character. */
size_t utf8_character_width(uint32_t character);
size_t utf8_width(Text text);
/* Removes as much from the front as fits in so many cells. */
Text utf8_take_cells(Text *text, size_t cells);
/* As much of its end as fits. */
Text utf8_last_cells(Text text, size_t cells);
void utf8_add_harmless(Buffer *buffer, Text text);
/* The same, and returns its width. */
size_t utf8_add_measured(Buffer *buffer, Text text);
