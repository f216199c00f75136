#include "views/colour.h"

#include "analysis/useful.h"

#include <math.h>

/* Okabe and Ito's colours, then some of Paul Tol's. */
static const Colour PALETTE[] = {0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x56b4e9,
                                 0xcc79a7, 0xf0e442, 0x882255, 0x44aa99, 0x999933,
                                 0xaa4499, 0xddcc77, 0x117733, 0xcc6677, 0x88ccee};

/* The calm ones are darker than the loud ones, so the two differ for colour-blind people too. */
static const Colour CALM[] = {0x2f6098, 0x4f8a5b, 0x7f62ab, 0x8a6a50, 0x2a8a8f, 0x6a8fc0,
                              0x868a4e, 0x96587f, 0x66a892, 0x2c6450, 0x9f8fb8, 0x55507f,
                              0xb08a84, 0x608484, 0x62622c, 0x2c88b8, 0x86a868, 0x6c6ad0,
                              0x78386a, 0x8aa8b0, 0xa89860, 0x2c8c58};
static const Colour LOUD[] = {0xf5a623, 0xf0509a, 0x4fd2f5, 0xf04438, 0xe8d92a, 0xc879ff,
                              0x9bdc3a, 0x2fe0b0, 0xd81bd8, 0xc8102e, 0xffa8b8, 0xff7a2e};
static const Colour FAINT[] = {0x8a8a8a | FAINT_COLOUR, 0xd07828 | FAINT_COLOUR,
                               0xa050e0 | FAINT_COLOUR};

static const struct {
    const Colour *at;
    size_t count;
} TONES[] = {
    [TONE_WORK] = {CALM, COUNT(CALM)},
    [TONE_WAITING] = {LOUD, COUNT(LOUD)},
    [TONE_NOTHING] = {FAINT, COUNT(FAINT)},
    [TONE_PLAIN] = {PALETTE, COUNT(PALETTE)},
};

Tone tone_of_role(const Trace *trace, Name name)
{
    Role role = useful_apparent_role(trace, name);
    return role == ROLE_NONE         ? TONE_PLAIN
           : role == ROLE_COMPUTE    ? TONE_WORK
           : role <= ROLE_UNOBSERVED ? TONE_NOTHING
                                     : TONE_WAITING;
}

size_t tone_colour_count(Tone tone)
{
    return TONES[tone].count;
}

Colour colour_of_tone(Tone tone, size_t index)
{
    return TONES[tone].at[index % TONES[tone].count] | HAS_COLOUR;
}

Colour colour_of_series(size_t index)
{
    return PALETTE[index % COUNT(PALETTE)] | HAS_COLOUR;
}

Colour colour_of_change(double change)
{
    enum { BLUE_SERIES = 0, VERMILION_SERIES = 3 };
    return colour_of_series(change > 0 ? VERMILION_SERIES : BLUE_SERIES);
}

Colour colour_of_name(const Trace *trace, Name name)
{
    const Cache *cache = trace->cache;
    NameLook look = name < cache->looks.count ? cache->looks.at[name] : (NameLook){0};
    if (look.colour)
        return look.colour;
    /* What is no state, such as an outcome or a counter, keeps the colour that it has. */
    const NameInfo *info = trace_name_info(trace, name);
    Tone tone = tone_of_name(trace, name);
    if (info->colour && !look.tone && tone == TONE_PLAIN)
        return info->colour;
    if (tone == TONE_NOTHING)
        return colour_of_tone(tone, 0);
    size_t count = tone_colour_count(tone), hash = dict_hash_key(0, info->text) >> 8;
    return colour_of_tone(tone, 1 + hash % MAX(count - 1, 1));
}

static int channel(Colour colour, unsigned index)
{
    return (int)(colour >> 8 * index & 255);
}

static int brightness(Colour colour)
{
    return (channel(colour, 2) * 299 + channel(colour, 1) * 587 + channel(colour, 0) * 114) / 1000;
}

bool colour_suits(Colour colour, Tone tone)
{
    enum {
        DARKEST = 60,
        LIGHTEST = 215,
        LIGHTEST_CALM = 160,
        DARKEST_LOUD = 100,
        VIVID = 130,
        GLARING = 230,
        GREYISH = 30
    };
    int red = channel(colour, 2), green = channel(colour, 1), blue = channel(colour, 0);
    int chroma = MAX(red, MAX(green, blue)) - MIN(red, MIN(green, blue));
    if (brightness(colour) < DARKEST || brightness(colour) > LIGHTEST || chroma < GREYISH ||
        (chroma >= GLARING && tone == TONE_WAITING))
        return false;
    return tone == TONE_WORK      ? chroma <= VIVID && brightness(colour) <= LIGHTEST_CALM
           : tone == TONE_WAITING ? chroma > VIVID && brightness(colour) >= DARKEST_LOUD
                                  : tone == TONE_PLAIN;
}

bool colours_are_alike(Colour a, Colour b)
{
    enum { NEAR = 30 };
    for (unsigned i = 0; i < 3; i++)
        if (abs(channel(a, i) - channel(b, i)) >= NEAR)
            return false;
    return true;
}

Colour colour_between(Colour from, Colour to, double part)
{
    Colour colour = HAS_COLOUR;
    for (unsigned i = 0; i < 3; i++)
        colour |= (Colour)lround(channel(from, i) + (channel(to, i) - channel(from, i)) * part)
                  << 8 * i;
    return colour;
}

Colour colour_of_heat(double level)
{
    /* Like viridis, but through colours that a terminal has, and with no end lost in the paper. */
    static const Colour STOPS[] = {0x5a2d8c, 0x2a5f9a, 0x008787, 0x00af87,
                                   0x5fd75f, 0xafd73a, 0xfadc28};
    double place = CLAMP(level, 0, 1) * (double)(COUNT(STOPS) - 1);
    size_t stop = MIN((size_t)place, COUNT(STOPS) - 2);
    return colour_between(STOPS[stop], STOPS[stop + 1], place - (double)stop);
}

bool colour_is_light(Colour colour)
{
    return brightness(colour) >= 125;
}
