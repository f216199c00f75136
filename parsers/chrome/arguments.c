#include "parsers/chrome/arguments.h"

#include "trace/extras.h"

#include <math.h>

/* A shorter text takes little more room than a name for it would. */
enum { WORTH_A_NAME = 24 };

__attribute__((noinline)) static Shape *make_shape(Harvest *harvest)
{
    Arena *arena = &harvest->layout.arena;
    size_t count = harvest->event.arguments.count;
    Text *keys = arena_get(arena, (count + 1) * sizeof *keys);
    Name *names = arena_get(arena, (count + 1) * sizeof *names);
    for (const Step *step = harvest->event.last; count; step = step->previous) {
        if (step->member != MEMBER_ARGUMENT)
            continue;
        keys[--count] = step->key;
        names[count] = harvest_name(
            harvest, (JsonValue){step->key.size ? step->key : TEXT("unnamed"), JSON_STRING});
    }
    Shape *shape = arena_get(arena, sizeof *shape);
    *shape = (Shape){keys, names};
    return harvest->event.last->shape = shape;
}

static inline Shape *shape_of(Harvest *harvest)
{
    return RARELY(!harvest->event.last->shape) ? make_shape(harvest) : harvest->event.last->shape;
}

const Text *arguments_keys(Harvest *harvest)
{
    return shape_of(harvest)->keys;
}

Text arguments_at(Harvest *harvest, size_t index, const char *key)
{
    return index < harvest->event.arguments.count && text_is(arguments_keys(harvest)[index], key)
               ? harvest->event.arguments.at[index].text
               : (Text){0};
}

JsonValue arguments_find(Harvest *harvest, const char *key)
{
    const Text *keys = arguments_keys(harvest), wanted = text_of(key);
    for (size_t i = 0; i < harvest->event.arguments.count; i++)
        if (text_equal(keys[i], wanted))
            return harvest->event.arguments.at[i];
    return (JsonValue){0};
}

static inline uint32_t list_of(Harvest *harvest, TypeKind kind, size_t skipped)
{
    Shape *shape = shape_of(harvest);
    uint32_t *list = &shape->lists[skipped];
    if (RARELY(!*list))
        *list = reader_list(harvest->reader, shape->names + skipped,
                            harvest->event.arguments.count - skipped);
    /* A thread goes back in the input to read again what was guessed wrongly. */
    int64_t position = harvest_position(harvest, harvest->event.at);
    if (RARELY(position < shape->last_sighting))
        memset(shape->sighted, 0, sizeof shape->sighted);
    if (RARELY(!(shape->sighted[kind] >> skipped & 1))) {
        shape->sighted[kind] |= (uint8_t)(1 << skipped);
        shape->last_sighting = position;
        *PUSH(harvest->sightings) = (Sighting){position, kind, *list, shape};
    }
    return *list;
}

/* A text that is seen once only would cost more as a name. Returns NO_NAME the first time. */
static Name name_if_repeated(Harvest *harvest, JsonValue value)
{
    uint64_t hash = dict_hash_key(0, value.text);
    uint32_t *recent = &harvest->recent_texts[hash % RECENT_TEXTS];
    bool is_repeated = *recent == hash >> 32;
    *recent = (uint32_t)(hash >> 32);
    return is_repeated ? harvest_add_name(harvest, value) : NO_NAME;
}

static inline void add_long_value(Harvest *harvest, JsonValue value, Buffer *bytes)
{
    const uint64_t *known = harvest_known_name(harvest, value);
    Name name = known ? (Name)*known : name_if_repeated(harvest, value);
    if (name)
        varint_add(bytes, EXTRAS_NAMED + (uint64_t)name);
    else
        varint_add_text(bytes, json_spell(value, &harvest->spelling));
}

HOT static void add_fields(Harvest *harvest, TypeKind kind, size_t skipped, Buffer *bytes)
{
    const JsonValue *value = harvest->event.arguments.at + skipped,
                    *end = harvest->event.arguments.at + harvest->event.arguments.count;
    varint_add(bytes, list_of(harvest, kind, skipped));
    for (; value < end; value++) {
        if (value->form > JSON_STRING || value->text.size > WORTH_A_NAME) {
            add_long_value(harvest, *value, bytes);
            continue;
        }
        char *at = buffer_room(bytes, 1 + WORTH_A_NAME);
        *at = (char)(2 * value->text.size + 1); /* as varint_put would */
        memcpy(at + 1, value->text.at, WORTH_A_NAME);
        bytes->count += 1 + value->text.size;
    }
}

void arguments_add_fields(Harvest *harvest, TypeKind kind, size_t skipped, Buffer *bytes)
{
    if (harvest->event.arguments.count > skipped)
        add_fields(harvest, kind, skipped, bytes);
}

bool arguments_add_step(Harvest *harvest, uint32_t thread, Text counter, JsonValue value)
{
    double number;
    if (!value.text.size || !number_real(value.text, &number) || !isfinite(number))
        return false;
    Pile *pile = harvest_pile(harvest, PILE_COUNTER, thread,
                              harvest_name(harvest, (JsonValue){counter, JSON_STRING}));
    pile_add(pile,
             (Item){{harvest->event.time, real_bits(number),
                     harvest_position(harvest, harvest->event.at)}},
             pile->bytes.count);
    return true;
}
