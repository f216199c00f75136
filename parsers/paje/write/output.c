#include "parsers/paje/write/output.h"

#include "base/utf8.h"

void paje_add_word(Buffer *out, Text text)
{
    bool plain = text.size > 0, quoted = !text.size || text.at[0] == '"';
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = (uint8_t)text.at[i];
        plain &= byte > '#' && byte <= '~';
        quoted |= byte <= ' ' || byte == '#';
    }
    buffer_add(out, quoted ? TEXT(" \"") : TEXT(" "));
    /* pj_dump aborts on an empty word. */
    if (plain || !text.size)
        buffer_add(out, plain ? text : TEXT(" "));
    while (!plain && text.size) {
        uint32_t character = utf8_harmless(utf8_take(&text));
        utf8_add(out, quoted && character == '"' ? '\'' : character);
    }
    if (quoted)
        buffer_byte(out, '"');
}

void paje_add_suffix(Buffer *out, size_t start, uint64_t number)
{
    bool quoted = out->at[start + 1] == '"';
    out->count -= quoted;
    buffer_byte(out, '~');
    number_add(out, number);
    if (quoted)
        buffer_byte(out, '"');
}
