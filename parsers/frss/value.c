#include "parsers/frss/value.h"

#include "base/units.h"

/* The first of each is that of a bare number. As in /proc, kB is 1024 bytes. */
typedef struct {
    char name[4]; /* so that it is compared as one word */
    int64_t factor;
} Suffix;

static const Suffix SIZES[] = {{"", 1L << 10},
                               {"M", 1L << 20},
                               {"K", 1L << 10},
                               {"G", 1L << 30},
                               {"T", 1L << 40},
                               {"k", 1L << 10},
                               {"kB", 1L << 10},
                               {"KB", 1L << 10},
                               {"MB", 1L << 20},
                               {"GB", 1L << 30},
                               {"TB", 1L << 40},
                               {"KiB", 1L << 10},
                               {"MiB", 1L << 20},
                               {"GiB", 1L << 30},
                               {"TiB", 1L << 40},
                               {"B", 1},
                               {"", 0}};
static const Suffix TIMES[] = {{"", 1000},           {"s", 1000000000},    {"ms", 1000000},
                               {"us", 1000},         {"µs", 1000},         {"ns", 1},
                               {"min", 60000000000}, {"h", 3600000000000}, {"", 0}};

const char *frss_key_name(FrssKey key)
{
    static const char *const NAMES[FRSS_KEYS] = {"RSS", "HWM", "dt", "RAM", "GPU"};
    return NAMES[key];
}

static inline int64_t take_digits(Text *text)
{
    int64_t value = 0;
    size_t size = 0;
    for (; size < MIN(text->size, 18) && is_digit(text->at[size]); size++)
        value = value * 10 + (text->at[size] - '0');
    *text = text_after(*text, size);
    return size ? value : -1;
}

int64_t frss_rank(Text text)
{
    int64_t rank = take_digits(&text);
    return text.size || rank > INT32_MAX ? -1 : rank;
}

static inline int64_t factor_of(const Suffix *suffix, Text name)
{
    if (name.size >= sizeof suffix->name || (name.size && !name.at[name.size - 1]))
        return 0;
    uint32_t word = 0;
    for (size_t i = 0; i < name.size; i++)
        word |= (uint32_t)(uint8_t)name.at[i] << 8 * i;
    while (suffix->factor && load32(suffix->name) != word)
        suffix++;
    return suffix->factor;
}

/* Out of line, so that the usual case needs no frame. */
__attribute__((noinline)) static int64_t fractional_value(Text text, const Suffix *suffixes)
{
    Decimal value;
    Wide scaled;
    if (!number_take_decimal(&text, &value) || value.digits < 0 || value.digits > TIME_LIMIT)
        return -1;
    int64_t factor = factor_of(suffixes, text_trim(text));
    value.digits *= factor;
    return factor && decimal_scale(value, 0, &scaled) && scaled <= TIME_LIMIT ? (int64_t)scaled
                                                                              : -1;
}

int64_t frss_value(FrssKey key, Text text)
{
    const Suffix *suffixes = key == FRSS_DT ? TIMES : SIZES;
    Text unit = text;
    int64_t whole = take_digits(&unit), factor = factor_of(suffixes, unit);
    int64_t product;
    bool fits = !__builtin_mul_overflow(whole, factor, &product) && product <= TIME_LIMIT;
    return whole >= 0 && factor && fits ? product : fractional_value(text, suffixes);
}

bool frss_is_unit(Text word)
{
    return word.size && (factor_of(SIZES, word) || factor_of(TIMES, word));
}
