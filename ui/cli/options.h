/* The command line. One table gives its parsing, --help, the manual page and shell completion. */
#pragma once

#include "parsers/input/load.h"
#include "views/views.h"

#define VERSION "2.0.0"

/* Each is NULL unless given; a switch is then "". */
typedef struct {
    RequestText request;
    RequestText kept; /* the ranks, lanes and time that are read */
    const char *format, *output, *fail_if, *expect_ranks, *interactive;
    const char *only, *input_format, *time_unit, *pcf, *row, *memory_pattern, *jobs;
    const char *index_dir, *no_index;
    const char *ascii, *color, *graphics, *width, *height, *title;
    const char *extra_fields, *decimals, *lenient_links, *in_place;
    const char *help, *version, *generate;

    const char *command;   /* NULL browses */
    const View *view;      /* NULL for a command that is not a view */
    bool index_is_damaged; /* as the program found before it started again */
    Paths files;
    Arena arena;
} Options;

typedef enum {
    GROUP_SELECT,
    GROUP_SHAPE,
    GROUP_VIEWS,
    GROUP_OUTPUT,
    GROUP_INPUT,
    GROUP_OTHER,
    GROUP_COUNT
} OptionGroup;

/* What becomes of the values of an option that is given more than once. */
typedef enum { LAST_WINS, JOIN_COMMA, JOIN_BAR, JOIN_SEMICOLON, JOIN_AND, JOIN_OR } OptionRepeats;

typedef struct {
    const char *name;
    char letter;
    OptionGroup group;
    const char *argument; /* NULL for a switch */
    size_t offset;        /* in Options */
    const char *help;
    const char *choices; /* between blanks, or NULL */
    const char *hints;   /* the same, for completion only, where other values are allowed */
    OptionRepeats repeats;
} Option;

typedef struct {
    const char *name, *arguments, *purpose;
    const char *options; /* the names of those that its help shows, between blanks */
    const char *example;
} Command;

/* Each ends with a NULL name. */
extern const Option OPTIONS[];
extern const Command COMMANDS[];

static inline const char **option_slot(const Options *options, const Option *option)
{
    return (const char **)((const char *)options + option->offset);
}

_Static_assert(offsetof(Options, request) == 0, "an offset in Options must also fit a RequestText");

/* For an option whose offset is inside the request. */
static inline const char **option_request_slot(const RequestText *request, const Option *option)
{
    return (const char **)((const char *)request + option->offset);
}

/* The options must be freed even if this fails. */
USE_RESULT bool options_parse(Options *options, int count, char **arguments, Error *error);
void options_free(Options *options);

/* Makes what the request leaves open of ranks, lanes and time all that was kept. */
void options_confine(const Options *options, RequestText *request);

/* Whether the view that is named has any of the abilities. */
bool options_view_can(const Options *options, unsigned abilities);
