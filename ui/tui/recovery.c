#include "ui/tui/recovery.h"

#include <sys/mman.h>

enum { STEPS = 16, TEXT_BYTES = 256 << 10 };

/* A state whose requests are spelled out, since what they point to is lost with the process. */
typedef struct {
    RequestText shared, own[MOST_VIEWS];
    size_t view, run;
    bool suspended, where_at_cursor;
    BrowserCursor cursor;
    uint64_t row, top;
} SavedState;

typedef struct {
    size_t count;
    SavedState newest_first[STEPS];
} Steps;

typedef struct {
    size_t used; /* more than there is, if something did not fit */
    char text[TEXT_BYTES];
} TextPool;

/* It is at the same address in every process, so its states can point to its text. */
struct Recovery {
    atomic_bool whole;
    unsigned losses;
    SavedState settled;
    Steps back, undo, redo;
    const char *search;
    size_t lower_choice;
    bool mouse;
    TextPool place_text, steps_text; /* apart, since the steps are seldom written */
};

Recovery *recovery_new(void)
{
    void *recovery =
        mmap(NULL, sizeof(Recovery), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (recovery == MAP_FAILED)
        memory_exhausted();
    return recovery;
}

void recovery_free(Recovery *recovery)
{
    munmap(recovery, sizeof *recovery);
}

static const char *write_text(TextPool *pool, const char *text)
{
    size_t size = strlen(text) + 1, at = pool->used;
    pool->used += size;
    return pool->used <= TEXT_BYTES ? memcpy(pool->text + at, text, size) : NULL;
}

static void write_request(TextPool *pool, RequestText *saved, const Request *request,
                          const Trace *trace)
{
    Arena arena = {0};
    *saved = request_spell(request, trace, &arena);
    for (size_t offset = 0; offset < sizeof *saved; offset += sizeof(const char *)) {
        const char **slot = (const char **)((char *)saved + offset);
        if (*slot)
            *slot = write_text(pool, *slot);
    }
    arena_free(&arena);
}

static void write_state(TextPool *pool, SavedState *saved, const BrowserState *state,
                        const Trace *trace)
{
    write_request(pool, &saved->shared, &state->shared, trace);
    for (size_t view = 0; VIEWS[view]; view++)
        write_request(pool, &saved->own[view], &state->own[view], trace);
    saved->view = state->view;
    saved->run = state->run;
    saved->suspended = state->suspended;
    saved->where_at_cursor = state->where_at_cursor;
    saved->cursor = state->cursor;
    saved->row = state->row;
    saved->top = state->top;
}

static void write_steps(TextPool *pool, Steps *steps, const BrowserStates *states,
                        const Trace *trace)
{
    for (steps->count = 0; steps->count < MIN(states->count, STEPS); steps->count++) {
        write_state(pool, &steps->newest_first[steps->count],
                    &states->at[states->count - 1 - steps->count], trace);
        if (pool->used > TEXT_BYTES)
            return;
    }
}

void recovery_write(Recovery *recovery, const Browser *browser)
{
    const Trace *trace = browser->session->trace;
    TextPool *place = &recovery->place_text, *steps = &recovery->steps_text;
    recovery->whole = false;
    place->used = 0;
    recovery->lower_choice = browser->settled_lower_choice;
    recovery->mouse = browser->mouse;
    recovery->search = browser->search ? write_text(place, browser->search) : NULL;
    write_state(place, &recovery->settled, &browser->settled, trace);
    if (!browser->steps_recorded) {
        steps->used = 0;
        write_steps(steps, &recovery->back, &browser->back, trace);
        write_steps(steps, &recovery->undo, &browser->undo, trace);
        write_steps(steps, &recovery->redo, &browser->redo, trace);
    }
    recovery->whole = place->used <= TEXT_BYTES;
}

static Request read_request(Browser *browser, RequestText text)
{
    for (size_t offset = 0; offset < sizeof text; offset += sizeof(const char *)) {
        const char **slot = (const char **)((char *)&text + offset);
        if (*slot)
            *slot = **slot ? browser_intern(browser, "%s", *slot) : "";
    }
    Request request;
    /* It was spelled from a request, so it has no mistake. */
    (void)!request_parse(&request, &text, &browser->arena, &(Error){0});
    return request;
}

static void read_state(Browser *browser, const SavedState *saved, BrowserState *state)
{
    *state = (BrowserState){.shared = read_request(browser, saved->shared),
                            .view = saved->view,
                            .run = saved->run,
                            .suspended = saved->suspended,
                            .where_at_cursor = saved->where_at_cursor,
                            .cursor = saved->cursor,
                            .row = saved->row,
                            .top = saved->top};
    for (size_t view = 0; VIEWS[view]; view++)
        state->own[view] = read_request(browser, saved->own[view]);
}

static void read_steps(Browser *browser, const Steps *steps, BrowserStates *states)
{
    for (size_t i = steps->count; i--;)
        read_state(browser, &steps->newest_first[i], PUSH(*states));
}

void recovery_read(const Recovery *recovery, Browser *browser)
{
    if (!recovery->whole)
        return;
    browser->settled_lower_choice = recovery->lower_choice;
    browser->mouse = recovery->mouse;
    browser->search = recovery->search ? browser_intern(browser, "%s", recovery->search) : NULL;
    read_state(browser, &recovery->settled, &browser->settled);
    read_steps(browser, &recovery->back, &browser->back);
    read_steps(browser, &recovery->undo, &browser->undo);
    read_steps(browser, &recovery->redo, &browser->redo);
}

unsigned recovery_count_loss(Recovery *recovery)
{
    return ++recovery->losses;
}

void recovery_note_key(Recovery *recovery)
{
    recovery->losses = 0;
}
