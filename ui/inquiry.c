#include "ui/inquiry.h"

#include "base/number.h"
#include "base/work.h"
#include "views/colour.h"

#include <math.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Every terminal answers this, and in turn, so it ends each round. */
#define ASK_ATTRIBUTES "\033[c"
#define ASK_BACKGROUND "\033]11;?\033\\"
#define ASK_CELL "\033[16t"
#define ASK_NAME "\033[>q"
#define ASK_FOR_256_REGISTERS "\033[?1;3;256S"

enum { PATIENCE_SECONDS = 2, SIXEL_ATTRIBUTE = 4, REGISTERS = 256 };
/* In pixels. The usual cell is that of the terminal that sixels come from. */
enum { USUAL_WIDTH = 10, USUAL_HEIGHT = 20, SMALLEST_CELL = 4, LARGEST_CELL = 128 };

static void send(Text questions)
{
    (void)!write(STDOUT_FILENO, questions.at, questions.size);
}

static void end_round(Inquiry *inquiry)
{
    send(TEXT(ASK_ATTRIBUTES));
    inquiry->open++;
    inquiry->deadline = work_seconds() + PATIENCE_SECONDS;
}

void inquiry_ask(Inquiry *inquiry, Display display)
{
    Text kind = text_of(getenv("TERM"));
    if (!display.colours || text_starts(kind, "linux"))
        return;
    /* GNU screen passes this question on, so that its answer would come after the last. */
    if (!text_starts(kind, "screen") || getenv("TMUX"))
        send(TEXT(ASK_BACKGROUND));
    send(TEXT(ASK_CELL ASK_NAME));
    end_round(inquiry);
}

/* Terminals without sixels may take this for an order to scroll. */
void inquiry_follow_up(Inquiry *inquiry)
{
    if (!inquiry->sixel || inquiry->kitty || inquiry->asked_registers)
        return;
    inquiry->asked_registers = true;
    send(TEXT(ASK_FOR_256_REGISTERS));
    end_round(inquiry);
}

static uint64_t take_parameter(Text *rest)
{
    uint64_t value;
    return number_unsigned(text_cut(rest, ';'), &value) ? value : 0;
}

/* Each channel has one to four hexadecimal digits. */
static void read_background(Inquiry *inquiry, Text rest)
{
    static const char DIGITS[] = "0123456789abcdef";
    Colour colour = 0;
    if (!text_skip_past(&rest, ":"))
        return;
    for (int i = 0; i < 3; i++) {
        Text channel = text_cut(&rest, '/');
        for (size_t place = 0; place < 2; place++) {
            const char *digit =
                channel.size ? strchr(DIGITS, channel.at[MIN(place, channel.size - 1)] | 32) : NULL;
            if (!digit)
                return;
            colour = colour << 4 | (Colour)(digit - DIGITS);
        }
    }
    inquiry->background = colour | HAS_COLOUR;
}

static void read_cell(Inquiry *inquiry, Text rest)
{
    inquiry->cell_height = take_parameter(&rest);
    inquiry->cell_width = take_parameter(&rest);
}

/* Kitty's own question is printed by some terminals, and becomes the title in others. */
static void read_name(Inquiry *inquiry, Text name)
{
    inquiry->named = true;
    inquiry->multiplexer = text_starts(name, "tmux") || text_starts(name, "Zellij");
    inquiry->kitty = text_starts(name, "kitty") || text_starts(name, "ghostty");
}

static void read_attributes(Inquiry *inquiry, Text rest)
{
    /* The first is the kind of terminal. */
    for (take_parameter(&rest); rest.size;)
        inquiry->sixel |= take_parameter(&rest) == SIXEL_ATTRIBUTE;
    inquiry->open -= inquiry->open > 0;
    inquiry->answered = true;
}

static void read_registers(Inquiry *inquiry, Text rest)
{
    if (text_take(&rest, "1;0;"))
        inquiry->registers = take_parameter(&rest);
}

static const struct {
    const char *start, *end;
    void (*read)(Inquiry *inquiry, Text between);
} ANSWERS[] = {
    {"\033]11;", "\033\\", read_background},
    {"\033]11;", "\a", read_background},
    {"\033[6;", "t", read_cell},
    {"\033P>|", "\033\\", read_name},
    {"\033[?", "c", read_attributes},
    {"\033[?", "S", read_registers},
};

static bool may_go_on(Text held, Text start)
{
    char last = held.at[held.size - 1];
    if (held.size <= start.size)
        return text_equal(held, (Text){start.at, held.size});
    return text_starts(held, start.at) &&
           (start.at[1] == '[' ? is_digit(last) || last == ';' : last >= ' ' || last == '\033');
}

bool inquiry_take(Inquiry *inquiry, char byte)
{
    inquiry->held[inquiry->held_count++] = byte;
    Text held = {inquiry->held, inquiry->held_count};
    bool possible = false;
    for (size_t i = 0; i < COUNT(ANSWERS); i++) {
        Text rest = held;
        if (text_take(&rest, ANSWERS[i].start) && text_ends(rest, ANSWERS[i].end)) {
            ANSWERS[i].read(inquiry, (Text){rest.at, rest.size - strlen(ANSWERS[i].end)});
            inquiry->held_count = 0;
            return true;
        }
        possible |= may_go_on(held, text_of(ANSWERS[i].start));
    }
    possible &= held.size < sizeof inquiry->held;
    inquiry->held_count = possible ? held.size : 0;
    return possible;
}

bool inquiry_is_in_answer(const Inquiry *inquiry)
{
    for (size_t i = 0; i < COUNT(ANSWERS); i++)
        if (text_starts((Text){inquiry->held, inquiry->held_count}, ANSWERS[i].start))
            return true;
    return false;
}

int inquiry_patience(const Inquiry *inquiry)
{
    return inquiry->open ? (int)ceil(1000 * MAX(inquiry->deadline - work_seconds(), 0)) : 0;
}

void inquiry_wait(Inquiry *inquiry, int file, int milliseconds)
{
    double end = work_seconds() + milliseconds / 1000.0;
    for (char byte; inquiry->open;) {
        int left = (int)(1000 * MAX(end - work_seconds(), 0));
        if (poll(&(struct pollfd){file, POLLIN, 0}, 1, left) <= 0 || read(file, &byte, 1) != 1)
            return;
        if (!inquiry_take(inquiry, byte))
            inquiry_take(inquiry, byte);
    }
}

void inquiry_drain(void)
{
    enum { MILLISECONDS = 1000 };
    inquiry_wait(&(Inquiry){.open = 1}, STDOUT_FILENO, MILLISECONDS);
}

/* The kernel's figures may count a border, so the terminal's own come first. */
static bool measure_cell(const Inquiry *inquiry, Display *display)
{
    size_t width = inquiry->cell_width, height = inquiry->cell_height;
    struct winsize size;
    if (!width && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col && size.ws_row) {
        width = size.ws_xpixel / size.ws_col;
        height = size.ws_ypixel / size.ws_row;
    }
    bool known = MIN(width, height) >= SMALLEST_CELL && MAX(width, height) <= LARGEST_CELL;
    display->cell_width = known ? width : USUAL_WIDTH;
    display->cell_height = known ? height : USUAL_HEIGHT;
    return known;
}

/* A multiplexer speaks for itself, and not for the terminal around it. */
static Graphics offered_graphics(const Inquiry *inquiry)
{
    if (inquiry->multiplexer)
        return GRAPHICS_OFF;
    if (inquiry->kitty)
        return GRAPHICS_KITTY;
    return inquiry->sixel && (!inquiry->registers || inquiry->registers >= REGISTERS)
               ? GRAPHICS_SIXEL
               : GRAPHICS_OFF;
}

Display inquiry_display(const Inquiry *inquiry, Display display, const char *wish)
{
    if (!display.colours)
        return display;
    /* All that tell their name or have sixels are recent enough for 24 bits. */
    if (!inquiry->multiplexer && (inquiry->sixel || inquiry->named))
        display.colours = TRUE_COLOURS;
    display.background = inquiry->background;
    if (inquiry->background)
        display.light = colour_is_light(inquiry->background);
    bool measured = measure_cell(inquiry, &display);
    if (text_is(text_of(wish), "sixel"))
        display.graphics = GRAPHICS_SIXEL;
    else if (text_is(text_of(wish), "kitty"))
        display.graphics = GRAPHICS_KITTY;
    else if (!text_is(text_of(wish), "off") && measured && !display.ascii)
        display.graphics = offered_graphics(inquiry);
    display.colours = display.graphics ? TRUE_COLOURS : display.colours;
    return display;
}
