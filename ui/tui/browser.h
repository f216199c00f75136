/* The state of the browser, and what its parts offer each other. */
#pragma once

#include "ui/cli/save.h"
#include "ui/tui/actions.h"
#include "ui/tui/kept.h"
#include "ui/tui/memento.h"
#include "ui/tui/pane.h"
#include "ui/tui/prompt.h"

enum { TAB_COUNT = 9, HEADER_ROWS = 2, FOOTER_ROWS = 2 };

/* All that undo and going back restore. */
typedef struct {
    Request shared;          /* the selection: ranks, lanes, window, type and filters */
    Request own[MOST_VIEWS]; /* the rest, for each of VIEWS */
    size_t view;
    bool suspended; /* ranks, lanes and filters are set aside */
    bool where_at_cursor;
    Cursor cursor;
    uint64_t row, top; /* of the view's pane, when the state was saved */
} State;

typedef ARRAY(State) States;

typedef struct Question Question;

enum { QUESTION_COUNT = 16 };

/* The overview strip: how much of the whole run is useful, over time. */
typedef struct {
    Request lanes; /* those that the shares are of */
    ARRAY(float) shares;
    bool known;
} Overview;

struct Browser {
    Session *session;
    Kept kept;
    Screen *screen;
    Look look;
    Canvas canvas;
    Names texts; /* for the text of requests, which any saved state may point to */
    Arena lists; /* for their lists and ranks, likewise */
    ARRAY(Key) typed_ahead;
    bool quit, mouse, small;
    bool resting; /* nothing is worked out at leisure, until a pane or a selection is chosen */

    State state, settled; /* `settled` is the last one that was shown */
    States undo, redo, back;
    Memento *memento;
    Pane panes[MOST_VIEWS];
    Ids tabs; /* the views that have data */

    /* Around the timeline */
    Overview overview;
    Pane second, messages;                /* what is under the cursor */
    size_t second_choice, settled_choice; /* for views_lower */
    bool in_second;
    bool marked;
    Time mark;

    const Question *question; /* NULL unless the prompt is open */
    Prompt prompt;
    State before_prompt;
    bool answered;          /* the text as it stands has taken effect */
    bool accepted;          /* Enter is being acted on, so keys are commands again */
    const Action *deferred; /* to run once the prompt is closed */
    History histories[QUESTION_COUNT];
    const char *search, *export_path, *export_format;
    const View *export_view; /* the one that was last written in that format */

    Report panel; /* help or details, over the pane */
    uint64_t panel_top;
    Ids report_rows; /* the line of the report on each row of the screen */
    char message[1024];
    bool message_is_error;
};

static inline Pane *browser_pane(Browser *browser)
{
    return &browser->panes[browser->state.view];
}

/* The one that keys go to. */
static inline Pane *browser_focus(Browser *browser)
{
    return browser->in_second ? &browser->second : browser_pane(browser);
}

static inline Request *browser_own(Browser *browser)
{
    return &browser->state.own[browser->state.view];
}

static inline bool on_timeline(const Browser *browser)
{
    return view_can(VIEWS[browser->state.view], VIEW_TIMELINE);
}

static inline bool is_typing(const Browser *browser)
{
    return browser->question && !browser->accepted;
}

/* state.c */

PRINTF(2) void say(Browser *browser, const char *format, ...);
void complain(Browser *browser, const char *message);
/* Lasts as long as the browser. The empty text gives NULL. */
PRINTF(2) const char *intern(Browser *browser, const char *format, ...);

Request state_request(Browser *browser, size_t view);
/* The selection, with what was kept in place of what it leaves open. */
Request state_selection(const Browser *browser);
Window state_window(Browser *browser);
/* From the mark to the cursor. */
Period state_marked(const Browser *browser);
void state_set_window(Browser *browser, Time from, Time to);
/* Call before a change that `u` can undo. */
void state_remember(Browser *browser);
void state_restore(Browser *browser, const State *state);
/* Goes to the last of `from`, saving the present on `onto` unless that is NULL. */
void state_step(Browser *browser, States *from, States *onto);
void state_show(Browser *browser, size_t view);
/* Goes there, so that Esc comes back. */
void state_follow(Browser *browser, const Target *target);
void state_reveal_cursor(Browser *browser);

/* job.c */

typedef enum {
    JOB_SHOWN,      /* shows progress, and Esc stops it */
    JOB_LOADING,    /* the same, counted in bytes */
    JOB_WRITING,    /* the same as the first, but one q waits for the file */
    JOB_GIVES_WAY,  /* any key stops it */
    JOB_AT_LEISURE, /* the same, and Esc sets `resting` */
} JobKind;

/* Runs on another thread, while this one touches nothing but the screen. Returns false if it was
 * stopped. If the user quits and it does not stop at once, the program ends here. */
bool job_run(Browser *browser, JobKind kind, const char *title,
             void (*run)(Browser *browser, void *context), void *context);

/* refresh.c */

typedef struct {
    Area table, picture, legend, second;
    size_t strip_rows, note_rows;
} Plan;

Plan plan_of(Browser *browser);
/* Brings the panes up to date with the state. Returns false if it gave way to a key. */
bool refresh_panes(Browser *browser, bool may_give_way);
/* Goes back to what was last shown. After more than one setback in a row, it shows less. */
void retreat(Browser *browser, unsigned setbacks);
/* Returns whether there was anything left to work out. */
bool refresh_at_leisure(Browser *browser);
/* The track of the band under the cursor, and the state there or NO_ROW. */
const Track *cursor_state(Browser *browser, size_t *row);
/* What is under the cursor on the timeline: a state, or the gap between two. */
Window cursor_extent(Browser *browser);
/* What the pane under the timeline shows, or NULL. The last choice is nothing. */
const View *second_view(const Browser *browser);

/* draw.c, draw_table.c and draw_picture.c */

void draw(Browser *browser);
/* The tab at a column of the screen, or SIZE_MAX. */
size_t tab_at(Browser *browser, size_t x);
void draw_table(Browser *browser, Pane *pane, Area area, bool focused);
size_t note_rows(const Pane *pane, size_t width);
void draw_report(Browser *browser, const Report *report, Area area, uint64_t *top, uint64_t chosen);
void draw_picture(Browser *browser, Pane *pane, const Plan *plan);
/* Returns false if the cell of the picture under the cursor stands for nothing. */
bool inspect_cursor(Pane *pane, Arena *arena, Spot *spot);
void describe_cursor(Browser *browser, Buffer *text);

/* questions.c */

void question_key(Browser *browser, const Key *key);
/* Like refresh_panes, with the answer so far in effect. */
bool question_refresh(Browser *browser, bool may_give_way);

/* actions.c */

void action_key(Browser *browser, const Key *key);
/* Whether the key may open a prompt, in any pane. */
bool action_may_ask(const Key *key);
/* The names of the views in which it works, between commas. */
const char *action_panes(Browser *browser, const Action *action);
bool action_applies(const Browser *browser, const Action *action);
