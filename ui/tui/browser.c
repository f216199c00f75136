#include "ui/tui/browser.h"

#include <stdio.h>

void browser_say(Browser *browser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(browser->message, sizeof browser->message, format, arguments);
    va_end(arguments);
    browser->message_is_error = false;
}

void browser_complain(Browser *browser, const char *message)
{
    browser_say(browser, "%.*s", (int)strcspn(message, "\n"), message);
    browser->message_is_error = true;
}

const char *browser_intern(Browser *browser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    Name name = names_add(&browser->texts, text_of(text));
    free(text);
    return name ? browser->texts.list.at[name].text.at : NULL;
}

void browser_free(Browser *browser)
{
    for (size_t i = 0; i < MOST_VIEWS; i++)
        pane_free(&browser->panes[i]);
    pane_free(&browser->lower);
    pane_free(&browser->messages);
    for (size_t i = 0; i < MOST_QUESTIONS; i++)
        free((void *)browser->histories[i].at);
    void *arrays[] = {browser->typed_ahead.at, browser->undo.at, browser->redo.at,
                      browser->back.at,        browser->tabs.at, browser->strip.shares.at,
                      browser->table_lines.at};
    for (size_t i = 0; i < COUNT(arrays); i++)
        free(arrays[i]);
    prompt_free(&browser->prompt);
    report_free(&browser->panel);
    canvas_free(&browser->canvas);
    names_free(&browser->texts);
    arena_free(&browser->arena);
    free(browser);
}
