/* What one thread has found. Where a block's first event begins is a guess, so all that comes from
 * a block can be taken back until it is committed. */
#pragma once

#include "load/pile.h"
#include "parsers/chrome/event.h"
#include "parsers/chrome/reader.h"

typedef enum {
    PILE_STATES,
    PILE_ASYNC_STATES,
    PILE_EVENTS,
    PILE_COUNTER,
    PILE_LINKS,
    PILE_MARKS, /* this and all that follow hold halves, which are paired later: B and E of a thread
                 */
    PILE_ASYNC_MARKS, /* b and e of a file, by id */
    PILE_FLOW_MARKS,  /* s, t and f of a file, by id */
} PileKind;

/* In an item of a half, the link is four times a category or a thread, and one of these. */
typedef enum { HALF_BEGIN, HALF_STEP, HALF_END, HALF_KINDS = 4 } Half;

typedef struct {
    uint32_t kind;
    uint32_t thread;
    Name category; /* or the name of a counter */
} PileKey;

typedef struct {
    Pile pile;
    PileKey key;
    bool is_touched; /* since the last commit */
    bool is_listed;  /* in Harvest.unbundled */
    bool is_used;    /* something was committed to it, if not kept */
    size_t committed, committed_bytes;
} KeyedPile;

/* The keys of an event's arguments. */
typedef struct Shape {
    const Text *keys;
    const Name *names;
    uint32_t lists[4];               /* of the names, without so many of the first; 0 if not made */
    uint8_t sighted[KIND_CONTAINER]; /* a bit for each of those that such a record has had */
    int64_t last_sighting;           /* its position */
} Shape;

typedef struct {
    int64_t position;
    TypeKind kind;
    uint32_t list;
    Shape *shape; /* until it is committed */
} Sighting;

typedef struct {
    uint32_t thread, kind;
    int64_t position;
    Name text;
} ThreadLabel;

enum { RECENT_TEXTS = 1 << 14, RECENT_PILES = 256, RECENT_NAMES = 1024 };

/* A name as the file spells it, with room for scan_same_short to read. */
typedef struct {
    char text[SCAN_SHORT];
    uint32_t size;
    Name name;
} RecentName;

typedef struct {
    Reader *reader;
    Layout layout;
    Event event;
    Buffer scratch, spelling;
    Dict names, threads, pile_places, label_places;
    uint32_t *recent_texts; /* hashes of arguments; one that comes again becomes a name */
    RecentName *recent_names;
    ThreadKey last_key;
    uint32_t last_thread;
    KeyedPile *recent_piles[RECENT_PILES];

    /* The text that is being read */
    size_t file;
    JsonText json;
    const char *start, *counted;
    int64_t position;  /* of the start */
    uint32_t newlines; /* from the start to `counted` */

    /* Since the last commit */
    ARRAY(KeyedPile *) touched;
    ARRAY(ThreadLabel) new_labels;
    size_t committed_sightings;
    Problems problems; /* by line in the text */
    Time earliest, latest;

    ARRAY(KeyedPile *) piles;
    ARRAY(KeyedPile *) unbundled;
    size_t loose; /* the items on those */
    Slabs slabs;
    ARRAY(ThreadLabel) labels;
    ARRAY(Sighting) sightings;
} Harvest;

Harvest *harvest_new(Reader *reader);
void harvest_free(Harvest *harvest);

/* The text must be followed by zeros; see json.h. */
void harvest_begin(Harvest *harvest, size_t file, Text text, uint64_t offset);
/* With ACCESS_ORDER: hands on the problems and the extent. `line` is that before the text's first.
 */
void harvest_accept(Harvest *harvest, Place line);
/* Makes final what was accepted. It needs no access. */
void harvest_commit(Harvest *harvest);
void harvest_take_back(Harvest *harvest);
/* Leaves no item loose. */
void harvest_bundle_all(Harvest *harvest);

/* From 1, in the text. It is quick if asked in order. */
uint32_t harvest_line(Harvest *harvest, const char *at);
PRINTF(4)
void harvest_problem(Harvest *harvest, const char *at, ProblemKind kind, const char *format, ...);

static inline int64_t harvest_position(const Harvest *harvest, const char *at)
{
    return harvest->position + (at - harvest->start);
}

/* The rare steps of the inline functions that follow. */
Name harvest_add_name(Harvest *harvest, JsonValue value);
uint32_t harvest_find_thread(Harvest *harvest, ThreadKey key);
KeyedPile *harvest_find_pile(Harvest *harvest, PileKey key);

static inline const uint64_t *harvest_known_name(const Harvest *harvest, JsonValue value)
{
    return dict_find(&harvest->names, MAX(value.form, JSON_STRING), value.text);
}

static inline Name harvest_name(Harvest *harvest, JsonValue value)
{
    if (!value.text.size)
        return NO_NAME;
    const uint64_t *known = harvest_known_name(harvest, value);
    return RARELY(!known) ? harvest_add_name(harvest, value) : (Name)*known;
}

/* The same for a value in the text that is being read. The names of events follow no pattern in
 * their lengths, so this has no loop for a processor to guess wrongly. */
static inline Name harvest_name_in_text(Harvest *harvest, JsonValue value)
{
    size_t size = value.text.size;
    if (size - 1 >= SCAN_SHORT || value.form != JSON_STRING)
        return harvest_name(harvest, value);
    const char *at = value.text.at;
    size_t last = size - MIN(size, 8), spare_bits = 64 - 8 * MIN(size, 8);
    uint64_t hash = hash_mix((load64(at) << spare_bits) + size,
                             (load64(at + last / 2) + 3 * load64(at + last)) << spare_bits);
    RecentName *recent = &harvest->recent_names[hash % RECENT_NAMES];
    if (RARELY(recent->size != size || !scan_same_short(recent->text, at, size))) {
        memcpy(recent->text, at, SCAN_SHORT);
        recent->size = (uint32_t)size;
        recent->name = harvest_name(harvest, value);
    }
    return recent->name;
}

static inline uint32_t harvest_thread(Harvest *harvest, Owner process, Owner thread)
{
    ThreadKey last = harvest->last_key;
    return last.process == process && last.thread == thread && last.file == (int64_t)harvest->file
               ? harvest->last_thread
               : harvest_find_thread(harvest, (ThreadKey){(int64_t)harvest->file, process, thread});
}

static inline Pile *harvest_pile(Harvest *harvest, PileKind kind, uint32_t thread, Name category)
{
    KeyedPile **recent =
        &harvest->recent_piles[hash_mix((uint64_t)thread << 32 | category, kind) % RECENT_PILES];
    KeyedPile *pile = *recent;
    if (RARELY(!pile || pile->key.kind != kind || pile->key.thread != thread ||
               pile->key.category != category))
        *recent = pile = harvest_find_pile(harvest, (PileKey){kind, thread, category});
    if (RARELY(!pile->is_touched)) {
        pile->is_touched = true;
        *PUSH(harvest->touched) = pile;
    }
    return &pile->pile;
}
