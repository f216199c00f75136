#include "export/png.h"

enum { FILTER_NONE = 0, FILTER_UP = 2 };
enum { END_OF_BLOCK = 256, SHORTEST_MATCH = 3, LONGEST_MATCH = 258, ADLER_MODULUS = 65521 };

/* A zlib stream of one block with the fixed codes (RFC 1950 and 1951). */
typedef struct {
    Buffer *out;
    uint32_t bits;
    unsigned bit_count;
    uint64_t sum, sum_of_sums; /* Adler's checksum */
} Deflater;

static void add_bits(Deflater *deflater, uint32_t bits, unsigned count)
{
    deflater->bits |= bits << deflater->bit_count;
    for (deflater->bit_count += count; deflater->bit_count >= 8; deflater->bit_count -= 8) {
        buffer_byte(deflater->out, (char)deflater->bits);
        deflater->bits >>= 8;
    }
}

/* Codes go in with their highest bit first. */
static void add_symbol(Deflater *deflater, uint32_t symbol)
{
    static const struct {
        uint32_t end, first, code;
        unsigned bits;
    } CODES[] = {{144, 0, 0x30, 8}, {256, 144, 0x190, 9}, {280, 256, 0, 7}, {288, 280, 0xc0, 8}};
    size_t range = 0;
    while (range + 1 < COUNT(CODES) && symbol >= CODES[range].end)
        range++;
    uint32_t code = CODES[range].code + symbol - CODES[range].first, reversed = 0;
    for (unsigned i = 0; i < CODES[range].bits; i++)
        reversed = reversed << 1 | (code >> i & 1);
    add_bits(deflater, reversed, CODES[range].bits);
}

/* Repeats the last byte. */
static void add_match(Deflater *deflater, uint32_t length)
{
    enum { FIRST_LENGTH = 257, LAST_LENGTH = 285, DISTANCE_BITS = 5 };
    uint32_t over = length - SHORTEST_MATCH;
    unsigned extra = over < 8 || length == LONGEST_MATCH ? 0 : 29 - (unsigned)__builtin_clz(over);
    add_symbol(deflater,
               length == LONGEST_MATCH ? LAST_LENGTH : FIRST_LENGTH + 4 * extra + (over >> extra));
    add_bits(deflater, over & ((1U << extra) - 1), extra + DISTANCE_BITS);
}

static void add_run(Deflater *deflater, uint8_t byte, size_t count)
{
    deflater->sum_of_sums =
        (deflater->sum_of_sums + count * deflater->sum + byte * count * (count + 1) / 2) %
        ADLER_MODULUS;
    deflater->sum = (deflater->sum + byte * count) % ADLER_MODULUS;
    add_symbol(deflater, byte);
    for (count--; count >= SHORTEST_MATCH; count -= MIN(count, LONGEST_MATCH))
        add_match(deflater, (uint32_t)MIN(count, LONGEST_MATCH));
    while (count--)
        add_symbol(deflater, byte);
}

static size_t count_changes(const uint8_t *row, size_t width)
{
    uint32_t changes = 0;
    for (size_t x = 1; x < width; x++)
        changes += row[x] != row[x - 1];
    return changes;
}

/* A row goes in as it is or as its difference from the one above, whichever has fewer runs. */
static void add_row(Deflater *deflater, const uint8_t *row, const uint8_t *above, size_t width,
                    uint8_t *difference)
{
    if (above && memcmp(row, above, width) == 0) {
        add_run(deflater, FILTER_UP, 1);
        add_run(deflater, 0, width);
        return;
    }
    for (size_t x = 0; above && x < width; x++)
        difference[x] = (uint8_t)(row[x] - above[x]);
    bool up = above && count_changes(difference, width) < count_changes(row, width);
    const uint8_t *bytes = up ? difference : row;
    add_run(deflater, up ? FILTER_UP : FILTER_NONE, 1);
    for (size_t x = 0, end = 0; x < width; x = end) {
        while (end < width && bytes[end] == bytes[x])
            end++;
        add_run(deflater, bytes[x], end - x);
    }
}

static void add_big_endian(Buffer *buffer, uint64_t value, unsigned bytes)
{
    while (bytes--)
        buffer_byte(buffer, (char)(value >> 8 * bytes));
}

static void add_pixels(const Raster *raster, Region region, Buffer *buffer)
{
    enum { LAST_BLOCK_WITH_FIXED_CODES = 3 };
    Deflater deflater = {.out = buffer, .sum = 1};
    uint8_t *difference = NEW_RAW(uint8_t, region.width);
    buffer_string(buffer, "\x78\x01");
    add_bits(&deflater, LAST_BLOCK_WITH_FIXED_CODES, 3);
    for (size_t y = region.y; y < region.y + region.height; y++)
        add_row(&deflater, raster_at(raster, region.x, y),
                y > region.y ? raster_at(raster, region.x, y - 1) : NULL, region.width, difference);
    add_symbol(&deflater, END_OF_BLOCK);
    add_bits(&deflater, 0, 7);
    add_big_endian(buffer, deflater.sum_of_sums << 16 | deflater.sum, 4);
    free(difference);
}

/* The chunk begins with its name, and is left empty. */
static void add_chunk(Buffer *buffer, Buffer *chunk)
{
    uint32_t crc = UINT32_MAX;
    EACH (byte, *chunk) {
        crc ^= (uint8_t)*byte;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
    }
    add_big_endian(buffer, chunk->count - 4, 4);
    buffer_add(buffer, buffer_text(chunk));
    add_big_endian(buffer, ~crc, 4);
    chunk->count = 0;
}

void png_write(const Raster *raster, Region region, Buffer *buffer)
{
    Buffer chunk = {0};
    buffer_string(buffer, "\x89PNG\r\n\x1a\n");
    buffer_string(&chunk, "IHDR");
    add_big_endian(&chunk, region.width, 4);
    add_big_endian(&chunk, region.height, 4);
    /* Eight bits to a pixel, with a palette */
    buffer_add(&chunk, TEXT("\x08\x03\0\0\0"));
    add_chunk(buffer, &chunk);
    buffer_string(&chunk, "PLTE");
    for (size_t i = 0; i < raster->colours; i++)
        add_big_endian(&chunk, raster->palette[i], 3);
    add_chunk(buffer, &chunk);
    /* How opaque the paper and the holes are */
    buffer_add(&chunk, TEXT("tRNS\xff\0"));
    add_chunk(buffer, &chunk);
    buffer_string(&chunk, "IDAT");
    add_pixels(raster, region, &chunk);
    add_chunk(buffer, &chunk);
    buffer_string(&chunk, "IEND");
    add_chunk(buffer, &chunk);
    buffer_free(&chunk);
}
