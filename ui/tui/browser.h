/* All that the browser knows, which its other modules share. While a job runs, only the job's
 * thread may touch the trace, the panes and the state: see job.h. */
#pragma once

#include "ui/tui/action.h"
#include "ui/tui/kept.h"
#include "ui/tui/pane.h"
#include "ui/tui/prompt.h"

enum { MORE_DIGIT = 9, HEADER_ROWS = 2, FOOTER_ROWS = 2 };

/* All that undo and going back restore. */
typedef struct {
    Request shared;          /* the selection: ranks, lanes, window, type and filters */
    Request own[MOST_VIEWS]; /* the rest, for each of VIEWS */
    size_t view;
    size_t run;           /* of a comparison */
    bool suspended;       /* ranks, lanes and filters are set aside */
    bool whole_run;       /* with no window, the timeline shows all, and not the main part */
    bool where_at_cursor; /* a view of one instant takes the cursor's, not the end of the window */
    BrowserCursor cursor;
    uint64_t row, top; /* of the view's pane, when the state was saved */
} BrowserState;

typedef ARRAY(BrowserState) BrowserStates;

typedef struct Question Question; /* see questions.h */
typedef struct Recovery Recovery; /* see recovery.h */

enum { MOST_QUESTIONS = 16 };

/* Tests set these, to take with a small trace the paths that a large one takes. */
typedef struct {
    double quick_load_seconds; /* a trace that loads faster has its findings in the first frame */
    double slow_load_seconds;  /* after a longer load, the browser mentions the index */
    double progress_seconds;   /* a job that takes longer shows its progress */
} BrowserThresholds;

/* The strip above the timeline: how much of the whole run is useful, over time. */
typedef struct {
    Request lanes; /* those that the shares are of */
    ARRAY(float) shares;
    bool known;
} UsefulStrip;

struct Browser {
    Session *session;
    BrowserThresholds thresholds;
    const Action *actions; /* the table, which the modules below it can only reach from here */
    Kept kept;
    Screen *screen;
    Display display;
    Canvas canvas;
    Names texts;            /* for the text of requests, which any saved state may point to */
    Arena arena;            /* for their lists and ranks, likewise */
    const Key *key_in_hand; /* it has been taken, and waits for the panes; or NULL */
    ARRAY(Key) typed_ahead;
    bool quit, mouse;
    bool job_running;       /* there is only ever one, since all share the session's Work */
    bool loaded_quickly;    /* so no pane needs a quick first version */
    bool background_paused; /* by Esc, until another pane or selection is chosen */
    bool ran_out_of_memory;
    size_t views_ahead; /* how many of VIEWS ahead.c has been through */

    BrowserState state;
    BrowserState settled; /* the last one that was shown, to which a stop goes back */
    BrowserStates undo, redo, back;
    bool steps_recorded; /* in `recovery`; whatever changes those three must clear this */
    Recovery *recovery;
    Pane panes[MOST_VIEWS];
    const TextList *first_keys[MOST_VIEWS]; /* for VIEW_OPENS_ON_KEY */
    const char *phased_title;               /* for VIEW_OPENS_ON_PHASES, or NULL */
    Ids tabs;                               /* the views that have data */

    /* Around the timeline */
    Period main_part; /* not given until it is known, nor if it is nearly the whole run */
    bool main_part_sought;
    UsefulStrip strip;
    Pane lower;    /* below it */
    Pane messages; /* never drawn: those under the cursor, to mark their ends */
    size_t lower_choice, settled_lower_choice; /* for views_lower */
    bool in_lower;
    bool marked;
    Time mark;

    const Question *question; /* NULL unless the prompt is open */
    Prompt prompt;
    BrowserState before_prompt;
    bool answered;          /* the text as it stands has taken effect */
    bool accepted;          /* Enter is being acted on, so keys are commands again */
    const Action *deferred; /* to run once the prompt is closed */
    PromptHistory histories[MOST_QUESTIONS];
    const char *search, *export_path, *export_format;
    const View *export_view; /* the one that was last written in that format */

    Report panel; /* help or details, over the pane */
    uint64_t panel_top;
    Ids table_lines; /* the row of the table on each of its lines, counted from the pane's top */
    char message[1024];
    bool message_is_error;
};

static inline const View *browser_view(const Browser *browser)
{
    return VIEWS[browser->state.view];
}

static inline Pane *browser_pane(Browser *browser)
{
    return &browser->panes[browser->state.view];
}

/* The one that keys go to. */
static inline Pane *browser_focus(Browser *browser)
{
    return browser->in_lower ? &browser->lower : browser_pane(browser);
}

static inline Request *browser_own(Browser *browser)
{
    return &browser->state.own[browser->state.view];
}

static inline bool browser_on_timeline(const Browser *browser)
{
    return view_can(browser_view(browser), VIEW_TIMELINE);
}

static inline bool browser_is_typing(const Browser *browser)
{
    return browser->question && !browser->accepted;
}

/* Puts a message on the status line, until the next key. */
PRINTF(2) void browser_say(Browser *browser, const char *format, ...);
/* The same for an error, of which only the first line is shown. */
void browser_complain(Browser *browser, const char *message);
/* A text that lasts as long as the browser. The empty text gives NULL. */
PRINTF(2) const char *browser_intern(Browser *browser, const char *format, ...);
void browser_free(Browser *browser);
