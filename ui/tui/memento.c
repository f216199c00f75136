#include "ui/tui/memento.h"

#include "ui/tui/browser.h"

#include <sys/mman.h>

enum { STEPS = 16, TEXT_BYTES = 256 << 10 };

typedef struct {
    size_t count;
    State newest_first[STEPS];
} Steps;

/* It is at the same address in every process, so its states can point to its text. */
struct Memento {
    atomic_bool whole;
    unsigned losses;
    State settled;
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

/* Gives a copy of the text that its owner keeps. */
typedef const char *Keeper(void *owner, const char *text);

static const char *keep_in_memento(void *owner, const char *text)
{
    Memento *memento = owner;
    size_t size = strlen(text) + 1, at = memento->used;
    memento->used += size;
    return memento->used <= TEXT_BYTES ? memcpy(memento->text + at, text, size) : NULL;
}

static const char *keep_in_browser(void *owner, const char *text)
{
    return *text ? intern(owner, "%s", text) : "";
}

static void keep_request(Request *request, Keeper *keep, void *owner)
{
    for (size_t offset = 0; offset < sizeof *request; offset += sizeof(const char *)) {
        const char **slot = (const char **)((char *)request + offset);
        if (*slot)
            *slot = keep(owner, *slot);
    }
}

static void copy_state(State *to, const State *from, Keeper *keep, void *owner)
{
    *to = *from;
    keep_request(&to->shared, keep, owner);
    for (size_t view = 0; VIEWS[view]; view++)
        keep_request(&to->own[view], keep, owner);
}

static void write_steps(Memento *memento, Steps *steps, const States *states)
{
    for (steps->count = 0; steps->count < MIN(states->count, STEPS); steps->count++) {
        copy_state(&steps->newest_first[steps->count],
                   &states->at[states->count - 1 - steps->count], keep_in_memento, memento);
        if (memento->used > TEXT_BYTES)
            return;
    }
}

void memento_write(Memento *memento, const Browser *browser)
{
    memento->whole = false;
    memento->used = 0;
    memento->second_choice = browser->settled_choice;
    memento->mouse = browser->mouse;
    memento->search = browser->search ? keep_in_memento(memento, browser->search) : NULL;
    copy_state(&memento->settled, &browser->settled, keep_in_memento, memento);
    bool fits = memento->used <= TEXT_BYTES;
    write_steps(memento, &memento->back, &browser->back);
    write_steps(memento, &memento->undo, &browser->undo);
    write_steps(memento, &memento->redo, &browser->redo);
    memento->whole = fits;
}

static void read_steps(Browser *browser, const Steps *steps, States *states)
{
    for (size_t i = steps->count; i--;)
        copy_state(PUSH(*states), &steps->newest_first[i], keep_in_browser, browser);
}

void memento_read(const Memento *memento, Browser *browser)
{
    if (!memento->whole)
        return;
    browser->settled_choice = memento->second_choice;
    browser->mouse = memento->mouse;
    browser->search = memento->search ? keep_in_browser(browser, memento->search) : NULL;
    copy_state(&browser->settled, &memento->settled, keep_in_browser, browser);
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
