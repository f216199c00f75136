#include "parsers/frss/shapes.h"

enum { MOST_SHAPES = 4096, LONGEST_SHAPE = 512 };

typedef uint8_t Bytes __attribute__((vector_size(16)));

static Bytes without_digits(const char *at)
{
    Bytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    Bytes digits = bytes - '0';
    return bytes - (digits & (Bytes)(digits <= 9));
}

static bool has_key(Text line, Text key)
{
    if (line.size != key.size || line.size < sizeof(Bytes))
        return false;
    Bytes differences = {0}, expected;
    for (size_t from = 0; from < line.size; from += sizeof(Bytes)) {
        size_t at = MIN(from, line.size - sizeof(Bytes));
        memcpy(&expected, key.at + at, sizeof expected);
        differences |= without_digits(line.at + at) ^ expected;
    }
    return !(load64(&differences) | load64((const char *)&differences + 8));
}

static Text make_key(Buffer *key, Text line)
{
    key->count = 0;
    char *out = buffer_room(key, line.size + sizeof(Bytes));
    for (size_t at = 0; at < line.size; at += sizeof(Bytes)) {
        Bytes bytes = without_digits(line.at + at);
        memcpy(out + at, &bytes, sizeof bytes);
    }
    key->count = line.size;
    return buffer_text(key);
}

static const FrssShape *look_up(Shapes *shapes, Text line, size_t mark_end)
{
    Text key = make_key(&shapes->key, line);
    const uint64_t *id = dict_find(&shapes->ids, 0, key);
    if (id)
        return &shapes->known.at[*id];
    FrssShape *shape = &shapes->other;
    if (line.size <= LONGEST_SHAPE && shapes->known.count < MOST_SHAPES) {
        *dict_put(&shapes->ids, 0, key) = shapes->known.count;
        shape = PUSH(shapes->known);
    }
    frss_split(line, mark_end, shape);
    if (!shape->rank.size)
        shape->rank = frss_launcher_rank(line);
    return shape;
}

const FrssShape *shapes_find(Shapes *shapes, Text line, size_t mark_end)
{
    if (!has_key(line, buffer_text(&shapes->key)))
        shapes->last = look_up(shapes, line, mark_end);
    return shapes->last;
}

void shapes_free(Shapes *shapes)
{
    dict_free(&shapes->ids);
    free(shapes->known.at);
    buffer_free(&shapes->key);
}
