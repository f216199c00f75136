#include "views/colour.h"

#include "analysis/useful.h"

#include <math.h>

/* Okabe and Ito's colours, then some of Paul Tol's. */
static const Colour PALETTE[] = {0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x56b4e9,
                                 0xcc79a7, 0xf0e442, 0x882255, 0x44aa99, 0x999933,
                                 0xaa4499, 0xddcc77, 0x117733, 0xcc6677, 0x88ccee};

/* Calls of one kind look alike in every trace. Each role has two colours to tell its calls apart.
 */
static const Colour ROLE_COLOURS[][2] = {
    [ROLE_IDLE] = {0x8a8a8a, 0xb2b2b2},       [ROLE_SEND] = {0x009e73, 0x009e73},
    [ROLE_RECEIVE] = {0xcc79a7, 0xcc79a7},    [ROLE_EXCHANGE] = {0x44aa99, 0x44aa99},
    [ROLE_POST_SEND] = {0x117733, 0x117733},  [ROLE_POST_RECEIVE] = {0xaa4499, 0xaa4499},
    [ROLE_TEST] = {0x999933, 0xddcc77},       [ROLE_WAIT] = {0xd55e00, 0xcc6677},
    [ROLE_ALL_TO_ALL] = {0xe69f00, 0xf0e442}, [ROLE_FROM_ROOT] = {0x56b4e9, 0x88ccee},
    [ROLE_TO_ROOT] = {0x882255, 0xddcc77},    [ROLE_START] = {0x117733, 0x117733},
};

Colour colour_of_series(size_t index)
{
    return PALETTE[index % COUNT(PALETTE)] | HAS_COLOUR;
}

Colour colour_of_name(const Trace *trace, Name name)
{
    const NameInfo *info = trace_name_info(trace, name);
    if (info->colour)
        return info->colour;
    Role role = useful_apparent_role(trace, name);
    size_t hash = role == ROLE_ALL_TO_ALL ? !info->reduces : dict_hash_key(0, info->text) >> 8;
    if (ROLE_COLOURS[role][0])
        return ROLE_COLOURS[role][hash % 2] | HAS_COLOUR;
    /* The first colour is for computing, unless it is one task among several. */
    bool computing = role == ROLE_COMPUTE && (!info->is_task || role != info->role);
    return colour_of_series(computing ? 0 : 1 + hash % (COUNT(PALETTE) - 1));
}

Colour colour_of_heat(double level)
{
    /* Like viridis, but through colours that a terminal has. */
    static const Colour STOPS[] = {0x00005f, 0x005f87, 0x008787, 0x00af87,
                                   0x5fd75f, 0xafd75f, 0xffff5f};
    double place = CLAMP(level, 0, 1) * (double)(COUNT(STOPS) - 1);
    size_t stop = MIN((size_t)place, COUNT(STOPS) - 2);
    Colour colour = HAS_COLOUR;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        double from = STOPS[stop] >> shift & 255, to = STOPS[stop + 1] >> shift & 255;
        colour |= (Colour)lround(from + (to - from) * (place - (double)stop)) << shift;
    }
    return colour;
}

bool colour_is_light(Colour colour)
{
    return (colour >> 16 & 255) * 299 + (colour >> 8 & 255) * 587 + (colour & 255) * 114 > 125000;
}
