/* All that is worked out from a trace after it is loaded, and kept for the next question.
 *
 * The trace itself never changes again. Nothing here is needed for a right answer: an empty cache
 * gives the same results, more slowly. One job at a time adds to the cache, from one thread, and
 * only what is complete; that job's workers may read it meanwhile.
 *
 * An index file holds the cache too (index/catalogue.c), so a new kind of result belongs in
 * `memos`. A new member with a pointer would be left out of that file. */
#pragma once

#include "trace/checkpoints.h"
#include "trace/memos.h"
#include "trace/symbol_memo.h"
#include "trace/type.h"

typedef enum { TRACKS_MISSING, TRACKS_MADE, TRACKS_TOO_DEEP } Readiness;

typedef struct Waits Waits;

/* What united.h makes of a list of tracks. */
typedef enum { UNITED_DEVICE, UNITED_CPUS, UNITED_COMPUTING_CPUS } UnitedKind;

/* The level of a united track is so much more than its place in Cache.owned. */
enum { FIRST_UNITED_LEVEL = DEPTH_LIMIT + 2 };

typedef struct {
    TrackList tracks;
    bool placed;  /* every state named its CPU */
    bool overlap; /* some CPU has two states at once */
} United;

/* How a name is drawn; see views/palette.h. Either is 0 if it has not been given. */
typedef struct {
    Colour colour;
    uint8_t tone;
    bool imported; /* from another run, which alone has states of that name */
} NameLook;

typedef struct {
    /* Their ids go on from the trace's own, so trace_type and trace_text take either. */
    ARRAY(Type) types;
    Names names;
    SymbolMemo *symbols;

    ARRAY(uint8_t) readiness; /* by type; one that is not there is missing */
    Tracks *tracks;           /* by lane, with the recorded ones too; NULL until any is derived */
    size_t lanes;
    TrackList owned; /* derived tracks, and the levels of nested ones */
    Pool pool;       /* for their rows */

    Dict places; /* in `owned`, `indexes` and `united`, by what they are made of */
    ARRAY(Index *) indexes;
    ARRAY(United *) united;
    bool indexed; /* every track of states has its index, and new ones are to get theirs */

    ARRAY(NameLook) looks; /* by name */
    size_t looks_of_types; /* one more than the derived types that those have taken in; or 0 */
    const struct Workers *workers;   /* in `arena`; see views/timeline/usefulness.c */
    const struct Trace *earlier_run; /* of a comparison; its names keep their colours here */

    Window main_part;
    bool has_main_part;
    ARRAY(const struct Iterations *) iterations; /* by each marker that was asked for */
    const Waits *waits;
    Arena arena; /* for those two, whose contents are among the memos */
    Memos memos;
} Cache;

Cache *cache_new(void);
void cache_free(Cache *cache);

Readiness cache_readiness(const Cache *cache, TypeId type);
void cache_set_readiness(Cache *cache, TypeId type, Readiness readiness);

/* Each is NULL if it has not been added. */
const Index *cache_index(const Cache *cache, const Track *track);
Track *cache_level(const Cache *cache, const Track *track, size_t depth);
const United *cache_united(const Cache *cache, UnitedKind kind, const TrackList *sources);
/* The cache owns what is added. */
void cache_add_index(Cache *cache, const Track *track, Index *index);
void cache_add_level(Cache *cache, Track *level);
void cache_add_united(Cache *cache, UnitedKind kind, const TrackList *sources, United united);
/* Each track of a United must have been handed over like this. */
void cache_own_united(Cache *cache, Track *track);
