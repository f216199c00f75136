#include "ui/tui/screen.h"

#include "base/escape.h"
#include "base/utf8.h"
#include "base/work.h"
#include "ui/inquiry.h"
#include "ui/shutdown.h"
#include "ui/tui/frame.h"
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
/* While an answer is due, Esc may be its first byte, so it waits this long for the next. */
enum { PIECE_MILLISECONDS = 40 };

struct Screen {
    SCREEN *terminal;
    FILE *keyboard;
    Display assumed; /* before any answer */
    Display display;
    const char *graphics;
    Inquiry inquiry;
    bool awaits_answer; /* and has no pixels meanwhile: cells of a guessed size may not fit */
    size_t released;    /* of the bytes that the inquiry holds, those that were taken for keys */
    double held_until;  /* when the others will be */
    ARRAY(Key) keys;    /* read, but not yet asked for */
    Frame frame;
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

/* Curses is not safe in a signal handler, so this undoes by hand what it has set. It first ends the
 * picture that may be under way. */
static void restore_terminal(void)
{
    static const char RESET[] =
        "\033\\\033[?2026l\033[?1000l\033[?1006l\033[m\033[?1l\033>\033[?25h\033[?1049l";
    struct termios modes;
    if (tcgetattr(STDOUT_FILENO, &modes) == 0) {
        modes.c_lflag |= ICANON | ECHO;
        modes.c_iflag |= ICRNL;
        modes.c_oflag |= ONLCR;
        tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
    }
    (void)!write(STDOUT_FILENO, RESET, sizeof RESET - 1);
}

/* An answer that came later would be typed into the shell. */
static void restore_after_answers(void)
{
    inquiry_drain();
    restore_terminal();
}

static void guard_terminal(const Screen *screen)
{
    shutdown_guard_terminal(inquiry_patience(&screen->inquiry) ? restore_after_answers
                                                               : restore_terminal);
}

static void ask(Screen *screen)
{
    shutdown_guard_terminal(restore_after_answers);
    inquiry_ask(&screen->inquiry, screen->assumed);
    guard_terminal(screen);
}

/* Returns whether it has changed. */
static bool settle_display(Screen *screen)
{
    Display before = screen->display;
    screen->awaits_answer = !screen->inquiry.answered && inquiry_patience(&screen->inquiry);
    screen->display = inquiry_display(&screen->inquiry, screen->assumed,
                                      screen->awaits_answer ? "off" : screen->graphics);
    screen->display.width = (size_t)MAX(COLS, 1);
    screen->display.height = (size_t)MAX(LINES, 1);
    return !display_equal(before, screen->display);
}

static void send(Text text)
{
    fwrite(text.at, 1, text.size, stdout);
    fflush(stdout);
}

/* What is shown next is sent in full. */
static void wipe(Screen *screen, const Canvas *next)
{
    Buffer bytes = {0};
    frame_reset(&screen->frame, next, &bytes);
    send(buffer_text(&bytes));
    buffer_free(&bytes);
    clear();
    refresh();
}

static void leave(Screen *screen)
{
    /* Not every terminal has a second screen, or takes the pixels away with it. */
    if (screen->frame.shown.plot.width)
        wipe(screen, &(Canvas){0});
    inquiry_wait(&screen->inquiry, fileno(screen->keyboard), inquiry_patience(&screen->inquiry));
    screen->inquiry.open = 0;
    guard_terminal(screen);
    endwin();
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

/* The description knows better than the name, but it rarely tells of 24 bits. */
static int described_colours(int assumed)
{
    int described = tigetnum("colors");
    if (!assumed || described < 8)
        return 0;
    return described < 256 ? assumed == TRUE_COLOURS ? assumed : 8 : MAX(assumed, 256);
}

Screen *screen_open(Display display, const char *graphics, Error *error)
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
    /* Else Ctrl-Z drops the output that is on its way, and may cut a picture in two. */
    noqiflush();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    leaveok(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_MILLISECONDS);
    curs_set(0);
    display.colours = described_colours(display.colours);
    sigset_t signals = terminal_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    Screen *screen = NEW(Screen, 1);
    *screen = (Screen){.terminal = terminal,
                       .keyboard = keyboard,
                       .assumed = display,
                       .graphics = graphics,
                       .frame.corner_scrolls = tigetflag("am") > 0 && tigetflag("xenl") <= 0,
                       .signals = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC)};
    refresh();
    ask(screen);
    settle_display(screen);
    return screen;
}

void screen_close(Screen *screen)
{
    leave(screen);
    shutdown_guard_terminal(NULL);
    delscreen(screen->terminal);
    if (screen->keyboard != stdin)
        fclose(screen->keyboard);
    close(screen->signals);
    sigset_t signals = terminal_signals();
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    frame_free(&screen->frame);
    free(screen->keys.at);
    free(screen);
}

Display screen_display(const Screen *screen)
{
    return screen->display;
}

void screen_show(Screen *screen, const Canvas *canvas, bool finished)
{
    send(finished ? TEXT("\033[?2026h") : TEXT(""));
    if (!frame_fits(&screen->frame, canvas))
        wipe(screen, canvas);
    Buffer bytes = {0};
    frame_change(&screen->frame, canvas, &bytes);
    /* Curses takes the cursor to be where it left it. */
    buffer_string(&bytes, finished ? "\033[H\033[?2026l" : "\033[H");
    send(buffer_text(&bytes));
    buffer_free(&bytes);
}

void screen_redraw(Screen *screen)
{
    screen->frame.shown.display = (Display){0};
}

static void follow_size(Screen *screen)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    refresh();
    settle_display(screen);
    screen_redraw(screen);
}

void screen_take_over(Screen *screen)
{
    follow_size(screen);
    flushinp();
    screen->keys.count = 0;
    screen->inquiry = (Inquiry){0};
    ask(screen);
    send(TEXT("\033[?1000l\033[?1006l\033[m"));
}

void screen_use_mouse(Screen *screen, bool on)
{
    (void)screen;
    mouseinterval(0);
    mousemask(on ? BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED : 0, NULL);
}

void screen_send_clipboard(Screen *screen, Text text)
{
    (void)screen;
    Buffer sequence = {0};
    buffer_string(&sequence, "\033]52;c;");
    escape_base64(&sequence, text);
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

static Key *add_key(Screen *screen)
{
    Key *key = PUSH(screen->keys);
    *key = (Key){0};
    return key;
}

/* The size may also change while we are suspended, and that of a cell changes with the font. */
static void take_signal(Screen *screen)
{
    struct signalfd_siginfo about;
    if (read(screen->signals, &about, sizeof about) != sizeof about)
        return;
    if (about.ssi_signo == SIGTSTP) {
        leave(screen);
        shutdown_suspend();
        refresh();
    }
    if (!screen->inquiry.open && (about.ssi_signo == SIGTSTP || screen->display.graphics))
        ask(screen);
    follow_size(screen);
    name_special(add_key(screen), KEY_RESIZE);
}

/* The inquiry goes on holding them, so the rest of an answer is still known for what it is. */
static void release_held(Screen *screen, size_t count)
{
    for (; screen->released < count; screen->released++)
        name_character(add_key(screen), (uint8_t)screen->inquiry.held[screen->released]);
}

static bool take_as_answer(Screen *screen, char byte)
{
    Inquiry *inquiry = &screen->inquiry;
    size_t held = inquiry->held_count;
    bool taken = inquiry_take(inquiry, byte);
    if (!taken)
        release_held(screen, held);
    screen->released = MIN(screen->released, inquiry->held_count);
    screen->held_until =
        work_seconds() + MIN(inquiry_patience(inquiry), PIECE_MILLISECONDS) / 1000.0;
    if (!taken)
        return held && take_as_answer(screen, byte);
    inquiry_follow_up(inquiry);
    if (!inquiry->open && settle_display(screen))
        name_special(add_key(screen), KEY_RESIZE);
    return true;
}

static void read_keys(Screen *screen)
{
    wint_t code;
    for (int kind; !screen->keys.count && (kind = get_wch(&code)) != ERR;) {
        bool ascii = kind == OK && code < DELETE;
        if (screen->inquiry.open && take_as_answer(screen, (char)(ascii ? code : 0)))
            continue;
        if (kind == KEY_CODE_YES)
            name_special(add_key(screen), (int)code);
        else
            name_character(add_key(screen), code);
    }
    guard_terminal(screen);
}

/* Returns in how many milliseconds it has to be called again, or 0 for never. */
static int tend_inquiry(Screen *screen)
{
    const Inquiry *inquiry = &screen->inquiry;
    int patience = inquiry_patience(inquiry);
    if (screen->awaits_answer && !patience && settle_display(screen))
        name_special(add_key(screen), KEY_RESIZE);
    if (screen->released == inquiry->held_count || inquiry_is_in_answer(inquiry))
        return patience;
    double left = screen->held_until - work_seconds();
    if (left <= 0)
        release_held(screen, inquiry->held_count);
    return 1 + (int)(1000 * MAX(left, 0));
}

bool screen_key(Screen *screen, int milliseconds, int other, Key *key)
{
    for (bool readable = false;;) {
        read_keys(screen);
        int soon = tend_inquiry(screen);
        if (screen->keys.count) {
            *key = screen->keys.at[0];
            memmove(screen->keys.at, screen->keys.at + 1, --screen->keys.count * sizeof *key);
            return true;
        }
        struct pollfd files[] = {{fileno(screen->keyboard), POLLIN, 0},
                                 {screen->signals, POLLIN, 0},
                                 {other, POLLIN, 0}};
        bool tends = soon && (milliseconds < 0 || soon < milliseconds);
        int ready = poll(files, COUNT(files), tends ? soon : milliseconds);
        if (files[1].revents)
            take_signal(screen);
        else if (files[0].revents & (POLLHUP | POLLERR | POLLNVAL) && readable)
            *add_key(screen) = (Key){.name = "Hangup"};
        readable = files[0].revents;
        if (!readable && !screen->keys.count && (ready < 0 ? errno != EINTR : ready || !tends))
            return false;
    }
}
