#include "analysis/main_loop.h"

#include "analysis/loop_nest.h"
#include "analysis/rhythm.h"
#include "base/sort.h"

enum { LEAST_PART = 50 }; /* of the main part, that a loop must cover */

/* Loops that cover this share of the longest are as good as it, so the outermost is taken. */
static const double NEARLY_ALL = 0.7;
/* A loop with less than so many times the turns of another is not inside it. */
static const double LEAST_NESTING = 1.75;

typedef struct {
    CallSequence sequence;
    ARRAY(Loop) loops; /* the fewest turns first */
    Loop *choice;
} Rank;

typedef struct {
    const Trace *trace;
    const TrackList *tracks;
    Window part;
    const Ids *wanted;
    Work *work;
    ARRAY(Rank) ranks;
    size_t tolerance; /* in turns: a cut or a hang may catch the ranks in different ones */
} Poll;

static int by_turns(const void *a, const void *b)
{
    const Loop *left = a, *right = b;
    int order = ORDER(loop_turns(left), loop_turns(right));
    order = order ? order : ORDER(right->regular, left->regular);
    order = order ? order : ORDER(left->marker.kind, right->marker.kind);
    return order ? order : ORDER(left->marker.steps.at[0], right->marker.steps.at[0]);
}

static void add_loop(Rank *rank, Loop loop, Time least)
{
    if (loop_turns(&loop) && loop.usual * (Time)loop_turns(&loop) >= least)
        *PUSH(rank->loops) = loop;
    else
        loop_free(&loop);
}

static void read_rank(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Poll *poll = context;
    Rank *rank = &poll->ranks.at[item];
    CallSequence *sequence = &rank->sequence;
    *sequence =
        sequence_read(poll->trace, poll->tracks->at[item], poll->part, poll->wanted, poll->work);
    if (poll->wanted) {
        add_loop(rank, loop_around_each(sequence, (Marker){MARKER_ALONE, sequence->named}), 0);
        sequence->named = (Ids){0};
        return;
    }
    Time least = (poll->part.to - poll->part.from) / LEAST_PART;
    Markers markers = markers_find(sequence, least / LEAST_TURNS, poll->work);
    EACH (marker, markers)
        add_loop(rank, work_stopped(poll->work) ? (Loop){*marker} : loop_around(sequence, *marker),
                 least);
    free(markers.at);
    SORT(rank->loops, by_turns);
}

/* The rank's loop with so many turns, if it covers much the same time; or NULL. */
static Loop *counterpart(const Rank *rank, const Loop *loop, size_t tolerance)
{
    EACH (own, rank->loops)
        if (loop_turns(own) + tolerance >= loop_turns(loop) &&
            loop_turns(own) <= loop_turns(loop) + tolerance && own->covered >= loop->covered / 4)
            return own;
    return NULL;
}

/* A few ranks may have another job, such as writing files. But the workers of a task farm may also
 * do equally many tasks, and then only their master differs. */
static bool is_shared(const Poll *poll, const Rank *rank, const Loop *loop)
{
    size_t agree = 0, differ = 0, calling = 0;
    EACH (other, poll->ranks) {
        bool agrees = counterpart(other, loop, poll->tolerance);
        agree += agrees;
        differ += !agrees && other->loops.count;
        calling += other->sequence.steps.count > 0;
    }
    return 2 * agree >= calling &&
           (!differ || (agree > differ && loop_couples_ranks(&rank->sequence, loop)));
}

static Time middle_edge(const Rank *rank, const Loop *loop)
{
    return rank->sequence.steps.at[loop->marker.steps.at[loop_turns(loop) / 2]].end;
}

/* As in a pipeline, where one rank is done with its turns before another has begun. */
static bool is_staggered(const Poll *poll, const Rank *rank, const Loop *loop)
{
    Time turn = loop->usual;
    EACH (other, poll->ranks) {
        const Loop *same = counterpart(other, loop, 0);
        if (same && llabs(middle_edge(other, same) - middle_edge(rank, loop)) > turn)
            return true;
    }
    return false;
}

typedef ARRAY(Loop *) Levels;

/* The loops that cover the most time, each inside the one before. The caller frees the list. */
static Levels find_levels(const Poll *poll, const Rank *rank)
{
    Time most = 0;
    EACH (loop, rank->loops)
        if (is_shared(poll, rank, loop))
            most = MAX(most, loop->covered);
    Levels levels = {0};
    EACH (loop, rank->loops) {
        if ((double)loop->covered < NEARLY_ALL * (double)most || !is_shared(poll, rank, loop))
            continue;
        size_t turns = levels.count ? loop_turns(LAST(levels)) : 0;
        if ((double)loop_turns(loop) >= LEAST_NESTING * (double)turns)
            *PUSH(levels) = loop;
        else if (loop_turns(loop) > turns && loop_is_truer(&rank->sequence, loop, LAST(levels)))
            LAST(levels) = loop;
    }
    return levels;
}

/* The outermost that is a loop of the program. */
static Loop *choose(const Poll *poll, const Rank *rank)
{
    Levels levels = find_levels(poll, rank);
    size_t outer = 0;
    while (outer + 1 < levels.count &&
           !loop_encloses(&rank->sequence, levels.at[outer], levels.at[outer + 1],
                          is_staggered(poll, rank, levels.at[outer + 1])))
        outer++;
    Loop *choice = levels.count ? levels.at[outer] : NULL;
    free((void *)levels.at);
    return choice;
}

static void choose_on_rank(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Poll *poll = context;
    Rank *rank = &poll->ranks.at[item];
    rank->choice = poll->wanted ? rank->loops.at : choose(poll, rank);
}

/* Gives each rank the loop that most have chosen, if it has that. Returns one that has, or NULL. */
static const Rank *vote(const Poll *poll)
{
    const Rank *winner = NULL;
    size_t most = 0;
    EACH (rank, poll->ranks) {
        size_t votes = 0;
        EACH (other, poll->ranks)
            votes += rank->choice && other->choice &&
                     loop_turns(rank->choice) == loop_turns(other->choice);
        if (votes > most ||
            (votes && votes == most && loop_turns(rank->choice) < loop_turns(winner->choice))) {
            winner = rank;
            most = votes;
        }
    }
    EACH (rank, poll->ranks)
        if (winner && (!rank->choice || loop_turns(rank->choice) != loop_turns(winner->choice)))
            rank->choice = counterpart(rank, winner->choice, 0);
    return winner;
}

/* In each turn, and after the last. The caller frees the times. */
static Times computing_of(const Rank *rank)
{
    Times computing = {0};
    for (size_t turn = 0; turn < rank->choice->starts.count; turn++)
        *PUSH(computing) = loop_computing(&rank->sequence, rank->choice, turn);
    return computing;
}

/* What slows down only some ranks is not the program's rhythm. */
static Times least_computing(const Poll *poll, const Rank *winner)
{
    Times least = computing_of(winner);
    EACH (rank, poll->ranks) {
        Times own = rank->choice && rank != winner ? computing_of(rank) : (Times){0};
        for (size_t turn = 0; turn < own.count; turn++)
            least.at[turn] = MIN(least.at[turn], own.at[turn]);
        free(own.at);
    }
    return least;
}

/* Nor is slowness that goes round, though the least of a few ranks may have its period. */
static bool is_common(const Poll *poll, const Times *least)
{
    bool common = true;
    EACH (rank, poll->ranks) {
        Times own = rank->choice ? computing_of(rank) : (Times){0};
        common &= !own.count || rhythm_shows_in(least, &own);
        free(own.at);
    }
    return common;
}

/* Returns false if the turns have no rhythm. One that goes with a call, such as a checkpoint's,
 * has been judged already. */
static bool join_turns(const Poll *poll, const Rank *winner)
{
    Times computing = least_computing(poll, winner);
    Ids firsts = rhythm_find(&computing);
    if (firsts.count && (!is_common(poll, &computing) ||
                         loop_has_call(&winner->sequence, winner->choice, firsts.count - 1)))
        firsts.count = 0;
    EACH (rank, poll->ranks) {
        if (!rank->choice || !firsts.count)
            continue;
        Ids *starts = &rank->choice->starts;
        for (size_t i = 0; i < firsts.count; i++)
            starts->at[i] = starts->at[firsts.at[i]];
        starts->count = firsts.count;
    }
    free(computing.at);
    free(firsts.at);
    return firsts.count;
}

/* Each is the median of the ranks' own. */
static Times common_edges(const Poll *poll)
{
    ARRAY(Times) of_rank = {0};
    EACH (rank, poll->ranks)
        if (rank->choice)
            *PUSH(of_rank) = loop_edges(&rank->sequence, rank->choice);
    Times edges = {0}, own = {0};
    for (size_t i = 0; of_rank.count && i < of_rank.at[0].count; i++) {
        own.count = 0;
        EACH (times, of_rank)
            *PUSH(own) = times->at[i];
        Time edge = times_median(&own);
        *PUSH(edges) = MAX(edge, poll->part.from);
    }
    EACH (times, of_rank)
        free(times->at);
    free(of_rank.at);
    free(own.at);
    return edges;
}

static Times conclude(const Poll *poll, Buffer *words)
{
    const Rank *winner = vote(poll);
    if (!winner) {
        bool recurs = false;
        EACH (rank, poll->ranks)
            recurs |= rank->loops.count;
        buffer_string(words, poll->wanted ? "the marker does not recur"
                             : recurs     ? "no call or function recurs equally often on the ranks"
                                          : "no call or function recurs over much of the run");
        return (Times){0};
    }
    if (!poll->wanted)
        marker_describe(&winner->choice->marker, &winner->sequence, words);
    bool joined = false;
    while (!poll->wanted && !work_stopped(poll->work) && join_turns(poll, winner))
        joined = true;
    if (joined)
        buffer_string(words, ", several at a time, by the rhythm of the computing between them");
    return common_edges(poll);
}

Times main_loop_find(const Trace *trace, const TrackList *tracks, Window part, const Ids *wanted,
                     Work *work, Buffer *words)
{
    Poll poll = {trace,  tracks, part,
                 wanted, work,   .ranks = {NEW(Rank, tracks->count), tracks->count, tracks->count}};
    uint64_t rows = 0;
    EACH (track, *tracks)
        rows += (*track)->rows.count;
    /* Unless MPI_Init and MPI_Finalize bound it, the main part has an end of the trace. */
    poll.tolerance = part.to >= MIN(trace->end, trace->kept.to) || trace->coverage.cut_before;
    work_begin(work, rows);
    work_all(work, tracks->count, read_rank, &poll);
    work_each(work, tracks->count, choose_on_rank, &poll);
    Times edges = work_stopped(work) ? (Times){0} : conclude(&poll, words);
    EACH (rank, poll.ranks) {
        EACH (loop, rank->loops)
            loop_free(loop);
        free(rank->loops.at);
        sequence_free(&rank->sequence);
    }
    free(poll.ranks.at);
    return edges;
}
