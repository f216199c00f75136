/* A Paje file that is being written, and how its words and times are spelled. */
#pragma once

#include "parsers/paje/paje.h"
#include "parsers/paraver/write/cut.h"

/* An event's id is its PajeEvent plus this for each variant, which has more fields. The first
 * variant has a colour, a link's size and tag, or a call's collective. */
enum { VARIANT_STEP = 20, FIRST_EXTRA_VARIANT = 2 };

/* Paje ties a type to one type of container, and a link type to one at each end too. So a type of
 * the trace is defined once for each way in which it is used. */
typedef struct {
    TypeId type;
    uint32_t parent, from, to; /* indices of PajeOutput.types */
} TypeUse;

/* Each text is a word with a blank in front. */
typedef struct {
    Extract extract;
    Output *output;
    bool native;
    bool has_notes;       /* of types, lanes and communicators, which its records would not tell */
    Cutter *cutter;       /* NULL unless it is to be read as Paraver again; see paraver/in_paje.h */
    Dict numbered;        /* for that: event types by their numbers */
    Text *names, *values; /* by name: as it is shown, and as the identifier of a state's value */
    Text *lanes;          /* identifiers, and after the last lane's the root's */
    uint32_t *lane_types; /* likewise */
    ARRAY(Text) types;
    Dict uses, taken, repeated_keys;
    uint32_t *variants; /* by list of extra fields */
    Time *ends;         /* by lane */
    Time unit;          /* the ticks in the last digit that is written */
    int decimals;       /* of that digit */
} PajeOutput;

/* NO_LANE is the root. */
static inline size_t paje_slot(const PajeOutput *paje, LaneId lane)
{
    return MIN(lane, paje->extract.trace->lanes.count);
}

/* Whether it has fields for collectives and logical times. Paje's own stay extra fields. */
static inline bool paje_adds_meaning(const PajeOutput *paje)
{
    return paje->has_notes && !paje->native;
}

/* The root exists without a line. */
static inline bool paje_has_container(const PajeOutput *paje, LaneId lane)
{
    return paje->extract.involved[lane] && !(paje->native && lane == PAJE_ROOT);
}

static inline void paje_add_time(const PajeOutput *paje, Buffer *out, Time time)
{
    buffer_byte(out, ' ');
    number_add_fixed(out, (Decimal){time / paje->unit, paje->decimals}, paje->decimals);
}

static inline TypeUse paje_link_use(const PajeOutput *paje, const Track *track, size_t row)
{
    return (TypeUse){track->type, paje->lane_types[paje_slot(paje, message_holder(track, row))],
                     paje->lane_types[track->lane],
                     paje->lane_types[series_get(&track->rows, row, MESSAGE_TO)]};
}

static inline Buffer *paje_begin_record(const PajeOutput *paje, Piece *piece, uint32_t id,
                                        Time time, TypeUse use, LaneId lane)
{
    Buffer *out = piece_line(piece, time);
    number_add(out, id);
    paje_add_time(paje, out, time);
    buffer_add(out, paje->types.at[*dict_find(&paje->uses, 0, KEY(use))]);
    buffer_add(out, paje->lanes[paje_slot(paje, lane)]);
    return out;
}

/* The format has no escapes, so what no word can hold is replaced. */
void paje_add_word(Buffer *out, Text text);
/* Puts a mark at the end of the word that begins at `start`, inside any quotes. */
void paje_add_suffix(Buffer *out, size_t start, uint64_t number);
