#include "export/sixel.h"

#include "base/number.h"

enum { ROWS = SIXEL_ROWS, EMPTY = '?', SHORTEST_REPEAT = 4 };

/* Neighbouring columns of a strip that are alike. */
typedef struct {
    uint64_t colours; /* a byte for each row */
    uint8_t painted;  /* a bit for each row that has its colour already, or lies outside */
    uint32_t length;
} Run;

/* Six rows, which are painted one colour at a time. */
typedef struct {
    ARRAY(Run) runs;
    uint32_t weights[RASTER_COLOURS]; /* the number of pixels of each colour */
} Strip;

static void read_strip(Strip *strip, const Raster *raster, Region region, uint8_t *changes)
{
    memset(changes, 0, region.width);
    for (size_t row = 0; row < region.height; row++) {
        const uint8_t *pixels = raster_at(raster, region.x, region.y + row);
        for (size_t x = 1; x < region.width; x++)
            changes[x] |= pixels[x] != pixels[x - 1];
    }
    strip->runs.count = 0;
    for (size_t x = 0, end; x < region.width; x = end) {
        const uint8_t *next = memchr(changes + x + 1, 1, region.width - x - 1);
        end = next ? (size_t)(next - changes) : region.width;
        Run run = {.painted = (uint8_t)(0xff << region.height), .length = (uint32_t)(end - x)};
        for (size_t row = 0; row < region.height; row++) {
            uint8_t colour = *raster_at(raster, region.x + x, region.y + row);
            run.colours |= (uint64_t)colour << 8 * row;
            strip->weights[colour] += run.length;
        }
        *PUSH(strip->runs) = run;
    }
}

static void add_repeated(Buffer *buffer, unsigned bits, size_t count)
{
    if (count >= SHORTEST_REPEAT) {
        buffer_byte(buffer, '!');
        number_add(buffer, (Wide)count);
    }
    for (size_t i = 0; i < (count >= SHORTEST_REPEAT ? 1 : count); i++)
        buffer_byte(buffer, (char)(EMPTY + bits));
}

/* A bit for each byte that equals the colour. */
static unsigned rows_with(uint64_t colours, uint8_t colour)
{
    const uint64_t ones = 0x0101010101010101, lows = 0x7f * ones, gather = 0x0102040810204080;
    uint64_t others = colours ^ colour * ones, equal = ~(((others & lows) + lows) | others | lows);
    return (unsigned)((equal >> 7) * gather >> 56);
}

/* A colour may spill on the pixels of those that are painted after it, which makes its runs long.
 */
static void add_colour(Strip *strip, uint8_t colour, Buffer *buffer)
{
    unsigned needed = 0, forbidden = 0;
    size_t length = 0;
    buffer_byte(buffer, '#');
    number_add(buffer, colour);
    EACH (run, strip->runs) {
        unsigned own = rows_with(run->colours, colour) & ~(unsigned)run->painted;
        if ((needed | own) & (forbidden | run->painted)) {
            add_repeated(buffer, needed, length);
            needed = forbidden = 0;
            length = 0;
        }
        needed |= own;
        forbidden |= run->painted;
        length += run->length;
        run->painted |= (uint8_t)own;
    }
    add_repeated(buffer, needed, needed ? length : 0);
}

static void add_strip(Strip *strip, size_t colours, bool *used, Buffer *buffer)
{
    for (bool first = true;; first = false) {
        size_t heaviest = 0;
        for (size_t i = 1; i < colours; i++)
            heaviest = strip->weights[i] > strip->weights[heaviest] ? i : heaviest;
        if (!strip->weights[heaviest])
            return;
        buffer_string(buffer, first ? "" : "$");
        add_colour(strip, (uint8_t)heaviest, buffer);
        strip->weights[heaviest] = 0;
        used[heaviest] = true;
    }
}

static unsigned percent(Colour colour, unsigned shift)
{
    return ((colour >> shift & 255) * 100 + 127) / 255;
}

Colour sixel_colour(Colour colour)
{
    Colour shown = HAS_COLOUR;
    for (unsigned shift = 0; shift < 24; shift += 8)
        shown |= (percent(colour, shift) * 255 + 50) / 100 << shift;
    return shown;
}

void sixel_write(const Raster *raster, Region region, Buffer *buffer)
{
    Buffer body = {0};
    Strip strip = {0};
    bool used[RASTER_COLOURS] = {0};
    uint8_t *changes = NEW_RAW(uint8_t, region.width + 1);
    for (size_t y = 0; y < region.height; y += ROWS) {
        read_strip(&strip, raster,
                   (Region){region.x, region.y + y, region.width, MIN(region.height - y, ROWS)},
                   changes);
        buffer_string(&body, y ? "-" : "");
        add_strip(&strip, raster->colours, used, &body);
    }
    /* The pixels are square, and those of the last strip that are not painted stay as they are. */
    buffer_format(buffer, "\033P0;1q\"1;1;%zu;%zu", region.width, region.height);
    for (size_t i = 0; i < raster->colours; i++)
        if (used[i])
            buffer_format(buffer, "#%zu;2;%u;%u;%u", i, percent(raster->palette[i], 16),
                          percent(raster->palette[i], 8), percent(raster->palette[i], 0));
    buffer_add(buffer, buffer_text(&body));
    buffer_string(buffer, "\033\\");
    buffer_free(&body);
    free(strip.runs.at);
    free(changes);
}
