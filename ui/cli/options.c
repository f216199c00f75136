#include "ui/cli/options.h"

#include "base/escape.h"

#include <getopt.h>
#include <unistd.h>

#define OF(member) offsetof(Options, member)

const Option OPTIONS[] = {
    {"rank", 0, GROUP_SELECT, "LIST", OF(request.rank), "these ranks: 0-3,8,^2 or 0-63:8", NULL,
     ','},
    {"lane", 0, GROUP_SELECT, "REGEX", OF(request.lane), "lanes whose name matches"},
    {"time", 0, GROUP_SELECT, "FROM..TO", OF(request.time),
     "this window: 1.5s..2s, ..300ms or 10%..20%"},
    {"type", 0, GROUP_SELECT, "NAME", OF(request.type),
     "a state, event, counter or message type, by name or number"},
    {"match", 0, GROUP_SELECT, "REGEX", OF(request.match), "rows whose name matches; smart case"},
    {"exclude", 0, GROUP_SELECT, "REGEX", OF(request.exclude), "rows whose name does not match",
     NULL, '|'},
    {"where", 0, GROUP_SELECT, "EXPR", OF(request.where),
     "rows for which it holds: duration > 2ms and name ~ /Wait/", NULL, '&'},
    {"only", 0, GROUP_SELECT, NULL, OF(only), "keep just --rank, --lane and --time in memory"},
    {"keep-rank", 0, GROUP_SELECT, "LIST", OF(kept.rank),
     "like --only --rank, but --rank can choose among them", NULL, ','},
    {"keep-lane", 0, GROUP_SELECT, "REGEX", OF(kept.lane), "the same for --lane"},
    {"keep-time", 0, GROUP_SELECT, "FROM..TO", OF(kept.time), "the same for --time"},
    {"by", 0, GROUP_SHAPE, "KEY,...", OF(request.by), "group rows, or the lanes of the timeline"},
    {"sort", 0, GROUP_SHAPE, "[-]COLUMN", OF(request.sort), "order the rows; - is descending"},
    {"limit", 0, GROUP_SHAPE, "N", OF(request.limit), "at most N rows"},
    {"columns", 0, GROUP_SHAPE, "A,B", OF(request.columns), "these columns, in this order"},
    {"derive", 0, GROUP_VIEWS, "NAME=EXPR", OF(request.derive),
     "counters: add one, such as 'ipc = PAPI_TOT_INS / PAPI_TOT_CYC'", NULL, ';'},
    {"elide", 0, GROUP_VIEWS, "NAME", OF(request.elide),
     "stack, calls: hide these calls with all inside them", NULL, ','},
    {"depth", 0, GROUP_VIEWS, "N", OF(request.depth), "stack, calls: fold what is deeper than N"},
    {"collapse", 0, GROUP_VIEWS, NULL, OF(request.collapse),
     "stack: one row for a run of identical calls"},
    {"srcdir", 0, GROUP_VIEWS, "PATH", OF(request.srcdir),
     "stack: take this off the front of file names"},
    {"fold", 0, GROUP_VIEWS, "LIST", OF(request.fold),
     "stack, timeline: fold these, as the browser spells them", NULL, ','},
    {"unfold", 0, GROUP_VIEWS, "LIST", OF(request.unfold),
     "stack, timeline: unfold these; timeline also takes all", NULL, ','},
    {"bottom-up", 0, GROUP_VIEWS, NULL, OF(request.bottom_up),
     "calls: start from where the time is spent"},
    {"root", 0, GROUP_VIEWS, "PATH", OF(request.root), "calls: only the part under this path"},
    {"bins", 0, GROUP_VIEWS, "N", OF(request.bins), "histogram: about N bins"},
    {"linear", 0, GROUP_VIEWS, NULL, OF(request.linear), "histogram: bins of equal width"},
    {"color-by", 0, GROUP_VIEWS, "WHAT", OF(request.colour_by),
     "timeline: colour by duration or by a counter"},
    {"show", 0, GROUP_VIEWS, "LIST", OF(request.show), "timeline: mark events or the critical path",
     "events path events,path"},
    {"format", 0, GROUP_OUTPUT, "FORMAT", OF(format),
     "by default from the extension of -o, else text",
     "text csv tsv json md svg folded getfuncstack paraver paje chrome pjdump"},
    {"output", 'o', GROUP_OUTPUT, "FILE", OF(output), "write there, whole or not at all"},
    {"picture", 0, GROUP_OUTPUT, NULL, OF(request.picture),
     "as text, print the view's picture and not its table"},
    {"width", 0, GROUP_OUTPUT, "N", OF(width), "the width of a printed picture"},
    {"ascii", 0, GROUP_OUTPUT, NULL, OF(ascii), "draw with ASCII only"},
    {"color", 0, GROUP_OUTPUT, "WHEN", OF(color), "whether to use colour", "auto always never"},
    {"fail-if", 0, GROUP_OUTPUT, "EXPR", OF(fail_if), "exit 1 if it holds for any row", NULL, '+'},
    {"expect-ranks", 0, GROUP_OUTPUT, "N", OF(expect_ranks),
     "exit 1 unless the ranks are 0 to N-1"},
    {"extra-fields", 'u', GROUP_OUTPUT, NULL, OF(extra_fields), "pjdump: append the extra fields"},
    {"decimals", 'l', GROUP_OUTPUT, "N", OF(decimals), "pjdump: this many decimals, not 6"},
    {"ignore-incomplete-links", 'z', GROUP_OUTPUT, NULL, OF(lenient_links),
     "pjdump: do not report links that lack a half"},
    {"in-place", 0, GROUP_OUTPUT, NULL, OF(in_place), "sort: replace each file"},
    {"input-format", 0, GROUP_INPUT, "FORMAT", OF(input_format), "do not recognise it by content",
     FORMAT_NAMES},
    {"time-unit", 0, GROUP_INPUT, "UNIT", OF(time_unit),
     "the unit of a Paje or Paraver file's times", "s ms us ns ps fs"},
    {"pcf", 0, GROUP_INPUT, "FILE", OF(pcf), "Paraver's names and colours"},
    {"row", 0, GROUP_INPUT, "FILE", OF(row), "Paraver's names of threads"},
    {"memory-pattern", 0, GROUP_INPUT, "REGEX", OF(memory_pattern),
     "the shape of memory lines, with named groups"},
    {"jobs", 'j', GROUP_INPUT, "N", OF(jobs), "threads to use; by default all that are allowed"},
    {"interactive", 'i', GROUP_OTHER, NULL, OF(interactive), "browse, starting at the view"},
    {"generate", 0, GROUP_OTHER, "WHAT", OF(generate),
     "print the manual page, a shell's completion, or the keys", "man bash zsh keys"},
    {"help", 'h', GROUP_OTHER, NULL, OF(help), "print this"},
    {"version", 0, GROUP_OTHER, NULL, OF(version), "print the version"},
    {NULL},
};

const Command COMMANDS[] = {
    {"check", "FILE...", "list what is wrong in the input, and exit 1 if anything is"},
    {"sort", "FILE...", "put the lines of Paje files in time order"},
    {"convert", "FILE -o OUT", "write the selection as Paraver, Paje, Chrome JSON or pjdump"},
    {NULL},
};

enum { FIRST_LONG = 256 };

static const char *joined(Options *options, const Option *option, const char *old,
                          const char *value)
{
    if (!old || !option->joiner)
        return value;
    if (option->joiner == '&' || option->joiner == '+')
        return text_format(&options->arena, "(%s) %s (%s)", old,
                           option->joiner == '&' ? "and" : "or", value)
            .at;
    return text_format(&options->arena, "%s%c%s", old, option->joiner, value).at;
}

static bool store(Options *options, const Option *option, const char *value, Error *error)
{
    bool allowed = !option->choices;
    for (Text choices = text_of(option->choices); choices.size;)
        allowed |= text_is(text_word(&choices), value);
    if (!allowed)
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
        options->view = view_named(nearest.best);
        memmove((void *)options->files.at, (const void *)(options->files.at + 1),
                --options->files.count * sizeof word);
    } else if (options->files.count > 1 && !strpbrk(word, "./-") && access(word, F_OK) != 0) {
        return FAIL(error, ERROR_USAGE, "'%.80s' is neither a view nor a file; did you mean %s?",
                    word, nearest.best.at);
    }
    return true;
}

static void fill_selection(Request *request, const Request *from)
{
    request->rank = request->rank ? request->rank : from->rank;
    request->lane = request->lane ? request->lane : from->lane;
    request->time = request->time ? request->time : from->time;
}

void options_confine(const Options *options, Request *request)
{
    fill_selection(request, &options->kept);
}

static void settle_kept(Options *options)
{
    Request *kept = &options->kept;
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

static bool is_same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* The same records must be read as were, since some figures depend on what lies around the
 * selection. --only can say that only while the selection is all of them. */
static void spell_kept_briefly(Options *options)
{
    Request *request = &options->request, *kept = &options->kept;
    options_confine(options, request);
    bool ranks = is_same(request->rank, kept->rank), lanes = is_same(request->lane, kept->lane),
         time = is_same(request->time, kept->time);
    if (ranks && lanes && time) {
        *kept = (Request){0};
        return;
    }
    options->only = NULL;
    request->rank = ranks ? NULL : request->rank;
    request->lane = lanes ? NULL : request->lane;
    request->time = time ? NULL : request->time;
}

void options_spell(const Options *options, const View *view, const Request *request,
                   Buffer *command)
{
    Options now = *options;
    now.request = *request;
    spell_kept_briefly(&now);
    buffer_format(command, "ranklet %s", view->name);
    for (const Option *option = OPTIONS; option->name; option++) {
        const char *value = *option_slot(&now, option);
        bool shapes_result = option->offset < sizeof(Request) || option->group == GROUP_INPUT ||
                             option->offset == OF(format) || option->group == GROUP_SELECT ||
                             option->offset == OF(ascii) || option->offset == OF(width);
        if (!value || !shapes_result || option->offset == OF(jobs))
            continue;
        buffer_format(command, " --%s%s", option->name, option->argument ? " " : "");
        if (option->argument)
            escape_shell(command, text_of(value));
    }
    EACH (file, options->files) {
        buffer_string(command, (*file)[0] == '-' && (*file)[1] ? " ./" : " ");
        escape_shell(command, text_of(*file));
    }
}
