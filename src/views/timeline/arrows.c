#include "views/timeline/arrows.h"

#include "analysis/waits.h"
#include "base/sort.h"

enum { NO_BAND = -2, SVG_CELLS = 200 };

typedef struct {
    const Timeline *timeline;
    Picture *picture;
    const Trace *trace;
    Window window;
    Dict bands;   /* by lane: one more than the band that shows it */
    size_t cells; /* across the picture; two lines in one of them cannot be told apart */
    bool fine;    /* its lines are drawn in pixels or vectors */
} Choosing;

static Arrow arrow_of(Window window, const Track *messages, size_t row, int from, int to)
{
    double length = (double)MAX(window.to - window.from, 1),
           sent = (double)(series_get(&messages->rows, row, MESSAGE_SEND) - window.from),
           span = (double)series_get(&messages->rows, row, MESSAGE_SPAN);
    return (Arrow){{from, sent / length}, {to, (sent + span) / length}};
}

static int band_of(const Choosing *choosing, LaneId lane)
{
    const uint64_t *band = dict_find(&choosing->bands, 0, KEY(lane));
    return band ? (int)*band - 1 : NO_BAND;
}

static void note_bands(Choosing *choosing)
{
    const Timeline *timeline = choosing->timeline;
    const Picture *picture = choosing->picture;
    for (size_t i = 0; i < picture->bands.count; i++) {
        const PlannedBand *planned = &timeline->planned.at[picture->scroll + i];
        for (size_t k = 0; planned->summed && k < planned->count; k++)
            *dict_put(&choosing->bands, 0, KEY(timeline->tracks.at[planned->first + k]->lane)) =
                i + 1;
        if (planned->depth < 0 && planned->kind != BAND_AREA)
            *dict_put(&choosing->bands, 0, KEY(planned->lane)) = i + 1;
    }
}

/* Returns false unless it goes from one band to another. */
static bool add_message(const Choosing *choosing, const Track *track, size_t row)
{
    LaneId to = (LaneId)series_get(&track->rows, row, MESSAGE_TO);
    Arrow arrow = arrow_of(choosing->window, track, row, band_of(choosing, track->lane),
                           band_of(choosing, to));
    if (arrow.from.band < 0 || arrow.to.band < 0 || arrow.from.band == arrow.to.band ||
        MAX(arrow.from.at, arrow.to.at) < 0)
        return false;
    *PUSH(choosing->picture->arrows) = arrow;
    return true;
}

/* Returns false as soon as there are too many. */
static bool add_sent(const Choosing *choosing, const Track *track, size_t *budget)
{
    enum { FINE_LINES = 600, LINES_IN_CELLS = 64, CELLS_FOR_A_LINE = 40, SENT_AT_ONCE = 4 };
    size_t room = choosing->cells * timeline_rows(choosing->timeline) / CELLS_FOR_A_LINE,
           most = choosing->fine ? FINE_LINES : MIN(room, LINES_IN_CELLS);
    const Arrows *arrows = &choosing->picture->arrows;
    /* Those that were sent before the window are looked for only just before it. */
    size_t first = series_find(&track->rows, choosing->window.from),
           end = series_find_near(&track->rows, window_limit(choosing->window), first);
    size_t earliest = series_find_near(&track->rows, choosing->window.from - track->longest, first);
    size_t own = arrows->count;
    for (size_t row = MAX(earliest, first - MIN(first, BLOCK_ROWS)); row < end; row++) {
        if (row >= first && !--*budget)
            return false;
        if (!add_message(choosing, track, row))
            continue;
        if (arrows->count > most ||
            (arrows->count > own + SENT_AT_ONCE &&
             LAST(*arrows).from.at - (&LAST(*arrows))[-SENT_AT_ONCE].from.at <
                 1 / (double)choosing->cells))
            return false;
    }
    return true;
}

static bool add_all(const Choosing *choosing)
{
    enum { MOST_READ = 1 << 14 };
    size_t budget = MOST_READ;
    EACH (track, choosing->timeline->tracks) {
        LaneId lane = (*track)->lane;
        if (band_of(choosing, lane) == NO_BAND)
            continue;
        EACH (entry, choosing->trace->lanes.at[lane].sent)
            if (!add_sent(choosing, entry->track, &budget))
                return false;
    }
    return true;
}

static bool is_waiting(const Trace *trace, const Slice *slice)
{
    return !(slice->share > 0) && tone_of_name(trace, slice->name) == TONE_WAITING;
}

typedef struct {
    LaneId lane;
    Time time;
} Spot;

typedef ARRAY(Spot) Spots;

/* A wait is worth a line only if it can be seen, and so the picture says where to look. */
static Spots find_waiting(const Choosing *choosing)
{
    const Picture *picture = choosing->picture;
    size_t step = MAX(picture->columns / choosing->cells, 1);
    Spots spots = {0};
    EACH (band, picture->bands)
        for (size_t column = 0; band->slices && band->depth < 0 && column < picture->columns;
             column += step)
            if (is_waiting(picture->trace, &band->slices[column]))
                *PUSH(spots) = (Spot){band->lane, window_part(choosing->window, 2 * column + 1,
                                                              2 * picture->columns)};
    return spots;
}

/* A late sender sends as the wait ends, and one that waits for its receiver sends as it begins. */
static bool add_awaited(const Choosing *choosing, const Wait *wait)
{
    enum { MOST_ROWS = 64 };
    bool late_sender = wait->kind == WAIT_LATE_SENDER;
    LaneId from = late_sender ? wait->cause : wait->lane,
           to = late_sender ? wait->lane : wait->cause;
    EACH (entry, choosing->trace->lanes.at[from].sent) {
        const Series *rows = &entry->track->rows;
        size_t first = series_find(rows, late_sender ? wait->until : wait->from);
        for (size_t row = first; row < MIN(first + MOST_ROWS, rows->count); row++)
            if (series_get(rows, row, MESSAGE_TO) == to)
                return add_message(choosing, entry->track, row);
    }
    return false;
}

static void add_longest_waits(const Choosing *choosing, const Waits *waits, const Spots *spots)
{
    enum { FINE_LINES = 48, CELLS_FOR_A_LINE = 6 };
    size_t most = choosing->fine ? FINE_LINES : choosing->cells / CELLS_FOR_A_LINE;
    ARRAY(Keyed) longest = {0};
    Time least = (choosing->window.to - choosing->window.from) / (Time)choosing->cells *
                 (choosing->fine ? 1 : 3);
    const Wait *last = NULL;
    EACH (spot, *spots) {
        const WaitList *list = &waits->of_lane[spot->lane];
        size_t index = waits_after(list, spot->time);
        const Wait *wait = index < list->count ? &list->at[index] : NULL;
        if (!wait || wait == last || wait->from > spot->time || wait->kind > WAIT_LATE_RECEIVER ||
            wait->cause == NO_LANE || wait->until - wait->from < least ||
            wait->until > choosing->window.to)
            continue;
        *PUSH(longest) = (Keyed){wait->from - wait->until, (uint64_t)spot->lane << 32 | index};
        last = wait;
    }
    if (longest.count)
        sort_keyed(longest.at, longest.count);
    EACH (entry, longest)
        if (choosing->picture->arrows.count < most)
            add_awaited(choosing, &waits->of_lane[entry->item >> 32].at[(uint32_t)entry->item]);
    free(longest.at);
}

static void add_some(const Choosing *choosing)
{
    const Timeline *timeline = choosing->timeline;
    Picture *picture = choosing->picture;
    Spots spots = find_waiting(choosing);
    const Waits *waits = spots.count && timeline_affords(timeline, choosing->trace->cache->waits)
                             ? waits_of(choosing->trace, timeline->scope->work, &(Error){0})
                             : NULL;
    picture->arrows.count = 0;
    if (waits)
        add_longest_waits(choosing, waits, &spots);
    if (picture->arrows.count)
        timeline_add_note(timeline, TEXT("Lines are the messages waited for longest."));
    free(spots.at);
}

void arrows_choose(const Timeline *timeline)
{
    Picture *picture = timeline->picture;
    const Scope *scope = timeline->scope;
    bool fine = picture->vector || picture->grain > 1;
    /* Among letters, which stand in for colours, a line would only hide them. */
    if ((!fine && !picture->can_halve) || list_has(scope->request.show, TEXT("no-messages")))
        return;
    Choosing choosing = {timeline,
                         picture,
                         scope->trace,
                         scope->selection.window,
                         .cells = picture->vector ? SVG_CELLS : picture_cells(picture),
                         .fine = fine};
    note_bands(&choosing);
    if (!add_all(&choosing))
        add_some(&choosing);
    else if (picture->arrows.count)
        timeline_add_note(timeline, TEXT("Lines are messages."));
    dict_free(&choosing.bands);
}

/* The band of the lane or of its group; or else above or below them all. */
static int band_near(const Picture *picture, LaneId lane)
{
    const Lane *lanes = picture->trace->lanes.at;
    uint32_t position = lanes[lane].position;
    int found =
        position < lanes[picture->bands.at[0].lane].position ? -1 : (int)picture->bands.count;
    for (size_t i = 0; i < picture->bands.count; i++) {
        const Band *band = &picture->bands.at[i];
        if (band->lane == lane)
            return (int)i;
        if (lanes[band->first_lane].position <= position &&
            position <= lanes[band->last_lane].position)
            found = (int)i;
    }
    return found;
}

void arrows_add_for_cursor(Picture *picture, Window window, const Track *messages, size_t row)
{
    LaneId to = (LaneId)series_get(&messages->rows, row, MESSAGE_TO);
    *PUSH(picture->cursor_arrows) =
        arrow_of(window, messages, row, band_near(picture, messages->lane), band_near(picture, to));
}
