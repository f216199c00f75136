#include "ui/tui/screen.h"

#include "base/utf8.h"
#include "ui/shutdown.h"
#include "ui/tui/terminfo.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <termios.h>
#include <unistd.h>

#define NCURSES_WIDECHAR 1
#include <curses.h>

enum { ESCAPE = 27, ESCAPE_MILLISECONDS = 25, DELETE = 127 };

struct Screen {
    SCREEN *terminal;
    FILE *keyboard;
    int colours;
    bool ascii;
    Canvas shown;
    int signals; /* Ctrl-Z and changes of size are read from here */
};

static const struct {
    int code;
    const char *name;
} KEY_NAMES[] =
    {
        {KEY_UP, "Up"},       {KEY_DOWN, "Down"},     {KEY_LEFT, "Left"},
        {KEY_RIGHT, "Right"}, {KEY_PPAGE, "PgUp"},    {KEY_NPAGE, "PgDn"},
        {KEY_HOME, "Home"},   {KEY_END, "End"},       {KEY_BTAB, "Shift-Tab"},
        {KEY_F(1), "F1"},     {KEY_ENTER, "Enter"},   {KEY_BACKSPACE, "Backspace"},
        {KEY_DC, "Delete"},   {KEY_RESIZE, "Resize"},
},
  CONTROL_NAMES[] = {
      {'\n', "Enter"}, {'\r', "Enter"},     {'\t', "Tab"},
      {ESCAPE, "Esc"}, {'\b', "Backspace"}, {DELETE, "Backspace"},
};

/* Curses is not safe in a signal handler, so this undoes by hand what it has set. */
static void restore_terminal(void)
{
    static const char RESET[] =
        "\033[?2026l\033[?1000l\033[?1006l\033[m\033[?1l\033>\033[?25h\033[?1049l";
    struct termios modes;
    if (tcgetattr(STDOUT_FILENO, &modes) == 0) {
        modes.c_lflag |= ICANON | ECHO;
        modes.c_iflag |= ICRNL;
        modes.c_oflag |= ONLCR;
        tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
    }
    (void)!write(STDOUT_FILENO, RESET, sizeof RESET - 1);
}

static SCREEN *open_terminal(FILE *keyboard)
{
    SCREEN *terminal = newterm(NULL, stdout, keyboard);
    if (terminal)
        return terminal;
    Buffer description = {0};
    terminfo_describe(&description, "ranklet");
    setenv("TERMINFO", buffer_terminated(&description), 1);
    buffer_free(&description);
    return newterm("ranklet", stdout, keyboard);
}

static sigset_t terminal_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTSTP);
    sigaddset(&signals, SIGWINCH);
    return signals;
}

/* Curses would draw from a signal handler, on any thread and in the midst of a frame. It leaves
 * SIGTSTP alone if that is ignored while it starts. */
static SCREEN *open_without_handler(FILE *keyboard)
{
    void (*before)(int) = signal(SIGTSTP, SIG_IGN);
    SCREEN *terminal = open_terminal(keyboard);
    signal(SIGTSTP, before);
    return terminal;
}

Screen *screen_open(int colours, bool ascii, Error *error)
{
    /* The trace may be coming in on standard input. */
    FILE *keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    SCREEN *terminal = keyboard ? open_without_handler(keyboard) : NULL;
    if (!terminal) {
        error_set(error, ERROR_IO,
                  "cannot use this terminal; print a view instead, as in: ranklet summary FILE");
        if (keyboard && keyboard != stdin)
            fclose(keyboard);
        return NULL;
    }
    shutdown_guard_terminal(restore_terminal);
    cbreak();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    leaveok(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_MILLISECONDS);
    curs_set(0);
    bool coloured = colours && has_colors() && start_color() == OK && use_default_colors() == OK;
    sigset_t signals = terminal_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    Screen *screen = NEW(Screen, 1);
    *screen = (Screen){.terminal = terminal,
                       .keyboard = keyboard,
                       .colours = !coloured || COLORS < 8 ? 0
                                  : COLORS == 256         ? 256
                                                          : 8,
                       .ascii = ascii,
                       .signals = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC)};
    return screen;
}

void screen_close(Screen *screen)
{
    shutdown_guard_terminal(NULL);
    endwin();
    delscreen(screen->terminal);
    if (screen->keyboard != stdin)
        fclose(screen->keyboard);
    close(screen->signals);
    sigset_t signals = terminal_signals();
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    canvas_free(&screen->shown);
    free(screen);
}

Display screen_display(const Screen *screen)
{
    return (Display){screen->colours, screen->ascii, (size_t)MAX(COLS, 1), (size_t)MAX(LINES, 1)};
}

static void send(Text text)
{
    fwrite(text.at, 1, text.size, stdout);
    fflush(stdout);
}

static void put_glyph(const Screen *screen, size_t x, size_t y, const Glyph *glyph)
{
    Style style = glyph->style;
    int ink = canvas_colour_number(style.ink, screen->colours),
        paper = canvas_colour_number(style.paper, screen->colours);
    /* A blank has no ink, and fewer changes of colour are less to send. */
    if (glyph->character == ' ' && !(style.effects & (REVERSE | UNDERLINE)))
        ink = -1;
    int pair = ink < 0 && paper < 0 ? 0 : MAX(alloc_pair(ink, paper), 0);
    attr_t effects = (style.effects & BOLD ? A_BOLD : 0) | (style.effects & DIM ? A_DIM : 0) |
                     (style.effects & REVERSE ? A_REVERSE : 0) |
                     (style.effects & UNDERLINE ? A_UNDERLINE : 0);
    cchar_t cell;
    setcchar(&cell, (wchar_t[]){(wchar_t)glyph->character, (wchar_t)glyph->accent, 0}, effects, 0,
             &pair);
    mvadd_wch((int)y, (int)x, &cell);
}

void screen_show(Screen *screen, const Canvas *canvas, bool finished)
{
    Display display = canvas->display;
    if (display.width != screen->shown.display.width ||
        display.height != screen->shown.display.height) {
        canvas_reset(&screen->shown, display);
        clear();
    }
    for (size_t i = 0; i < display.width * display.height; i++) {
        const Glyph *glyph = &canvas->glyphs[i];
        if (glyph->character && memcmp(glyph, &screen->shown.glyphs[i], sizeof *glyph) != 0)
            put_glyph(screen, i % display.width, i / display.width, glyph);
        screen->shown.glyphs[i] = *glyph;
    }
    send(finished ? TEXT("\033[?2026h") : TEXT(""));
    refresh();
    send(finished ? TEXT("\033[?2026l") : TEXT(""));
}

void screen_redraw(Screen *screen)
{
    canvas_free(&screen->shown);
}

static void follow_size(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
}

void screen_take_over(Screen *screen)
{
    follow_size();
    flushinp();
    send(TEXT("\033[?1000l\033[?1006l\033[m"));
    screen_redraw(screen);
}

void screen_use_mouse(Screen *screen, bool on)
{
    (void)screen;
    mouseinterval(0);
    mousemask(on ? BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED : 0, NULL);
}

void screen_send_clipboard(Screen *screen, Text text)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    (void)screen;
    Buffer sequence = {0};
    buffer_string(&sequence, "\033]52;c;");
    for (size_t at = 0; at < text.size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < text.size ? (uint8_t)text.at[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            buffer_byte(&sequence,
                        (char)(at + i <= text.size ? DIGITS[group >> (18 - 6 * i) & 63] : '='));
    }
    buffer_byte(&sequence, '\a');
    send(buffer_text(&sequence));
    buffer_free(&sequence);
}

static void name_special(Key *key, int code)
{
    MEVENT event;
    const char *name = "";
    for (size_t i = 0; i < COUNT(KEY_NAMES); i++)
        name = KEY_NAMES[i].code == code ? KEY_NAMES[i].name : name;
    if (code == KEY_MOUSE && getmouse(&event) == OK) {
        name = event.bstate & BUTTON4_PRESSED   ? "Wheel-Up"
               : event.bstate & BUTTON5_PRESSED ? "Wheel-Down"
               : event.bstate & BUTTON1_PRESSED ? "Click"
                                                : "";
        key->x = (size_t)MAX(event.x, 0);
        key->y = (size_t)MAX(event.y, 0);
    }
    snprintf(key->name, sizeof key->name, "%s", name);
}

static void name_character(Key *key, uint32_t character)
{
    key->typed = utf8_harmless(character) == character;
    if (key->typed)
        utf8_add(&(Buffer){key->name, 0, sizeof key->name}, character);
    else if (character < ' ')
        snprintf(key->name, sizeof key->name, "Ctrl-%c", (char)(character + '@'));
    for (size_t i = 0; i < COUNT(CONTROL_NAMES); i++)
        if ((uint32_t)CONTROL_NAMES[i].code == character)
            snprintf(key->name, sizeof key->name, "%s", CONTROL_NAMES[i].name);
}

/* Returns whether there was one. The size may also change while we are suspended. */
static bool take_signal(Screen *screen)
{
    struct signalfd_siginfo about;
    if (read(screen->signals, &about, sizeof about) != sizeof about)
        return false;
    if (about.ssi_signo == SIGTSTP) {
        endwin();
        shutdown_suspend();
        refresh();
    }
    follow_size();
    screen_redraw(screen);
    return true;
}

bool screen_key(Screen *screen, int milliseconds, int other, Key *key)
{
    *key = (Key){0};
    for (bool readable = false;;) {
        wint_t code;
        int kind = get_wch(&code);
        if (kind == KEY_CODE_YES)
            name_special(key, (int)code);
        else if (kind == OK)
            name_character(key, code);
        if (kind != ERR)
            return true;
        struct pollfd files[] = {{fileno(screen->keyboard), POLLIN, 0},
                                 {screen->signals, POLLIN, 0},
                                 {other, POLLIN, 0}};
        int ready = poll(files, COUNT(files), milliseconds);
        if (files[1].revents && take_signal(screen)) {
            name_special(key, KEY_RESIZE);
            return true;
        }
        if (files[0].revents & (POLLHUP | POLLERR | POLLNVAL) && readable) {
            snprintf(key->name, sizeof key->name, "Hangup");
            return true;
        }
        readable = files[0].revents;
        if (!readable && (ready >= 0 || errno != EINTR))
            return false;
    }
}
