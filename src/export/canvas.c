#include "export/canvas.h"

#include "base/utf8.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static const struct {
    uint32_t first, last;
    char stand_in;
} STAND_INS[] = {
    {U'▁', U'▂', '_'}, {U'▃', U'▄', '-'}, {U'▅', U'▆', '='}, {U'▇', U'▌', '#'}, {U'▍', U'▏', '|'},
    {U'░', U'░', '.'}, {U'─', U'━', '-'}, {U'│', U'┃', '|'}, {U'├', U'┤', '|'}, {U'■', U'■', '#'},
    {U'▸', U'▸', '>'}, {U'▾', U'▾', 'v'}, {U'▼', U'▼', 'v'}, {U'▲', U'▲', '^'}, {U'◂', U'◂', '<'},
    {U'…', U'…', '~'}, {U'·', U'·', '.'}, {U'•', U'•', '*'}, {U'×', U'×', 'x'}, {U'›', U'›', '>'},
    {U'µ', U'µ', 'u'}, {U'⠁', U'⣿', '*'}, {U'◆', U'◆', 'X'}, {U'▐', U'▐', '|'}, {U'□', U'□', ' '},
    {U'→', U'→', '>'},
};

static uint32_t ascii_stand_in(uint32_t character)
{
    for (size_t i = 0; character >= 0x80 && i < COUNT(STAND_INS); i++)
        if (character >= STAND_INS[i].first && character <= STAND_INS[i].last)
            return (uint32_t)STAND_INS[i].stand_in;
    return character < 0x80 ? character : '?';
}

void canvas_make_ascii(Buffer *buffer, size_t from)
{
    Text rest = text_after(buffer_text(buffer), from);
    for (buffer->count = from; rest.size;) {
        uint32_t character = utf8_take(&rest);
        for (size_t cells = utf8_character_width(character); cells; cells--)
            buffer->at[buffer->count++] = (char)ascii_stand_in(character);
    }
}

void canvas_add_bar(Buffer *buffer, double share, size_t width)
{
    size_t eighths = share > 0 ? (size_t)lround(MIN(share, 1) * 8 * (double)width) : 0;
    for (size_t cell = 0; cell < width; cell++) {
        size_t filled = MIN(eighths - MIN(eighths, 8 * cell), 8);
        if (filled)
            utf8_add(buffer, U'█' + 8 - (uint32_t)filled);
        else
            buffer_byte(buffer, ' ');
    }
}

void canvas_add_signed_bar(Buffer *buffer, double share, size_t width)
{
    size_t side = (width - MIN(width, 1)) / 2,
           halves = share < 0 ? (size_t)lround(MIN(-share, 1) * 2 * (double)side) : 0;
    for (size_t cell = side; cell; cell--)
        utf8_add(buffer, halves >= 2 * cell ? U'█' : halves + 1 == 2 * cell ? U'▐' : ' ');
    utf8_add(buffer, U'│');
    canvas_add_bar(buffer, share, width - MIN(side + 1, width));
}

bool display_equal(Display a, Display b)
{
    return a.colours == b.colours && a.ascii == b.ascii && a.width == b.width &&
           a.height == b.height && a.light == b.light && a.background == b.background &&
           a.graphics == b.graphics &&
           (!a.graphics || (a.cell_width == b.cell_width && a.cell_height == b.cell_height));
}

void canvas_reset(Canvas *canvas, Display display)
{
    canvas->glyphs = memory_resize(canvas->glyphs, display.width * display.height, sizeof(Glyph));
    canvas->display = display;
    canvas->plot = (Region){0};
    for (size_t i = 0; i < display.width * display.height; i++)
        canvas->glyphs[i] = (Glyph){.character = ' '};
}

void canvas_free(Canvas *canvas)
{
    free(canvas->glyphs);
    raster_free(&canvas->raster);
    *canvas = (Canvas){0};
}

Glyph *canvas_at(const Canvas *canvas, size_t x, size_t y)
{
    return x < canvas->display.width && y < canvas->display.height
               ? &canvas->glyphs[y * canvas->display.width + x]
               : NULL;
}

void canvas_put(Canvas *canvas, size_t x, size_t y, uint32_t character, Style style)
{
    Glyph *glyph = canvas_at(canvas, x, y);
    if (!glyph)
        return;
    /* Half of a wide character cannot stay. */
    if (!glyph->character && x)
        glyph[-1].character = ' ';
    if (x + 1 < canvas->display.width && !glyph[1].character)
        glyph[1].character = ' ';
    if (!canvas->display.colours)
        style.ink = style.paper = 0;
    *glyph = (Glyph){canvas->display.ascii ? ascii_stand_in(character) : character, 0, style};
}

void canvas_fill(Canvas *canvas, size_t x, size_t y, size_t width, uint32_t character, Style style)
{
    for (size_t i = 0; i < width && x + i < canvas->display.width; i++)
        canvas_put(canvas, x + i, y, character, style);
}

size_t canvas_text(Canvas *canvas, size_t x, size_t y, size_t width, Text text, Style style)
{
    size_t start = x, end = x + MIN(width, canvas->display.width - MIN(x, canvas->display.width));
    while (text.size && y < canvas->display.height) {
        uint32_t character = utf8_harmless(utf8_take(&text));
        size_t cells = utf8_character_width(character);
        if (x + cells > end) {
            if (end > start)
                canvas_put(canvas, MIN(x, end - 1), y, U'…', style);
            return end;
        }
        if (!cells && x > start && !canvas->display.ascii)
            canvas_at(canvas, x - 1, y)->accent = character;
        for (size_t i = 0; i < cells; i++)
            canvas_put(canvas, x + i, y,
                       utf8_is_stray(character) ? (uint32_t)utf8_spell_stray(character).text[i]
                                                : character,
                       style);
        if (cells == 2 && !canvas->display.ascii)
            canvas_at(canvas, x + 1, y)->character = 0;
        x += cells;
    }
    return x;
}

size_t canvas_format(Canvas *canvas, size_t x, size_t y, Style style, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return canvas_text(canvas, x, y, SIZE_MAX, text_of(text), style);
}

void canvas_emphasise(Canvas *canvas, size_t x, size_t y, size_t width, unsigned effects)
{
    for (Glyph *glyph; width-- && (glyph = canvas_at(canvas, x++, y));)
        glyph->style.effects |= effects;
}

/* In the cube of the 256 colours, whose levels are 0, 95, 135 and so on. */
static int cube_level(int channel)
{
    return channel < 48 ? 0 : channel < 115 ? 1 : (channel - 35) / 40;
}

static int colour_number(Colour colour, int colours)
{
    if (colour & TERMINAL_COLOUR)
        return (int)(colour & 7);
    int red = colour >> 16 & 255, green = colour >> 8 & 255, blue = colour & 255;
    int most = MAX(red, MAX(green, blue)), least = MIN(red, MIN(green, blue));
    if (colours < 256 && most - least < 32)
        return most < 96 ? 0 : 7;
    if (colours < 256)
        return (3 * red > 2 * most) | (3 * green > 2 * most) << 1 | (3 * blue > 2 * most) << 2;
    /* The cube has no dark colours but black, and the greys are nearer to those than it is. */
    if ((most - least < 12 || (most < 72 && most - least < 56)) && most > 7 && most < 243)
        return 232 + ((most + least) / 2 - 3) / 10;
    /* Traces ask for pure colours, which glare on a screen and vanish on a dark one if blue. */
    if (most == 255 && !least)
        return 16 + 36 * (1 + red / 80) + 6 * (1 + green / 80) + 1 + blue / 80;
    return 16 + 36 * cube_level(red) + 6 * cube_level(green) + cube_level(blue);
}

/* `layer` is 3 for ink and 4 for paper. */
static void add_colour(Buffer *buffer, int layer, Colour colour, int colours)
{
    int number = colour_number(colour, colours);
    if (!colour)
        buffer_format(buffer, "%d9;", layer);
    else if (colours == TRUE_COLOURS && !(colour & TERMINAL_COLOUR))
        buffer_format(buffer, "%d8;2;%u;%u;%u;", layer, colour >> 16 & 255, colour >> 8 & 255,
                      colour & 255);
    else
        buffer_format(buffer, number < 8 ? "%d%d;" : "%d8;5;%d;", layer, number);
}

void canvas_add_style(Buffer *buffer, Style *current, Style style, int colours)
{
    static const char *const EFFECTS[] = {"1;", "2;", "7;", "4;"};
    style.effects &= ~(unsigned)ON_PIXELS;
    if (memcmp(&style, current, sizeof style) == 0)
        return;
    buffer_string(buffer, "\033[");
    if (current->effects & ~style.effects || (!style.ink && !style.paper && !style.effects)) {
        buffer_string(buffer, "0;");
        *current = PLAIN;
    }
    for (size_t i = 0; i < COUNT(EFFECTS); i++)
        buffer_string(buffer, (style.effects & ~current->effects) >> i & 1 ? EFFECTS[i] : "");
    if (style.ink != current->ink)
        add_colour(buffer, 3, style.ink, colours);
    if (style.paper != current->paper)
        add_colour(buffer, 4, style.paper, colours);
    LAST(*buffer) = 'm';
    *current = style;
}

static void add_characters(Buffer *buffer, const Glyph *glyph)
{
    if (glyph->character)
        utf8_add(buffer, glyph->character);
    if (glyph->accent)
        utf8_add(buffer, glyph->accent);
}

void canvas_add_glyph(Buffer *buffer, const Glyph *glyph, Style *current, int colours)
{
    Style style = glyph->style;
    /* A blank shows no ink, and fewer changes are less to send. */
    if (glyph->character == ' ' && style.paper && !(style.effects & (REVERSE | UNDERLINE)))
        style.ink = current->ink;
    canvas_add_style(buffer, current, style, colours);
    add_characters(buffer, glyph);
}

void canvas_print(const Canvas *canvas, Buffer *buffer)
{
    for (size_t y = 0; y < canvas->display.height; y++) {
        const Glyph *row = canvas->glyphs + y * canvas->display.width;
        size_t end = canvas->display.width;
        while (end && row[end - 1].character == ' ' && !row[end - 1].style.paper)
            end--;
        Style current = PLAIN;
        for (size_t x = 0; x < end; x++) {
            if (canvas->display.colours)
                canvas_add_glyph(buffer, &row[x], &current, canvas->display.colours);
            else
                add_characters(buffer, &row[x]);
        }
        canvas_add_style(buffer, &current, PLAIN, canvas->display.colours);
        buffer_byte(buffer, '\n');
    }
}

/* Reversed colours would turn a bar inside out, so bars and swatches keep theirs. */
void canvas_highlight_row(Canvas *canvas, size_t y)
{
    for (size_t x = 0; x < canvas->display.width; x++) {
        Glyph *glyph = canvas_at(canvas, x, y);
        bool block =
            glyph && glyph->character >= U'█' - !!glyph->style.ink && glyph->character <= U'▏';
        if (glyph && !block)
            glyph->style = (Style){0, 0, (glyph->style.effects & BOLD) | REVERSE};
    }
}
