/* From one occurrence of the marker to the next lies a round: a whole turn, but begun at the
 * marker. The head, before the first occurrence, shows where in a round the body begins. */
#include "analysis/loop.h"

#include <math.h>

enum {
    LONGEST_OVERLAP = 256, /* steps that are compared at the two ends of a loop */
    MOST_EXCESS = 2,       /* times the computing of other turns that the first or last may have */
};

/* How much better the computing must fit at the end of the body than at its start. */
static const double CLEARLY_BETTER = 1.25;

Time times_quartile(Times *times, size_t quarters)
{
    if (!times->count)
        return 0;
    Time *at = times->at;
    ptrdiff_t wanted = (ptrdiff_t)((times->count - 1) * quarters / 4);
    uint64_t dice = 0;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)times->count - 1; low < high;) {
        dice = hash_mix(dice, (uint64_t)high);
        Time pivot = at[low + (ptrdiff_t)(dice % (uint64_t)(high - low + 1))];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (at[left] < pivot)
                left++;
            while (at[right] > pivot)
                right--;
            if (left <= right) {
                Time moved = at[left];
                at[left++] = at[right];
                at[right--] = moved;
            }
        }
        low = wanted > right ? left : low;
        high = wanted < left ? right : high;
    }
    return at[wanted];
}

typedef struct {
    const CallSequence *sequence;
    const Step *steps;
    Ids *marks;
    uint8_t *usual; /* by symbol: it is in most rounds */
    size_t usual_count;
    size_t usual_steps;    /* if most rounds have just so many, or else 0 */
    uint32_t *seen, visit; /* by symbol: the last visit that met it */
    size_t shortest,
        round;         /* steps in a round: the fewest, and the same if all have as many, or 0 */
    Time foreign;      /* by which unlike rounds are longer than any other */
    size_t first, end; /* the steps of the loop */
} Fitting;

static void find_usual_symbols(Fitting *fitting)
{
    const Ids *marks = fitting->marks;
    size_t symbols = fitting->sequence->symbols.count;
    uint32_t *rounds = NEW(uint32_t, symbols);
    for (size_t round = 0; round + 1 < marks->count; round++) {
        uint32_t visit = ++fitting->visit;
        for (size_t step = marks->at[round]; step < marks->at[round + 1]; step++) {
            uint32_t symbol = fitting->steps[step].symbol;
            rounds[symbol] += fitting->seen[symbol] != visit;
            fitting->seen[symbol] = visit;
        }
    }
    for (size_t symbol = 0; symbol < symbols; symbol++)
        fitting->usual_count += fitting->usual[symbol] = 2 * (size_t)rounds[symbol] >= marks->count;
    free(rounds);
}

static size_t find_usual_steps(const Ids *marks)
{
    Times steps = {0};
    for (size_t round = 0; round + 1 < marks->count; round++)
        *PUSH(steps) = marks->at[round + 1] - marks->at[round];
    Time median = times_median(&steps);
    size_t same = 0;
    EACH (count, steps)
        same += *count == median;
    free(steps.at);
    return 2 * same > steps.count ? (size_t)median : 0;
}

typedef struct {
    size_t usual, other;
} Content;

/* Counts the symbols that this visit has not met yet. */
static void add_content(Fitting *fitting, size_t from, size_t to, Content *content)
{
    for (size_t step = from; step < to; step++) {
        uint32_t symbol = fitting->steps[step].symbol;
        if (fitting->seen[symbol] != fitting->visit)
            ++*(fitting->usual[symbol] ? &content->usual : &content->other);
        fitting->seen[symbol] = fitting->visit;
    }
}

/* It has more in common with a usual round than not, and is not a fraction of one. */
static bool is_alike(Fitting *fitting, size_t from, size_t to)
{
    Content content = {0};
    fitting->visit++;
    add_content(fitting, from, to, &content);
    return 2 * content.usual > fitting->usual_count + content.other &&
           2 * (to - from) > fitting->usual_steps;
}

static void keep_marks(Ids *marks, size_t first, size_t end)
{
    memmove(marks->at, marks->at + first, (end - first) * sizeof *marks->at);
    marks->count = end - first;
}

/* Drops the unlike rounds at both ends. Returns false if the others are not the most. */
static bool keep_alike_rounds(Fitting *fitting, Loop *loop)
{
    Ids *marks = fitting->marks;
    size_t first = 0, last = 0;
    Times alike = {0}, unlike = {0};
    for (size_t round = 0; round + 1 < marks->count; round++) {
        size_t from = marks->at[round], to = marks->at[round + 1];
        Time length = fitting->steps[to].start - fitting->steps[from].start;
        if (is_alike(fitting, from, to)) {
            first = alike.count ? first : round;
            last = round + 1;
            loop->unlike = unlike.count;
            *PUSH(alike) = length;
        } else if (alike.count) {
            *PUSH(unlike) = length;
        }
    }
    bool most = 2 * alike.count >= marks->count;
    if (most)
        keep_marks(marks, first, last + 1);
    loop->usual = times_median(&alike);
    Time longest = times_quartile(&alike, 4);
    for (size_t i = 0; i < loop->unlike; i++)
        fitting->foreign += MAX(unlike.at[i] - longest, 0);
    free(alike.at);
    free(unlike.at);
    return most;
}

static uint8_t *pairs_between(const Fitting *fitting, size_t from, size_t to)
{
    uint8_t *pairs = NEW(uint8_t, fitting->sequence->pairs);
    for (size_t step = from + 1; step <= to; step++)
        pairs[fitting->steps[step].pair] = true;
    return pairs;
}

/* The loop reaches as far as the calls follow one another as they do in it. */
static void find_ends(Fitting *fitting)
{
    const Ids *marks = fitting->marks;
    size_t longest = 1, first = marks->at[0], last = LAST(*marks);
    fitting->shortest = SIZE_MAX;
    for (size_t round = 0; round + 1 < marks->count; round++) {
        longest = MAX(longest, marks->at[round + 1] - marks->at[round]);
        fitting->shortest = MIN(fitting->shortest, marks->at[round + 1] - marks->at[round]);
    }
    fitting->round = fitting->shortest == longest ? longest : 0;
    size_t reach = fitting->round ? longest : MOST_EXCESS * longest;
    uint8_t *pairs = pairs_between(fitting, first, last);
    for (fitting->first = first; fitting->first && first - fitting->first < reach &&
                                 pairs[fitting->steps[fitting->first].pair];)
        fitting->first--;
    for (fitting->end = last + 1;
         fitting->end - last < reach && pairs[fitting->steps[fitting->end].pair];)
        fitting->end++;
    free(pairs);
}

/* A marker that is known by what comes before it goes unseen at the very start of the loop. */
static bool add_first_mark(Fitting *fitting)
{
    Ids *marks = fitting->marks;
    size_t seen = marks->at[0], step = fitting->first;
    uint32_t symbol = fitting->steps[seen].symbol;
    step += !fitting->round && fitting->steps[step].symbol != symbol;
    if (step >= seen || fitting->steps[step].symbol != symbol ||
        (fitting->round ? seen - step != fitting->round
                        : 2 * (seen - step) <= fitting->shortest || !is_alike(fitting, step, seen)))
        return false;
    RESERVE(*marks, 1);
    memmove(marks->at + 1, marks->at, marks->count++ * sizeof *marks->at);
    marks->at[0] = (uint32_t)step;
    return true;
}

static bool are_same(const Step *a, const Step *b, size_t count)
{
    while (count && a[count - 1].symbol == b[count - 1].symbol)
        count--;
    return !count;
}

/* How many steps the head and the tail together have beyond a whole number of turns. They are calls
 * of the set-up or the shutdown that look like the loop's. */
static size_t surplus_steps(Fitting *fitting)
{
    size_t round = fitting->round;
    const Ids *marks = fitting->marks;
    size_t head = marks->at[0] - fitting->first, ends = head + fitting->end - LAST(*marks);
    if (round && ends >= round)
        return ends - round;
    Content content = {0};
    fitting->visit++;
    add_content(fitting, fitting->first, marks->at[0], &content);
    add_content(fitting, LAST(*marks), fitting->end, &content);
    if (2 * content.usual <= fitting->usual_count || 2 * ends <= round)
        return ends;
    size_t overlap = round ? 0 : MIN(ends - 1, LONGEST_OVERLAP);
    while (!are_same(fitting->steps + fitting->first, fitting->steps + fitting->end - overlap,
                     overlap))
        overlap--;
    return overlap;
}

/* Where the calls leave it open, a body begins with the function that was entered first, or else
 * with its longest computing. */
static void drop_surplus(Fitting *fitting, size_t surplus)
{
    size_t best = 0;
    Time longest = -1;
    bool enters = sequence_symbol(fitting->sequence, fitting->first)->kind == SYMBOL_ENTRY;
    for (size_t shift = 0; shift <= surplus && !enters; shift++) {
        size_t step = shift ? fitting->first + shift : fitting->end - surplus;
        Time gap = sequence_gap(fitting->sequence, step);
        if (gap > longest && sequence_symbol(fitting->sequence, step)->kind != SYMBOL_EXIT) {
            longest = gap;
            best = shift;
        }
    }
    fitting->first += best;
    fitting->end -= surplus - best;
    Ids *marks = fitting->marks;
    size_t first = 0, end = marks->count;
    while (first < end && marks->at[first] < fitting->first)
        first++;
    while (first < end && marks->at[end - 1] >= fitting->end)
        end--;
    keep_marks(marks, first, end);
}

/* The head may hold an inner loop, which turns more or less often each time. So the body begins as
 * far back as the calls are like the head's, or else at the same repeat of its first call. */
static uint32_t start_of_turn(const Fitting *fitting, const uint8_t *head_pairs, size_t repeats,
                              size_t turn)
{
    const Step *steps = fitting->steps;
    uint32_t mark = fitting->marks->at[turn], earliest = fitting->marks->at[turn - 1] + 1,
             opening = steps[fitting->first].symbol, step = mark;
    while (step > earliest && head_pairs[steps[step].pair])
        step--;
    if (steps[step].symbol == opening && !head_pairs[steps[step].pair])
        return step;
    /* The first turn may open with a call that most turns lack. */
    uint32_t start = fitting->usual[opening] ? mark : step;
    for (step = mark; step >= earliest && repeats; step--)
        if (steps[step].symbol == opening) {
            start = step;
            repeats--;
        }
    return start;
}

static void find_starts(const Fitting *fitting, Loop *loop)
{
    const Ids *marks = fitting->marks;
    uint32_t head = marks->at[0] - (uint32_t)fitting->first;
    uint8_t *head_pairs = pairs_between(fitting, fitting->first, marks->at[0]);
    size_t repeats = 0;
    for (size_t step = fitting->first; step <= marks->at[0]; step++)
        repeats += fitting->steps[step].symbol == fitting->steps[fitting->first].symbol;
    *PUSH(loop->starts) = (uint32_t)fitting->first;
    for (size_t turn = 1; turn < marks->count; turn++)
        *PUSH(loop->starts) = fitting->round ? marks->at[turn] - head
                                             : start_of_turn(fitting, head_pairs, repeats, turn);
    *PUSH(loop->starts) = (uint32_t)fitting->end;
    const uint32_t *starts = loop->starts.at;
    for (size_t turn = 1; turn < marks->count; turn++)
        loop->regular += starts[turn + 1] - starts[turn] == starts[turn] - starts[turn - 1];
    free(head_pairs);
}

/* A first or last turn that is far longer than any other may hold the set-up or the shutdown. */
static Time time_covered(const CallSequence *sequence, const Loop *loop)
{
    Times edges = loop_edges(sequence, loop);
    const Time *at = edges.at;
    size_t last = edges.count - 1;
    Time longest = 0;
    for (size_t turn = 1; turn + 1 < last; turn++)
        longest = MAX(longest, at[turn + 1] - at[turn]);
    Time most = MIN(longest, TIME_LIMIT / MOST_EXCESS) * MOST_EXCESS,
         covered =
             MIN(at[1] - at[0], most) + (at[last - 1] - at[1]) + MIN(at[last] - at[last - 1], most);
    free(edges.at);
    return covered;
}

/* A marker that is known by what comes before it goes unseen after a call that only some turns
 * have. Such a round is a usual one at each end, with that call between them. */
static void add_hidden_marks(Fitting *fitting)
{
    const Step *steps = fitting->steps;
    const Ids *marks = fitting->marks;
    size_t usual = fitting->usual_steps;
    Ids all = {0};
    for (size_t i = 0; i < marks->count; i++) {
        size_t from = marks->at[i - !!i], to = marks->at[i];
        if (to - from > 2 * usual && to - from < 3 * usual &&
            are_same(steps + from + 1, steps + to - usual + 1, usual / 2) &&
            steps[to - usual].symbol == steps[to].symbol)
            *PUSH(all) = (uint32_t)(to - usual);
        *PUSH(all) = (uint32_t)to;
    }
    free(marks->at);
    *fitting->marks = all;
}

static Fitting fitting_begin(const CallSequence *sequence, Marker *marker)
{
    Fitting fitting = {.sequence = sequence,
                       .steps = sequence->steps.at,
                       .marks = &marker->steps,
                       .usual_steps = find_usual_steps(&marker->steps),
                       .usual = NEW(uint8_t, sequence->symbols.count),
                       .seen = NEW(uint32_t, sequence->symbols.count)};
    if (marker->kind != MARKER_ALONE && fitting.usual_steps)
        add_hidden_marks(&fitting);
    find_usual_symbols(&fitting);
    return fitting;
}

static void fitting_end(Fitting *fitting)
{
    free(fitting->usual);
    free(fitting->seen);
}

Loop loop_around(const CallSequence *sequence, Marker marker)
{
    Loop loop = {marker};
    Fitting fitting = fitting_begin(sequence, &loop.marker);
    if (keep_alike_rounds(&fitting, &loop)) {
        find_ends(&fitting);
        for (size_t i = 0; i < marker_context(marker.kind) && add_first_mark(&fitting); i++)
            find_ends(&fitting);
        drop_surplus(&fitting, surplus_steps(&fitting));
        if (fitting.marks->count >= LEAST_TURNS)
            find_starts(&fitting, &loop);
    }
    loop.covered = loop_turns(&loop) ? time_covered(sequence, &loop) - fitting.foreign : 0;
    fitting_end(&fitting);
    return loop;
}

Loop loop_around_each(const CallSequence *sequence, Marker marker)
{
    Loop loop = {marker};
    if (marker.steps.count < 2)
        return loop;
    Fitting fitting = fitting_begin(sequence, &loop.marker);
    find_ends(&fitting);
    if (fitting.round) {
        size_t head = MIN(loop.marker.steps.at[0] - fitting.first, fitting.round - 1);
        fitting.first = loop.marker.steps.at[0] - head;
        fitting.end = MIN(fitting.end, LAST(loop.marker.steps) + fitting.round - head);
    }
    find_starts(&fitting, &loop);
    fitting_end(&fitting);
    return loop;
}

void loop_free(Loop *loop)
{
    free(loop->marker.steps.at);
    free(loop->starts.at);
}

/* From 0 to 1. Too much tells less than too little, since set-up or shutdown may add to it. */
static double fit(Time gap, Time expected, Time negligible)
{
    double ratio = (double)(gap + negligible) / (double)(expected + negligible);
    return ratio < 1 ? ratio : 1 / sqrt(ratio);
}

/* It shows at the ends of the loop, of which only one has such computing. The last turn is
 * compared with one that ends on the same call, since a report may come after its computing. */
bool loop_ends_computing(const CallSequence *sequence, const Loop *loop)
{
    enum { NEGLIGIBLE_PART = 100 };
    const uint32_t *starts = loop->starts.at;
    const Step *steps = sequence->steps.at;
    size_t turns = loop_turns(loop), like = turns - 1;
    while (like && steps[starts[like] - 1].symbol != steps[starts[turns] - 1].symbol)
        like--;
    Time negligible =
        sequence_computing(sequence, starts[0], starts[turns - 1]) / (Time)turns / NEGLIGIBLE_PART +
        1;
    double at_end = fit(sequence_gap(sequence, starts[turns]),
                        sequence_gap(sequence, starts[like ? like : turns - 1]), negligible),
           at_start = fit(sequence_gap(sequence, starts[0]), sequence_gap(sequence, starts[1]),
                          negligible);
    return at_end > CLEARLY_BETTER * at_start;
}

Time loop_computing(const CallSequence *sequence, const Loop *loop, size_t turn)
{
    size_t first = loop->starts.at[turn],
           last = turn < loop_turns(loop) ? loop->starts.at[turn + 1] - 1 : first;
    return sequence_gap(sequence, first) + sequence_computing(sequence, first, last);
}

/* How much of the computing between two turns belongs to the second. A body that both begins and
 * ends with computing leaves a part of it at each end of the loop. */
static double leading_share(const CallSequence *sequence, const Loop *loop, Time seam)
{
    enum { NEAR_PART = 5 };
    Time before = sequence_gap(sequence, loop->starts.at[0]),
         after = sequence_gap(sequence, LAST(loop->starts)), near = seam / NEAR_PART;
    if (before > near && after > near && llabs(before + after - seam) < near)
        return (double)before / (double)(before + after);
    return !loop_ends_computing(sequence, loop);
}

Times loop_edges(const CallSequence *sequence, const Loop *loop)
{
    Times seams = {0}, edges = {0};
    for (size_t turn = 1; turn < loop_turns(loop); turn++)
        *PUSH(seams) = sequence_gap(sequence, loop->starts.at[turn]);
    Time usual = times_median(&seams), longest = times_quartile(&seams, 4);
    double share = leading_share(sequence, loop, usual);
    EACH (start, loop->starts) {
        Time gap = sequence_gap(sequence, *start), before = llround((double)gap * share);
        /* Computing at an end that is far longer than any between turns is mostly not the loop's.
         */
        Time own = gap / MOST_EXCESS <= longest ? gap : usual;
        if (start == loop->starts.at)
            before = share > 0 ? own : 0;
        else if (start == &LAST(loop->starts))
            before = share < 1 ? gap - own : gap;
        *PUSH(edges) = sequence->steps.at[*start].start - MIN(before, gap);
    }
    free(seams.at);
    return edges;
}
