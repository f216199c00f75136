#include "views/timeline/kinds.h"

#include <math.h>

/* Lanes are of one kind unless they spend this much of the window differently. */
static const float UNLIKE = 0.1F;

static inline float distance(const Mix *a, const Mix *b)
{
    float sum = 0;
    for (size_t i = 0; i < MIX_PARTS; i++)
        sum += fabsf(a->of[i] - b->of[i]);
    return sum / 2;
}

static size_t odder(const Timeline *timeline, size_t track, size_t other)
{
    const double *oddness = timeline->oddness;
    return oddness[timeline->tracks.at[other]->lane] > oddness[timeline->tracks.at[track]->lane]
               ? other
               : track;
}

/* The lanes that are nearer to this one than to any before become its kind. Returns the lane that
 * is then farthest from all. */
static size_t found_kind(Kinds *kinds, uint8_t kind, size_t founder, float *nearest)
{
    const Timeline *timeline = kinds->timeline;
    const Mix *own = &timeline->mixes[timeline->tracks.at[founder]->lane];
    size_t farthest = 0;
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        float apart = distance(own, &timeline->mixes[timeline->tracks.at[i]->lane]);
        if (!kind || apart < nearest[i]) {
            nearest[i] = apart;
            kinds->of_track[i] = kind;
        }
        farthest = nearest[i] > nearest[farthest] ? i : farthest;
    }
    return farthest;
}

Kinds kinds_find(const Timeline *timeline, size_t rows)
{
    size_t count = timeline->tracks.count, founder = 0;
    Kinds kinds = {timeline, rows, NEW(uint8_t, count)};
    float *nearest = NEW(float, count);
    for (size_t i = 0; i < count; i++)
        founder = odder(timeline, founder, i);
    for (uint8_t kind = 0; count > rows && kind < MOST_KINDS; kind++) {
        founder = found_kind(&kinds, kind, founder, nearest);
        if (nearest[founder] < UNLIKE)
            break;
    }
    for (size_t i = 0; i < count; i++)
        kinds.lanes[kinds.of_track[i]]++;
    free(nearest);
    return kinds;
}

/* The lower, the sooner. A rare kind is shown wherever it occurs. The others each get a row, and
 * then rows in proportion to their lanes. */
static double turn_of(const Kinds *kinds, uint8_t kind)
{
    bool rare = 2 * kinds->lanes[kind] <= kinds->rows;
    return (double)kinds->shown[kind] / (double)kinds->lanes[kind] - (rare ? 1 : 0);
}

size_t kinds_choose(Kinds *kinds, size_t first, size_t end)
{
    size_t chosen = first;
    for (size_t i = first + 1; i < end; i++) {
        uint8_t best = kinds->of_track[chosen], kind = kinds->of_track[i];
        int order = kind == best ? 0 : ORDER(turn_of(kinds, kind), turn_of(kinds, best));
        order = order ? order : ORDER(kinds->lanes[kind], kinds->lanes[best]);
        chosen = order < 0 ? i : order ? chosen : odder(kinds->timeline, chosen, i);
    }
    kinds->shown[kinds->of_track[chosen]]++;
    return chosen;
}

void kinds_free(Kinds *kinds)
{
    free(kinds->of_track);
}
