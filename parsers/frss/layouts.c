#include "parsers/frss/layouts.h"

enum { MOST_LAYOUTS = 4096, LONGEST_LAYOUT = 512 };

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

static const FrssLayout *look_up(Layouts *layouts, Text line, size_t mark_end)
{
    Text key = make_key(&layouts->key, line);
    const uint64_t *id = dict_find(&layouts->ids, 0, key);
    if (id)
        return &layouts->known.at[*id];
    FrssLayout *layout = &layouts->other;
    if (line.size <= LONGEST_LAYOUT && layouts->known.count < MOST_LAYOUTS) {
        *dict_put(&layouts->ids, 0, key) = layouts->known.count;
        layout = PUSH(layouts->known);
    }
    frss_split(line, mark_end, layout);
    if (!layout->rank.size)
        layout->rank = frss_launcher_rank(line);
    return layout;
}

const FrssLayout *layouts_find(Layouts *layouts, Text line, size_t mark_end)
{
    if (!has_key(line, buffer_text(&layouts->key)))
        layouts->last = look_up(layouts, line, mark_end);
    return layouts->last;
}

void layouts_free(Layouts *layouts)
{
    dict_free(&layouts->ids);
    free(layouts->known.at);
    buffer_free(&layouts->key);
}
