#include "ui/tui/memento.h"

#include "ui/tui/browser.h"

#include <sys/mman.h>

enum { STEPS = 16, TEXT_BYTES = 256 << 10 };

/* A state whose requests are spelled out, since what they point to is lost with the process. */
typedef struct {
    RequestText shared, own[MOST_VIEWS];
    size_t view;
    bool suspended, where_at_cursor;
    Cursor cursor;
    uint64_t row, top;
} SavedState;

typedef struct {
    size_t count;
    SavedState newest_first[STEPS];
} Steps;

/* It is at the same address in every process, so its states can point to its text. */
struct Memento {
    atomic_bool whole;
    unsigned losses;
    SavedState settled;
    Steps back, undo, redo;
    const char *search;
    size_t second_choice;
    bool mouse;
    size_t used; /* more than there is, if something did not fit */
    char text[TEXT_BYTES];
};

Memento *memento_new(void)
{
    void *memento =
        mmap(NULL, sizeof(Memento), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memento == MAP_FAILED)
        memory_exhausted();
    return memento;
}

void memento_free(Memento *memento)
{
    munmap(memento, sizeof *memento);
}

static const char *write_text(Memento *memento, const char *text)
{
    size_t size = strlen(text) + 1, at = memento->used;
    memento->used += size;
    return memento->used <= TEXT_BYTES ? memcpy(memento->text + at, text, size) : NULL;
}

static void write_request(Memento *memento, RequestText *saved, const Request *request,
                          const Trace *trace)
{
    Arena arena = {0};
    *saved = request_spell(request, trace, &arena);
    for (size_t offset = 0; offset < sizeof *saved; offset += sizeof(const char *)) {
        const char **slot = (const char **)((char *)saved + offset);
        if (*slot)
            *slot = write_text(memento, *slot);
    }
    arena_free(&arena);
}

static void write_state(Memento *memento, SavedState *saved, const State *state, const Trace *trace)
{
    write_request(memento, &saved->shared, &state->shared, trace);
    for (size_t view = 0; VIEWS[view]; view++)
        write_request(memento, &saved->own[view], &state->own[view], trace);
    saved->view = state->view;
    saved->suspended = state->suspended;
    saved->where_at_cursor = state->where_at_cursor;
    saved->cursor = state->cursor;
    saved->row = state->row;
    saved->top = state->top;
}

static void write_steps(Memento *memento, Steps *steps, const States *states, const Trace *trace)
{
    for (steps->count = 0; steps->count < MIN(states->count, STEPS); steps->count++) {
        write_state(memento, &steps->newest_first[steps->count],
                    &states->at[states->count - 1 - steps->count], trace);
        if (memento->used > TEXT_BYTES)
            return;
    }
}

void memento_write(Memento *memento, const Browser *browser)
{
    const Trace *trace = browser->session->trace;
    memento->whole = false;
    memento->used = 0;
    memento->second_choice = browser->settled_choice;
    memento->mouse = browser->mouse;
    memento->search = browser->search ? write_text(memento, browser->search) : NULL;
    write_state(memento, &memento->settled, &browser->settled, trace);
    bool fits = memento->used <= TEXT_BYTES;
    write_steps(memento, &memento->back, &browser->back, trace);
    write_steps(memento, &memento->undo, &browser->undo, trace);
    write_steps(memento, &memento->redo, &browser->redo, trace);
    memento->whole = fits;
}

static Request read_request(Browser *browser, RequestText text)
{
    for (size_t offset = 0; offset < sizeof text; offset += sizeof(const char *)) {
        const char **slot = (const char **)((char *)&text + offset);
        if (*slot)
            *slot = **slot ? intern(browser, "%s", *slot) : "";
    }
    Request request;
    /* It was spelled from a request, so it has no mistake. */
    (void)!request_parse(&request, &text, &browser->lists, &(Error){0});
    return request;
}

static void read_state(Browser *browser, const SavedState *saved, State *state)
{
    *state = (State){.shared = read_request(browser, saved->shared),
                     .view = saved->view,
                     .suspended = saved->suspended,
                     .where_at_cursor = saved->where_at_cursor,
                     .cursor = saved->cursor,
                     .row = saved->row,
                     .top = saved->top};
    for (size_t view = 0; VIEWS[view]; view++)
        state->own[view] = read_request(browser, saved->own[view]);
}

static void read_steps(Browser *browser, const Steps *steps, States *states)
{
    for (size_t i = steps->count; i--;)
        read_state(browser, &steps->newest_first[i], PUSH(*states));
}

void memento_read(const Memento *memento, Browser *browser)
{
    if (!memento->whole)
        return;
    browser->settled_choice = memento->second_choice;
    browser->mouse = memento->mouse;
    browser->search = memento->search ? intern(browser, "%s", memento->search) : NULL;
    read_state(browser, &memento->settled, &browser->settled);
    read_steps(browser, &memento->back, &browser->back);
    read_steps(browser, &memento->undo, &browser->undo);
    read_steps(browser, &memento->redo, &browser->redo);
}

unsigned memento_count_loss(Memento *memento)
{
    return ++memento->losses;
}

void memento_note_key(Memento *memento)
{
    memento->losses = 0;
}
