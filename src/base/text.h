/* A run of bytes that belongs to someone else. It may hold any byte and has no terminator. */
#pragma once

#include "base/memory.h"

#include <stdarg.h>

typedef struct {
    const char *at;
    size_t size;
} Text;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})
/* For printf's "%.*s". SHOWN is cut to a length that suits a message. */
#define WHOLE(text) (int)(text).size, (text).at ? (text).at : ""
#define SHOWN(text) (int)MIN((text).size, 80), (text).at ? (text).at : ""

static inline Text text_of(const char *string)
{
    return string ? (Text){string, strlen(string)} : TEXT("");
}

static inline Text text_between(const char *from, const char *to)
{
    return (Text){from, (size_t)(to - from)};
}

/* A Text may be all zeros, and C lets nothing be added to NULL. The test costs no instruction. */
static inline const char *text_end(Text text)
{
    return text.size ? text.at + text.size : text.at;
}

static inline Text text_after(Text text, size_t count)
{
    count = MIN(count, text.size);
    return (Text){text_end((Text){text.at, count}), text.size - count};
}

static inline bool text_holds(Text text, const void *address)
{
    return (uintptr_t)address - (uintptr_t)text.at < text.size;
}

static inline bool text_equal(Text a, Text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.at, b.at, a.size) == 0);
}

static inline bool text_is(Text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_starts(Text text, const char *prefix)
{
    size_t size = strlen(prefix);
    return text.size >= size && memcmp(text.at, prefix, size) == 0;
}

/* Removes the prefix if it is there. */
static inline bool text_take(Text *text, const char *prefix)
{
    if (!text_starts(*text, prefix))
        return false;
    *text = text_after(*text, strlen(prefix));
    return true;
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool is_letter(char byte)
{
    return (byte | 32) >= 'a' && (byte | 32) <= 'z';
}

static inline bool is_blank(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool is_word(char byte)
{
    return is_digit(byte) || is_letter(byte) || byte == '_';
}

static inline Text text_trim_end(Text text)
{
    while (text.size && is_blank(text.at[text.size - 1]))
        text.size--;
    return text;
}

Text text_trim(Text text);
bool text_ends(Text text, const char *suffix);
bool text_is_folded(Text text, const char *string);
const char *text_find(Text text, const char *needle);
/* Removes everything up to and including the needle, if it is there. */
bool text_skip_past(Text *text, const char *needle);
/* Removes and returns what comes before the separator, or all that is left. */
Text text_cut(Text *text, char separator);
/* Removes and returns the next run of bytes that are not blank. */
Text text_word(Text *text);
/* Orders runs of digits by their value, so that rank-2 comes before rank-10. */
int text_compare(Text a, Text b);
/* The copy has a terminator. */
Text text_keep(Arena *arena, Text text);
/* The caller frees it. */
__attribute__((format(printf, 1, 0))) char *text_vformat(const char *format, va_list arguments);
PRINTF(2) Text text_format(Arena *arena, const char *format, ...);

/* Remembers which of several candidates is closest to a mistyped word. */
typedef struct {
    Text typed, best;
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, Text candidate);
