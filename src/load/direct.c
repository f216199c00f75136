#include "load/direct.h"

/* A hidden change is one that is neither an entry nor a plain exit, or a set at the instant of an
 * exit. It has these columns after its RAW ones. */
enum {
    HIDDEN_NUMBER = RAW_COLUMNS, /* among the track's changes */
    HIDDEN_ROWS,                 /* states that begin before it */
    HIDDEN_DEPTH,                /* states that it leaves open */
    HIDDEN_COLUMNS,
};

void direct_begin(Builder *builder, Draft *draft)
{
    /* Their number is limited because each holds a block of unpacked rows. */
    const Type *type = &builder->trace->types.at[draft->type];
    if (!builder->can_read_again || builder->keep || type->kind != KIND_STATE ||
        !(type->declared || builder->types_are_fixed) ||
        builder->direct_tracks++ >= builder->limits.direct_tracks)
        return;
    DirectNest *direct = draft->direct = NEW(DirectNest, 1);
    direct->replay = (Replay){.builder = builder,
                              .track = draft->track,
                              .nest = &direct->nest,
                              .written_twice = type->written_twice};
    direct->last_exit = INT64_MIN;
    direct->hidden = series_new(&builder->trace->pool, HIDDEN_COLUMNS, 0);
    nest_begin(&direct->nest, draft->track);
}

void direct_hide(Draft *draft, const int64_t *raw)
{
    DirectNest *direct = draft->direct;
    Operation operation = raw_operation(raw);
    /* Such a pop has added fields to its state, or is a problem that needs its line. */
    direct->is_final |= operation == OP_POP;
    int64_t values[HIDDEN_COLUMNS] = {[RAW_OPERATION] = operation,
                                      [HIDDEN_NUMBER] = (int64_t)draft->track->size,
                                      [HIDDEN_ROWS] = (int64_t)draft->track->rows.count,
                                      [HIDDEN_DEPTH] = (int64_t)direct->nest.stack.count};
    /* A set's own state has the rest. */
    if (operation != OP_SET) {
        values[RAW_TIME] = raw[RAW_TIME];
        values[RAW_VALUE] = raw[RAW_VALUE];
        values[RAW_DETAIL] = raw[RAW_DETAIL];
    }
    if (!direct->is_final)
        series_add(&direct->hidden, values, HIDDEN_COLUMNS, TEXT(""));
}

void direct_play_unusual(Draft *draft, const int64_t *raw, Text extras, Problems *problems)
{
    Entry entry = replay_entry(raw, extras);
    draft->direct->replay.problems = problems;
    replay_change(&draft->direct->replay, raw, &entry);
    direct_hide(draft, raw);
}

void direct_give_up(Builder *builder)
{
    if (!atomic_exchange(&builder->failed, true))
        builder->must_read_again = true;
}

static void free_direct(Draft *draft)
{
    nest_free(&draft->direct->nest);
    series_free(&draft->direct->hidden);
    free(draft->direct);
    draft->direct = NULL;
}

/* A walk over a track's states that writes the changes which made them. */
typedef struct {
    const Track *track;
    Operation exit;     /* the plain one */
    size_t row;         /* the next state to begin */
    ARRAY(size_t) open; /* states that have begun and not ended, outermost first */
    bool repeats;       /* the last of those is still to be set a second time */
    Series changes;
} Undoing;

static void add_exit(Undoing *undoing)
{
    const Track *track = undoing->track;
    size_t row = undoing->open.at[--undoing->open.count];
    int64_t raw[RAW_COLUMNS] = {[RAW_TIME] = state_end(track, row),
                                [RAW_VALUE] =
                                    undoing->exit == OP_LEAVE ? state_name(track, row) : 0,
                                [RAW_DETAIL] = series_get(&track->rows, row, STATE_EXIT),
                                [RAW_OPERATION] = undoing->exit};
    series_add(&undoing->changes, raw, RAW_COLUMNS, TEXT(""));
}

static void add_entry(Undoing *undoing)
{
    const Track *track = undoing->track;
    size_t row = undoing->repeats ? undoing->row - 1 : undoing->row++;
    undoing->repeats = !undoing->repeats && state_flags(track, row) & FLAG_TWICE;
    bool sets = state_flags(track, row) & FLAG_SET;
    int64_t raw[RAW_COLUMNS] = {[RAW_TIME] = state_start(track, row),
                                [RAW_VALUE] = state_name(track, row),
                                [RAW_DETAIL] = series_get(&track->rows, row, STATE_DETAIL),
                                [RAW_OPERATION] = sets ? OP_SET : OP_PUSH};
    series_add(&undoing->changes, raw, RAW_COLUMNS,
               undoing->repeats ? TEXT("") : series_bytes(&track->rows, row));
    undoing->open.count = sets ? 0 : undoing->open.count;
    *PUSH(undoing->open) = row;
}

/* Whether the innermost open state was ended by a plain exit, before the next state began. */
static bool exit_is_next(const Undoing *undoing)
{
    const Track *track = undoing->track;
    size_t next = undoing->row;
    if (!undoing->open.count || state_after(track, LAST(undoing->open)) > next ||
        state_status(track, LAST(undoing->open)) == STATUS_UNCLOSED)
        return false;
    return next == track->rows.count || !(state_flags(track, next) & FLAG_SET) ||
           state_end(track, LAST(undoing->open)) < state_start(track, next);
}

/* `hidden` is the next such change, or NULL. Returns whether that was the one added. */
static bool add_change(Undoing *undoing, const int64_t *hidden)
{
    bool is_due = hidden && (size_t)hidden[HIDDEN_NUMBER] == undoing->changes.count;
    /* Only exits can stand between the last entry before a hidden change and that change. */
    bool exits = !is_due && !undoing->repeats &&
                 ((hidden && (size_t)hidden[HIDDEN_ROWS] == undoing->row) || exit_is_next(undoing));
    if (exits) {
        add_exit(undoing);
    } else if (is_due && raw_operation(hidden) != OP_SET) {
        series_add(&undoing->changes, hidden, RAW_COLUMNS, TEXT(""));
        undoing->open.count = (size_t)hidden[HIDDEN_DEPTH];
    } else {
        add_entry(undoing);
    }
    return is_due;
}

static Series changes_of(const Track *track, Series *hidden, Operation exit)
{
    Undoing undoing = {
        .track = track, .exit = exit, .changes = series_new(track->rows.pool, RAW_COLUMNS, 1)};
    series_seal(hidden);
    for (size_t next = 0; undoing.changes.count < track->size;) {
        int64_t values[HIDDEN_COLUMNS];
        bool any_left = next < hidden->count;
        if (any_left)
            series_row(hidden, next, values);
        next += add_change(&undoing, any_left ? values : NULL);
    }
    free(undoing.open.at);
    return undoing.changes;
}

__attribute__((noinline)) bool direct_undo(Builder *builder, Draft *draft)
{
    DirectNest *direct = draft->direct;
    Track *track = draft->track;
    bool pops = direct->exits >> OP_POP & 1, leaves = direct->exits >> OP_LEAVE & 1;
    if (direct->is_final || direct->nest.too_deep || (pops && leaves)) {
        direct_give_up(builder);
        return false;
    }
    nest_end(&direct->nest, draft->latest);
    Series changes = changes_of(track, &direct->hidden, leaves ? OP_LEAVE : OP_POP);
    series_free(&track->rows);
    track->rows = changes;
    track_free_notes(track);
    track->depths = 1;
    track->last_open = NO_ROW;
    free_direct(draft);
    return true;
}

bool direct_end(Builder *builder, Draft *draft)
{
    Time end = builder->trace->lanes.at[draft->lane].end;
    /* What was stopped cannot be read again, and is marked as partial. */
    if ((draft->latest > end || builder->renames.count) && !builder->trace->partial)
        direct_give_up(builder);
    bool fits = !draft->direct->nest.too_deep;
    nest_end(&draft->direct->nest, MAX(end, draft->latest));
    free_direct(draft);
    return fits;
}

void direct_close(Builder *builder, Draft *draft)
{
    if (draft->direct->nest.stack.count || draft->direct->nest.too_deep)
        return;
    direct_discard(draft);
    draft->needs_nesting = false;
    builder->direct_tracks--;
}

void direct_discard(Draft *draft)
{
    if (!draft->direct)
        return;
    nest_end(&draft->direct->nest, draft->latest);
    free_direct(draft);
}
