#include "export/font.h"

#include "base/utf8.h"

/* In parts of the font's size. */
static double character_width(uint32_t character)
{
    static const struct {
        const char *characters;
        double width;
    } CLASSES[] = {
        {"ijl'", 0.23},       {" ft.,:;!/\\I[]|", 0.28},
        {"r()-{}`\"*", 0.35}, {"cksvxyzJ^", 0.5},
        {"+<=>~FTZ", 0.6},    {"ABEKPSVXY&", 0.67},
        {"CDHNRUw", 0.72},    {"GOQ", 0.78},
        {"Mm", 0.84},         {"W@%", 0.95},
    };
    if (character >= 0x80)
        return character < 0x2000 ? 0.7 * (double)utf8_character_width(character) : 1;
    for (size_t i = 0; i < COUNT(CLASSES); i++)
        if (strchr(CLASSES[i].characters, (int)character))
            return CLASSES[i].width;
    return 0.56;
}

static double take_character(Font font, Text *text)
{
    uint32_t character = utf8_harmless(utf8_take(text));
    double width = utf8_is_stray(character) ? 0.56 * (double)utf8_character_width(character)
                                            : character_width(character);
    return width * font.size * (font.bold ? 1.12 : 1.02);
}

double font_width(Font font, Text text)
{
    double width = 0;
    while (text.size)
        width += take_character(font, &text);
    return width;
}

static Text fitting(Font font, Text text, double width)
{
    Text rest = text;
    for (Text ahead = rest; rest.size && (width -= take_character(font, &ahead)) >= -1e-6;)
        rest = ahead;
    return (Text){text.at, text.size - rest.size};
}

Text font_cut(Font font, Text text, double width, Arena *arena)
{
    if (fitting(font, text, width).size == text.size)
        return text;
    Text start = fitting(font, text, width - font_width(font, TEXT("…")));
    return start.size ? text_format(arena, "%.*s…", WHOLE(start)) : start;
}

Text font_take_name_line(Font font, Text *name, double width)
{
    Text line = fitting(font, *name, width);
    while (line.size && line.size < name->size && !strchr(" _:,<(", line.at[line.size - 1]))
        line.size--;
    /* A bracket that a name begins with is not left on a line by itself. */
    line.size = line.size == 1 && name->size > 1 ? 0 : line.size;
    *name = text_after(*name, line.size);
    return line;
}

Text font_take_line(Font font, Text *text, double width)
{
    Text line = fitting(font, *text, MAX(width, 4 * font.size));
    size_t end = line.size;
    while (end && end < text->size && text->at[end] != ' ')
        end--;
    line.size = end ? end : line.size;
    *text = text_trim(text_after(*text, line.size));
    return line;
}
