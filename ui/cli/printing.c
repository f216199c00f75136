#include "ui/cli/printing.h"

#include "ui/shutdown.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { ROUND_MILLISECONDS = 300, LINE_MODES = ICANON | ECHO };

static void set_line_modes(bool on)
{
    struct termios modes;
    if (tcgetattr(STDOUT_FILENO, &modes) != 0)
        return;
    modes.c_lflag = on ? modes.c_lflag | LINE_MODES : modes.c_lflag & ~(tcflag_t)LINE_MODES;
    tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
}

static void restore_terminal(void)
{
    (void)!write(STDOUT_FILENO, "\033\\", 2);
    set_line_modes(true);
}

static void restore_after_answers(void)
{
    inquiry_drain();
    restore_terminal();
}

/* The answers come in among what is typed. So nothing is asked from the background, nor while
 * another program reads keys, nor if the user has typed ahead. */
static bool begin_listening(Printing *printing)
{
    struct termios modes;
    if (tcgetpgrp(STDOUT_FILENO) != getpgrp() || tcgetattr(STDOUT_FILENO, &modes) != 0 ||
        (modes.c_lflag & LINE_MODES) != LINE_MODES)
        return false;
    printing->keyboard = open("/dev/tty", O_RDONLY | O_CLOEXEC);
    if (printing->keyboard < 0)
        return false;
    printing->listening = true;
    shutdown_guard_terminal(restore_terminal);
    set_line_modes(false);
    return poll(&(struct pollfd){printing->keyboard, POLLIN, 0}, 1, 0) == 0;
}

static void ask(Printing *printing, Display display)
{
    Inquiry *inquiry = &printing->inquiry;
    shutdown_guard_terminal(restore_after_answers);
    inquiry_ask(inquiry, display);
    inquiry_wait(inquiry, printing->keyboard, ROUND_MILLISECONDS);
    inquiry_follow_up(inquiry);
    if (inquiry->asked_registers)
        inquiry_wait(inquiry, printing->keyboard, ROUND_MILLISECONDS);
    if (!inquiry->open)
        shutdown_guard_terminal(restore_terminal);
}

void printing_begin(Printing *printing, const Options *options, bool terminal, Export *export)
{
    Text wish = text_of(options->graphics);
    bool forced = text_is(wish, "sixel") || text_is(wish, "kitty");
    Display display = export->display;
    if (forced && !terminal && !text_is(text_of(options->color), "never"))
        display.colours = TRUE_COLOURS;
    if (!display.colours || text_is(wish, "off") || (!terminal && !forced))
        return;
    if (terminal && begin_listening(printing))
        ask(printing, display);
    export->display = inquiry_display(&printing->inquiry, display, options->graphics);
    struct winsize size;
    if (terminal && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0) {
        export->screen_rows = size.ws_row;
        /* Lines that wrap would not lie beside their pixels. */
        if (size.ws_col && size.ws_col < display.width)
            export->display.graphics = GRAPHICS_OFF;
    }
}

void printing_end(Printing *printing)
{
    if (!printing->listening)
        return;
    inquiry_wait(&printing->inquiry, printing->keyboard, inquiry_patience(&printing->inquiry));
    set_line_modes(true);
    shutdown_guard_terminal(NULL);
    close(printing->keyboard);
}
