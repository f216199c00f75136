#include "ui/cli/options.h"

#include "parsers/format.h"

#include <getopt.h>
#include <unistd.h>

#define OF(member) offsetof(Options, member)

const Option OPTIONS[] = {
    {.name = "rank",
     .group = GROUP_SELECT,
     .argument = "LIST",
     .offset = OF(request.rank),
     .help = "these ranks: 0-3,8,^2 or 0-63:8",
     .repeats = JOIN_COMMA},
    {.name = "lane",
     .group = GROUP_SELECT,
     .argument = "REGEX",
     .offset = OF(request.lane),
     .help = "lanes whose name matches"},
    {.name = "time",
     .group = GROUP_SELECT,
     .argument = "WINDOW",
     .offset = OF(request.time),
     .help = "1.5s..2s, ..300ms, 10%..20%, main or iteration:3-5",
     .hints = "main iteration:"},
    {.name = "iteration",
     .group = GROUP_SELECT,
     .argument = "NAME",
     .offset = OF(request.iteration),
     .help = "the call, function or event type that marks iterations"},
    {.name = "type",
     .group = GROUP_SELECT,
     .argument = "NAME",
     .offset = OF(request.type),
     .help = "a state, event, counter or message type, by name or number"},
    {.name = "match",
     .group = GROUP_SELECT,
     .argument = "REGEX",
     .offset = OF(request.match),
     .help = "rows whose name matches; smart case"},
    {.name = "exclude",
     .group = GROUP_SELECT,
     .argument = "REGEX",
     .offset = OF(request.exclude),
     .help = "rows whose name does not match",
     .repeats = JOIN_BAR},
    {.name = "where",
     .group = GROUP_SELECT,
     .argument = "EXPR",
     .offset = OF(request.where),
     .help = "rows for which it holds: duration > 2ms and name ~ /Wait/",
     .repeats = JOIN_AND},
    {.name = "only",
     .group = GROUP_SELECT,
     .offset = OF(only),
     .help = "keep just --rank, --lane and --time in memory"},
    {.name = "keep-rank",
     .group = GROUP_SELECT,
     .argument = "LIST",
     .offset = OF(kept.rank),
     .help = "like --only --rank, but --rank can choose among them",
     .repeats = JOIN_COMMA},
    {.name = "keep-lane",
     .group = GROUP_SELECT,
     .argument = "REGEX",
     .offset = OF(kept.lane),
     .help = "the same for --lane"},
    {.name = "keep-time",
     .group = GROUP_SELECT,
     .argument = "FROM..TO",
     .offset = OF(kept.time),
     .help = "the same for --time"},
    {.name = "by",
     .group = GROUP_SHAPE,
     .argument = "KEY,...",
     .offset = OF(request.by),
     .help = "group rows, or the lanes of the timeline"},
    {.name = "sort",
     .group = GROUP_SHAPE,
     .argument = "[-]COLUMN",
     .offset = OF(request.sort),
     .help = "order the rows; - is descending"},
    {.name = "limit",
     .group = GROUP_SHAPE,
     .argument = "N",
     .offset = OF(request.limit),
     .help = "at most N rows"},
    {.name = "columns",
     .group = GROUP_SHAPE,
     .argument = "A,B",
     .offset = OF(request.columns),
     .help = "these columns, in this order"},
    {.name = "derive",
     .group = GROUP_VIEWS,
     .argument = "NAME=EXPR",
     .offset = OF(request.derive),
     .help = "counters, states: add one, such as 'ipc = PAPI_TOT_INS / PAPI_TOT_CYC'",
     .repeats = JOIN_SEMICOLON},
    {.name = "elide",
     .group = GROUP_VIEWS,
     .argument = "NAME",
     .offset = OF(request.elide),
     .help = "stack, calls: hide these calls with all inside them",
     .repeats = JOIN_COMMA},
    {.name = "depth",
     .group = GROUP_VIEWS,
     .argument = "N",
     .offset = OF(request.depth),
     .help = "stack, calls: fold what is deeper than N"},
    {.name = "collapse",
     .group = GROUP_VIEWS,
     .offset = OF(request.collapse),
     .help = "stack: one row for a run of identical calls"},
    {.name = "srcdir",
     .group = GROUP_VIEWS,
     .argument = "PATH",
     .offset = OF(request.srcdir),
     .help = "stack: take this off the front of file names"},
    {.name = "fold",
     .group = GROUP_VIEWS,
     .argument = "LIST",
     .offset = OF(request.fold),
     .help = "stack, timeline: fold these, as the browser spells them",
     .repeats = JOIN_COMMA},
    {.name = "unfold",
     .group = GROUP_VIEWS,
     .argument = "LIST",
     .offset = OF(request.unfold),
     .help = "stack, timeline: unfold these; timeline also takes all",
     .repeats = JOIN_COMMA},
    {.name = "bottom-up",
     .group = GROUP_VIEWS,
     .offset = OF(request.bottom_up),
     .help = "calls: start from where the time is spent"},
    {.name = "root",
     .group = GROUP_VIEWS,
     .argument = "PATH",
     .offset = OF(request.root),
     .help = "calls: only the part under this path"},
    {.name = "bins",
     .group = GROUP_VIEWS,
     .argument = "N",
     .offset = OF(request.bins),
     .help = "histogram: about N bins"},
    {.name = "durations",
     .group = GROUP_VIEWS,
     .argument = "FROM..TO",
     .offset = OF(request.durations),
     .help = "histogram: only these durations, in finer bins"},
    {.name = "linear",
     .group = GROUP_VIEWS,
     .offset = OF(request.linear),
     .help = "histogram: bins of equal width"},
    {.name = "wide",
     .group = GROUP_VIEWS,
     .offset = OF(request.wide),
     .help = "profile: a row for each rank or lane, and a column for each name"},
    {.name = "brief",
     .group = GROUP_VIEWS,
     .offset = OF(request.brief),
     .help = "events: without counters, callers and the tracer's own records"},
    {.name = "frames",
     .group = GROUP_VIEWS,
     .offset = OF(request.frames),
     .help = "where: a row for each frame, with its file and line"},
    {.name = "color-by",
     .group = GROUP_VIEWS,
     .argument = "WHAT",
     .offset = OF(request.colour_by),
     .help = "timeline, histogram: colour bursts by duration, a counter or a field"},
    {.name = "show",
     .group = GROUP_VIEWS,
     .argument = "LIST",
     .offset = OF(request.show),
     .help = "timeline: mark events or the critical path, or draw no messages",
     .choices = "events path no-messages"},
    {.name = "format",
     .group = GROUP_OUTPUT,
     .argument = "FORMAT",
     .offset = OF(format),
     .help = "by default from the extension of -o, else text",
     .choices = "text csv tsv json md svg folded getfuncstack paraver paje chrome pjdump"},
    {.name = "output",
     .letter = 'o',
     .group = GROUP_OUTPUT,
     .argument = "FILE",
     .offset = OF(output),
     .help = "write there, whole or not at all"},
    {.name = "picture",
     .group = GROUP_OUTPUT,
     .offset = OF(request.picture),
     .help = "as text, print the view's picture and not its table"},
    {.name = "width",
     .group = GROUP_OUTPUT,
     .argument = "N",
     .offset = OF(width),
     .help = "the width of a picture: characters, or pixels of SVG"},
    {.name = "height",
     .group = GROUP_OUTPUT,
     .argument = "N",
     .offset = OF(height),
     .help = "the same for its height; lanes are grouped to fit"},
    {.name = "title",
     .group = GROUP_OUTPUT,
     .argument = "TEXT",
     .offset = OF(title),
     .help = "the title of an SVG picture; '' leaves it out"},
    {.name = "graphics",
     .group = GROUP_OUTPUT,
     .argument = "HOW",
     .offset = OF(graphics),
     .help = "draw timelines and heat maps in pixels",
     .choices = "auto sixel kitty off"},
    {.name = "ascii", .group = GROUP_OUTPUT, .offset = OF(ascii), .help = "draw with ASCII only"},
    {.name = "color",
     .group = GROUP_OUTPUT,
     .argument = "WHEN",
     .offset = OF(color),
     .help = "whether to use colour",
     .choices = "auto always never"},
    {.name = "fail-if",
     .group = GROUP_OUTPUT,
     .argument = "EXPR",
     .offset = OF(fail_if),
     .help = "exit 1 if it holds for any row",
     .repeats = JOIN_OR},
    {.name = "expect-ranks",
     .group = GROUP_OUTPUT,
     .argument = "N",
     .offset = OF(expect_ranks),
     .help = "exit 1 unless the ranks are 0 to N-1"},
    {.name = "extra-fields",
     .letter = 'u',
     .group = GROUP_OUTPUT,
     .offset = OF(extra_fields),
     .help = "pjdump: append the extra fields"},
    {.name = "decimals",
     .letter = 'l',
     .group = GROUP_OUTPUT,
     .argument = "N",
     .offset = OF(decimals),
     .help = "pjdump: this many decimals, not 6"},
    {.name = "ignore-incomplete-links",
     .letter = 'z',
     .group = GROUP_OUTPUT,
     .offset = OF(lenient_links),
     .help = "pjdump: do not report links that lack a half"},
    {.name = "in-place",
     .group = GROUP_OUTPUT,
     .offset = OF(in_place),
     .help = "sort: replace each file"},
    {.name = "input-format",
     .group = GROUP_INPUT,
     .argument = "FORMAT",
     .offset = OF(input_format),
     .help = "do not recognise it by content",
     .choices = FORMAT_NAMES},
    {.name = "time-unit",
     .group = GROUP_INPUT,
     .argument = "UNIT",
     .offset = OF(time_unit),
     .help = "the unit of a Paje or Paraver file's times",
     .choices = "s ms us ns ps fs"},
    {.name = "pcf",
     .group = GROUP_INPUT,
     .argument = "FILE",
     .offset = OF(pcf),
     .help = "Paraver's names and colours"},
    {.name = "row",
     .group = GROUP_INPUT,
     .argument = "FILE",
     .offset = OF(row),
     .help = "Paraver's names of threads"},
    {.name = "memory-pattern",
     .group = GROUP_INPUT,
     .argument = "REGEX",
     .offset = OF(memory_pattern),
     .help = "the shape of memory lines, with named groups"},
    {.name = "index-dir",
     .group = GROUP_INPUT,
     .argument = "DIR",
     .offset = OF(index_dir),
     .help = "keep indexes there, not beside their traces; also RANKLET_INDEX_DIR"},
    {.name = "no-index",
     .group = GROUP_INPUT,
     .offset = OF(no_index),
     .help = "read the trace even if it has an index"},
    {.name = "jobs",
     .letter = 'j',
     .group = GROUP_INPUT,
     .argument = "N",
     .offset = OF(jobs),
     .help = "threads to use; by default all that are allowed"},
    {.name = "interactive",
     .letter = 'i',
     .group = GROUP_OTHER,
     .offset = OF(interactive),
     .help = "browse, starting at the view"},
    {.name = "generate",
     .group = GROUP_OTHER,
     .argument = "WHAT",
     .offset = OF(generate),
     .help = "print the manual page, a shell's completion, or the keys",
     .choices = "man bash zsh keys"},
    {.name = "help", .letter = 'h', .group = GROUP_OTHER, .offset = OF(help), .help = "print this"},
    {.name = "version", .group = GROUP_OTHER, .offset = OF(version), .help = "print the version"},
    {NULL},
};

const Command COMMANDS[] = {
    {.name = "check",
     .arguments = "FILE...",
     .purpose = "list what is wrong in the input, and exit 1 if anything is",
     .options = "expect-ranks fail-if format output",
     .example = "logs/ --expect-ranks 64"},
    {.name = "sort",
     .arguments = "FILE...",
     .purpose = "put the lines of Paje files in time order",
     .options = "output in-place",
     .example = "paje.trace -o sorted.trace"},
    {.name = "index",
     .arguments = "FILE...",
     .purpose = "write FILE.rki, with which the trace then opens at once",
     .options = "index-dir input-format time-unit pcf row memory-pattern jobs",
     .example = "run.prv"},
    {.name = "convert",
     .arguments = "FILE -o OUT",
     .purpose = "write the selection as Paraver, Paje, Chrome JSON or pjdump",
     .options = "rank lane time only format output extra-fields decimals ignore-incomplete-links",
     .example = "run.prv --rank 0-3 --time 40%..60% -o part.prv"},
    {NULL},
};

enum { FIRST_LONG = 256 };

static const char *joined(Options *options, const Option *option, const char *old,
                          const char *value)
{
    static const char *const JOINERS[] = {[JOIN_COMMA] = ",",
                                          [JOIN_BAR] = "|",
                                          [JOIN_SEMICOLON] = ";",
                                          [JOIN_AND] = "and",
                                          [JOIN_OR] = "or"};
    if (!old || option->repeats == LAST_WINS)
        return value;
    bool condition = option->repeats == JOIN_AND || option->repeats == JOIN_OR;
    return text_format(&options->arena, condition ? "(%s) %s (%s)" : "%s%s%s", old,
                       JOINERS[option->repeats], value)
        .at;
}

static bool is_among(const char *choices, Text word)
{
    for (Text rest = text_of(choices); rest.size;)
        if (text_equal(text_word(&rest), word))
            return true;
    return false;
}

static bool is_allowed(const Option *option, const char *value)
{
    if (!option->choices)
        return true;
    Text rest = text_of(value);
    bool is_list = text_is(text_of(option->argument), "LIST");
    while (is_list && text_find(rest, ","))
        if (!is_among(option->choices, text_cut(&rest, ',')))
            return false;
    return is_among(option->choices, rest);
}

static bool store(Options *options, const Option *option, const char *value, Error *error)
{
    if (!is_allowed(option, value))
        return FAIL(error, ERROR_USAGE, "--%s cannot be '%.80s'; it is one of: %s", option->name,
                    value, option->choices);
    const char **slot = option_slot(options, option);
    *slot = joined(options, option, *slot, value);
    return true;
}

static const Option *option_for(int code)
{
    const Option *option = OPTIONS;
    while (code < FIRST_LONG && option->name && (!code || option->letter != code))
        option++;
    return code >= FIRST_LONG ? &OPTIONS[code - FIRST_LONG] : option->name ? option : NULL;
}

static bool fail_on_option(int code, const char *typed, Error *error)
{
    const Option *known = option_for(optopt);
    if (known && (code == ':' || optopt >= FIRST_LONG))
        return FAIL(error, ERROR_USAGE, code == ':' ? "--%s needs a value" : "--%s takes no value",
                    known->name);
    Text name = text_of(typed);
    while (text_take(&name, "-"))
        ;
    Nearest nearest = {.typed = text_cut(&name, '=')};
    for (const Option *option = OPTIONS; option->name; option++)
        nearest_offer(&nearest, text_of(option->name));
    return FAIL(error, ERROR_USAGE, "unknown option '%.80s'; did you mean --%s? See ranklet --help",
                typed, nearest.best.at);
}

static bool take_command(Options *options, Error *error)
{
    if (!options->files.count)
        return true;
    const char *word = options->files.at[0];
    Nearest nearest = {.typed = text_of(word)};
    for (const Command *command = COMMANDS; command->name; command++)
        nearest_offer(&nearest, text_of(command->name));
    for (const View *const *view = VIEWS; *view; view++)
        nearest_offer(&nearest, text_of((*view)->name));
    if (text_is(nearest.best, word)) {
        options->command = word;
        options->view = views_named(nearest.best);
        memmove((void *)options->files.at, (const void *)(options->files.at + 1),
                --options->files.count * sizeof word);
    } else if (options->files.count > 1 && !strpbrk(word, "./-") && access(word, F_OK) != 0) {
        return FAIL(error, ERROR_USAGE, "'%.80s' is neither a view nor a file; did you mean %s?",
                    word,
                    text_starts(text_of(word), "flame") ? "calls, which has the flame graph"
                                                        : nearest.best.at);
    }
    return true;
}

static void fill_selection(RequestText *request, const RequestText *from)
{
    request->rank = request->rank ? request->rank : from->rank;
    request->lane = request->lane ? request->lane : from->lane;
    request->time = request->time ? request->time : from->time;
}

void options_confine(const Options *options, RequestText *request)
{
    fill_selection(request, &options->kept);
}

/* --only and the --keep options each imply the other. */
static void settle_kept(Options *options)
{
    RequestText *kept = &options->kept;
    if (options->only)
        fill_selection(kept, &options->request);
    else if (kept->rank || kept->lane || kept->time)
        options->only = "";
    options_confine(options, &options->request);
}

bool options_parse(Options *options, int count, char **arguments, Error *error)
{
    *options = (Options){0};
    struct option longs[COUNT(OPTIONS)] = {{0}};
    char letters[3 * COUNT(OPTIONS)] = "-:", *next = letters + 2;
    for (size_t i = 0; OPTIONS[i].name; i++) {
        longs[i] =
            (struct option){OPTIONS[i].name, OPTIONS[i].argument ? required_argument : no_argument,
                            NULL, FIRST_LONG + (int)i};
        if (OPTIONS[i].letter)
            next =
                stpcpy(next, (char[]){OPTIONS[i].letter, OPTIONS[i].argument ? ':' : '\0', '\0'});
    }
    optind = 0;
    /* One dash is enough, as with getfuncstack's -rank=1. */
    for (int code; (code = getopt_long_only(count, arguments, letters, longs, NULL)) != -1;) {
        if (code == 1)
            *PUSH(options->files) = optarg;
        else if (code == '?' || code == ':')
            return fail_on_option(code, arguments[optind - 1], error);
        else if (!store(options, option_for(code), optarg ? optarg : "", error))
            return false;
    }
    while (optind < count)
        *PUSH(options->files) = arguments[optind++];
    settle_kept(options);
    return take_command(options, error);
}

void options_free(Options *options)
{
    free((void *)options->files.at);
    arena_free(&options->arena);
}

bool options_view_can(const Options *options, unsigned abilities)
{
    return options->view && view_can(options->view, abilities);
}
