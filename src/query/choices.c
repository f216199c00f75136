#include "query/choices.h"

static bool refuse(const Column *column, const char *verb, Text typed, Error *error)
{
    Nearest nearest = {.typed = typed};
    for (Text rest = text_trim(text_of(column->choices)); rest.size;)
        nearest_offer(&nearest, text_word(&rest));
    return FAIL(error, ERROR_USAGE, "no %s %s '%.*s'; did you mean '%.*s'? There are: %s",
                column->name, verb, SHOWN(typed), SHOWN(nearest.best),
                text_trim(text_of(column->choices)).at);
}

bool choices_have(const Column *column, Cell value, Error *error)
{
    bool found = !column->choices || !value.tag;
    for (Text rest = text_of(column->choices); rest.size && !found;)
        found = text_equal(text_word(&rest), cell_as_text(value));
    if (found)
        return true;
    Buffer typed = {0};
    cell_add_exact(&typed, value);
    refuse(column, "is called", buffer_text(&typed), error);
    buffer_free(&typed);
    return false;
}

bool choices_match(const Column *column, Pattern *pattern, Text source, Error *error)
{
    bool found = !column->choices || pattern_match(pattern, TEXT(""), 0);
    for (Text rest = text_of(column->choices); rest.size && !found;)
        found = pattern_match(pattern, text_word(&rest), 0);
    return found || refuse(column, "matches", source, error);
}
