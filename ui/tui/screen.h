/* The terminal. This is the only part of the program that knows curses. */
#pragma once

#include "base/error.h"
#include "export/canvas.h"

/* Named as in the table of actions: "j", "Enter", "Ctrl-U", "Click", "Resize", "Hangup". */
typedef struct {
    char name[16];
    bool typed;  /* a character that can go into a prompt */
    size_t x, y; /* of the mouse */
} Key;

typedef struct Screen Screen;

/* `display` is what the environment says, and `graphics` the value of that option. When the
 * terminal's answers change the display, a "Resize" key comes. Returns NULL on failure. */
Screen *screen_open(Display display, const char *graphics, Error *error);
void screen_close(Screen *screen);
Display screen_display(const Screen *screen);

/* Sends only what differs from the last canvas. A finished frame is sent as one update. */
void screen_show(Screen *screen, const Canvas *canvas, bool finished);
void screen_redraw(Screen *screen);
/* After another process has had the terminal. Keys that wait are dropped. */
void screen_take_over(Screen *screen);
void screen_use_mouse(Screen *screen, bool on);
/* Asks the terminal to put the text on the clipboard. There is no telling whether it does. */
void screen_send_clipboard(Screen *screen, Text text);

/* Returns false if the time runs out, or if the file `other` can be read first. A negative time
 * never runs out, and `other` may be -1. */
bool screen_key(Screen *screen, int milliseconds, int other, Key *key);

static inline bool key_is(const Key *key, const char *name)
{
    return strcmp(key->name, name) == 0;
}
