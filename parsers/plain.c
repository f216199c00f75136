#include "parsers/plain.h"

#define ESCAPE "\033["

bool plain_in_doubt(Text text)
{
    return memchr(text.at, ESCAPE[0], text.size) || memchr(text.at, NO_BREAK_SPACE[0], text.size);
}

/* What follows the escape: numbers and semicolons, up to a letter. */
static void skip_code(Text *text)
{
    size_t size = 0;
    while (size < text->size && text->at[size] >= '0' && text->at[size] <= '?')
        size++;
    *text = text_after(*text, size + (size < text->size && is_letter(text->at[size])));
}

Text plain_line(Text line, Buffer *room)
{
    if (!plain_in_doubt(line))
        return line;
    room->count = 0;
    while (line.size) {
        if (text_take(&line, ESCAPE)) {
            skip_code(&line);
        } else if (text_take(&line, NO_BREAK_SPACE)) {
            buffer_byte(room, ' ');
        } else {
            buffer_byte(room, line.at[0]);
            line = text_after(line, 1);
        }
    }
    return room->count ? buffer_text(room) : TEXT("");
}
