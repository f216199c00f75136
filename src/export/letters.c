#include "export/letters.h"

#include <math.h>

static char free_letter(Letters *letters, Text name, Tone tone)
{
    const bool *taken = letters->taken;
    char wish = tone == TONE_NOTHING ? '.' : tone == TONE_WORK ? '=' : '\0';
    /* Small letters are calmer. */
    for (size_t i = 0; (!wish || taken[(int)wish]) && i < 2 * name.size; i++)
        if (is_letter(name.at[i / 2]) || is_digit(name.at[i / 2]))
            wish = (char)(is_digit(name.at[i / 2])       ? name.at[i / 2]
                          : i % 2 != (tone == TONE_WORK) ? name.at[i / 2] | 32
                                                         : name.at[i / 2] & ~32);
    for (char letter = '0'; (!wish || taken[(int)wish]) && letter <= 'z'; letter++)
        wish = is_word(letter) && letter != '_' ? letter : wish;
    wish = taken[(int)wish] ? '?' : wish;
    letters->taken[(int)wish] = true;
    return wish;
}

uint32_t letters_get(Letters *letters, Name name)
{
    uint64_t *letter = dict_put(&letters->of_name, 0, KEY(name));
    if (!*letter)
        *letter = (uint64_t)free_letter(letters, short_name(letters->trace, name),
                                        tone_of_name(letters->trace, name));
    return (uint32_t)*letter;
}

Letters letters_of(const Picture *picture)
{
    Letters letters = {picture->trace};
    for (size_t i = 0; i < MIN(picture->legend.count, COUNT(letters.taken)); i++)
        if (picture->legend.at[i].name)
            letters_get(&letters, picture->legend.at[i].name);
    return letters;
}

void letters_free(Letters *letters)
{
    dict_free(&letters->of_name);
}

uint32_t letters_shade(double level)
{
    static const char SHADES[] = ".:-=+*#%@";
    return (uint32_t)SHADES[lround(CLAMP(level, 0, 1) * (double)(COUNT(SHADES) - 2))];
}
