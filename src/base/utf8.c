#include "base/utf8.h"

#include <wchar.h>

/* The C library's functions for this depend on the locale, and results must not. */
uint32_t utf8_take(Text *text)
{
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *at = (const uint8_t *)text->at;
    size_t size = at[0] < 0x80   ? 1
                  : at[0] < 0xc0 ? 0
                  : at[0] < 0xe0 ? 2
                  : at[0] < 0xf0 ? 3
                  : at[0] < 0xf8 ? 4
                                 : 0;
    bool valid = size && size <= text->size;
    uint32_t character = size == 1 ? at[0] : at[0] & (0x7fU >> size);
    for (size_t i = 1; valid && i < size; i++) {
        valid = (at[i] & 0xc0) == 0x80;
        character = character << 6 | (at[i] & 0x3f);
    }
    valid = valid && character >= LEAST[size] && character <= 0x10ffff &&
            (character & ~0x7ffU) != 0xd800;
    *text = text_after(*text, valid ? size : 1);
    return valid ? character : (uint32_t)STRAY_BYTES + at[0];
}

StraySpelling utf8_spell_stray(uint32_t character)
{
    static const char DIGITS[] = "0123456789abcdef";
    return (StraySpelling){{'\\', 'x', DIGITS[character >> 4 & 15], DIGITS[character & 15]}};
}

void utf8_add(Buffer *buffer, uint32_t character)
{
    if (RARELY(utf8_is_stray(character))) {
        buffer_string(buffer, utf8_spell_stray(character).text);
        return;
    }
    unsigned more = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    buffer_byte(buffer, (char)(more ? 0xff80U >> more | character >> 6 * more : character));
    while (more--)
        buffer_byte(buffer, (char)(0x80 | (character >> 6 * more & 0x3f)));
}

uint32_t utf8_harmless(uint32_t character)
{
    bool control = character < 0x20 || (character >= 0x7f && character < 0xa0);
    bool reorders = (character >= 0x2028 && character <= 0x202e) ||
                    (character >= 0x2066 && character <= 0x2069);
    if (character == '\t')
        return ' ';
    return control || reorders || (character & 0xfffe) == 0xfffe ? REPLACEMENT : character;
}

size_t utf8_character_width(uint32_t character)
{
    bool is_block = character >= U'─' && character <= U'▟';
    int width = character < 0x80 || is_block ? 1
                : utf8_is_stray(character)   ? STRAY_WIDTH
                                             : wcwidth((wchar_t)character);
    return width < 0 ? 1 : (size_t)width;
}

/* Removes and returns the printable ASCII at the front, which is nearly always all. */
static inline Text take_printable(Text *text)
{
    const uint64_t ones = UINT64_MAX / 255;
    size_t size = 0;
    /* Eight at a time: a byte below a space borrows, and DEL carries, into its top bit. */
    for (; size + 8 <= text->size; size += 8) {
        uint64_t word = load64(text->at + size);
        if ((word | (word - ones * ' ') | (word + ones)) & ones * 0x80)
            break;
    }
    while (size < text->size && text->at[size] >= ' ' && text->at[size] <= '~')
        size++;
    Text printable = {text->at, size};
    if (size)
        *text = text_after(*text, size);
    return printable;
}

bool utf8_is_valid(Text text)
{
    for (take_printable(&text); text.size;)
        if (utf8_is_stray(utf8_take(&text)))
            return false;
    return true;
}

size_t utf8_width(Text text)
{
    size_t width = take_printable(&text).size;
    while (text.size)
        width += utf8_character_width(utf8_harmless(utf8_take(&text)));
    return width;
}

Text utf8_take_cells(Text *text, size_t cells)
{
    Text whole = *text, ahead = *text;
    for (size_t width = 0;
         ahead.size && (width += utf8_character_width(utf8_harmless(utf8_take(&ahead)))) <= cells;)
        *text = ahead;
    return (Text){whole.at, whole.size - text->size};
}

Text utf8_last_cells(Text text, size_t cells)
{
    for (size_t width = utf8_width(text); width > cells && text.size;)
        width -= utf8_character_width(utf8_harmless(utf8_take(&text)));
    return text;
}

size_t utf8_add_measured(Buffer *buffer, Text text)
{
    Text printable = take_printable(&text);
    size_t width = printable.size;
    buffer_add(buffer, printable);
    while (text.size) {
        uint32_t character = utf8_harmless(utf8_take(&text));
        utf8_add(buffer, character);
        width += utf8_character_width(character);
    }
    return width;
}

void utf8_add_harmless(Buffer *buffer, Text text)
{
    utf8_add_measured(buffer, text);
}
