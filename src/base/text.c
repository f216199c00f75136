#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

Text text_trim(Text text)
{
    while (text.size && is_blank(text.at[0]))
        text = text_after(text, 1);
    return text_trim_end(text);
}

bool text_ends(Text text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && text_is(text_after(text, text.size - size), suffix);
}

bool text_is_folded(Text text, const char *string)
{
    return text.size == strlen(string) && (!text.size || !strncasecmp(text.at, string, text.size));
}

const char *text_find(Text text, const char *needle)
{
    return text.size ? memmem(text.at, text.size, needle, strlen(needle)) : NULL;
}

bool text_skip_past(Text *text, const char *needle)
{
    const char *found = text_find(*text, needle);
    if (found)
        *text = text_between(found + strlen(needle), text_end(*text));
    return found != NULL;
}

Text text_cut(Text *text, char separator)
{
    const char *found = text->size ? memchr(text->at, separator, text->size) : NULL;
    Text head = found ? text_between(text->at, found) : *text;
    if (text->size)
        *text = text_after(*text, head.size + 1);
    return head;
}

Text text_word(Text *text)
{
    size_t from = 0;
    while (from < text->size && is_blank(text->at[from]))
        from++;
    size_t to = from;
    while (to < text->size && !is_blank(text->at[to]))
        to++;
    Text word = {text->at + from, to - from};
    *text = text_after(*text, to);
    return word;
}

static Text take_digits(Text *text)
{
    while (text->size > 1 && text->at[0] == '0' && is_digit(text->at[1]))
        *text = text_after(*text, 1);
    Text digits = {text->at, 0};
    while (digits.size < text->size && is_digit(text->at[digits.size]))
        digits.size++;
    *text = text_after(*text, digits.size);
    return digits;
}

int text_compare(Text a, Text b)
{
    Text left = a, right = b;
    while (left.size && right.size) {
        int order;
        if (is_digit(left.at[0]) && is_digit(right.at[0])) {
            Text x = take_digits(&left), y = take_digits(&right);
            order = x.size == y.size ? memcmp(x.at, y.at, x.size) : ORDER(x.size, y.size);
        } else {
            order = ORDER((uint8_t)left.at[0], (uint8_t)right.at[0]);
            left = text_after(left, 1);
            right = text_after(right, 1);
        }
        if (order)
            return order;
    }
    if (left.size || right.size)
        return ORDER(left.size, right.size);
    return a.size && a.size == b.size ? memcmp(a.at, b.at, a.size) : ORDER(a.size, b.size);
}

Text text_keep(Arena *arena, Text text)
{
    char *copy = arena_get(arena, text.size + 1);
    if (text.size)
        memcpy(copy, text.at, text.size);
    copy[text.size] = '\0';
    return (Text){copy, text.size};
}

char *text_vformat(const char *format, va_list arguments)
{
    char *string;
    if (vasprintf(&string, format, arguments) < 0)
        memory_exhausted();
    return string;
}

Text text_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = text_vformat(format, arguments);
    va_end(arguments);
    Text kept = text_keep(arena, text_of(string));
    free(string);
    return kept;
}

static size_t edit_distance(Text a, Text b)
{
    enum { LONGEST = 64 };
    size_t row[LONGEST + 1];
    a.size = MIN(a.size, LONGEST);
    b.size = MIN(b.size, LONGEST);
    for (size_t j = 0; j <= b.size; j++)
        row[j] = j;
    for (size_t i = 0; i < a.size; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b.size; j++) {
            size_t replaced = diagonal + ((a.at[i] | 32) != (b.at[j - 1] | 32));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[b.size];
}

void nearest_offer(Nearest *nearest, Text candidate)
{
    /* A word that was only left unfinished is nearer than its missing letters suggest. */
    Text start = {candidate.at, MIN(candidate.size, nearest->typed.size)};
    size_t whole = edit_distance(nearest->typed, candidate);
    size_t distance = whole + 2 * edit_distance(nearest->typed, start);
    if (!nearest->best.at || distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
