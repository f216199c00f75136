#include "ui/cli/manual.h"

#include "ui/cli/view_help.h"
#include "ui/tui/actions.h"
#include "views/examples.h"

static const char *const GROUP_TITLES[GROUP_COUNT] = {
    "Selection", "Rows and columns", "Particular views", "Output", "Input", "Other"};
static const char PURPOSE[] = "a terminal browser for traces of parallel programs";
static const char INPUTS[] =
    "FILE is a Paraver, Paje, OTF2 or Chrome JSON trace, or an MPICH, fault-injection or FRSS "
    "log.\n"
    "It is recognised by its content, and may be gzip, zstd or xz, a pipe, -, a directory or\n"
    "several files of one run.\n";
static const char STATUSES[] = "0 done; 1 check, --fail-if or --expect-ranks found something; 2 "
                               "wrong usage; 3 input or output failed.\n";

static const char *spelled(Buffer *scratch, const Option *option)
{
    scratch->count = 0;
    if (option->letter)
        buffer_format(scratch, "-%c, ", option->letter);
    buffer_format(scratch, "--%s%s%s", option->name, option->argument ? " " : "",
                  option->argument ? option->argument : "");
    return buffer_terminated(scratch);
}

/* How one document sets a heading and an entry of a list. */
typedef struct {
    void (*heading)(Buffer *out, const char *title);
    void (*entry)(Buffer *out, const char *term, const char *meaning, const char *choices);
} Markup;

static void add_reference(Buffer *out, const Markup *markup)
{
    Buffer scratch = {0};
    markup->heading(out, "Views");
    for (const View *const *view = VIEWS; *view; view++)
        markup->entry(out, (*view)->name, (*view)->purpose, NULL);
    markup->heading(out, "Commands");
    for (const Command *command = COMMANDS; command->name; command++) {
        scratch.count = 0;
        buffer_format(&scratch, "%s %s", command->name, command->arguments);
        markup->entry(out, buffer_terminated(&scratch), command->purpose, NULL);
    }
    for (const Option *option = OPTIONS; option->name; option++) {
        if (option == OPTIONS || option->group != option[-1].group)
            markup->heading(out, GROUP_TITLES[option->group]);
        markup->entry(out, spelled(&scratch, option), option->help, option->choices);
    }
    buffer_free(&scratch);
}

static void add_keys(Buffer *out, const Markup *markup)
{
    Buffer scratch = {0};
    for (const Action *action = ACTIONS; action->name; action++) {
        if (action->section)
            markup->heading(out, action->section);
        scratch.count = 0;
        buffer_format(&scratch, "%s%s:%s", action->keys, *action->keys ? "  " : "", action->name);
        markup->entry(out, buffer_terminated(&scratch), action->help, NULL);
    }
    buffer_free(&scratch);
}

static void plain_heading(Buffer *out, const char *title)
{
    buffer_format(out, "\n%s:\n", title);
}

static void plain_entry(Buffer *out, const char *term, const char *meaning, const char *choices)
{
    enum { TERM_WIDTH = 23 };
    if (strlen(term) > TERM_WIDTH) {
        buffer_format(out, "  %s\n", term);
        term = "";
    }
    buffer_format(out, "  %-*s %s\n", TERM_WIDTH, term, meaning);
    if (choices)
        buffer_format(out, "  %*s (%s)\n", TERM_WIDTH, "", choices);
}

void manual_help(Buffer *out)
{
    buffer_format(out,
                  "ranklet: %s\n\nUsage:\n  ranklet [OPTIONS] FILE...       browse; press ? there "
                  "for the keys\n"
                  "  ranklet VIEW [OPTIONS] FILE...  print that view\n"
                  "  ranklet VIEW --help             its options, its columns and an example\n\n%s",
                  PURPOSE, INPUTS);
    add_reference(out, &(Markup){plain_heading, plain_entry});
    buffer_format(out, "\nExit status:\n  %s", STATUSES);
}

static void add_wrapped(Buffer *out, const char *title, Text words)
{
    enum { WIDTH = 78 };
    if (words.size)
        buffer_format(out, "\n%s:", title);
    for (size_t used = WIDTH; words.size;) {
        Text word = text_word(&words);
        bool breaks = used + word.size >= WIDTH;
        buffer_format(out, "%s %.*s", breaks ? "\n " : "", WHOLE(word));
        used = (breaks ? 1 : used) + 1 + word.size;
        buffer_string(out, words.size ? "" : "\n");
    }
}

void manual_view_help(Buffer *out, const View *view)
{
    Buffer scratch = {0};
    buffer_format(out, "ranklet %s: %s\n\nUsage:\n  ranklet %s [OPTIONS] %s\n", view->name,
                  view->purpose, view->name,
                  view_can(view, VIEW_COMPARES_RUNS) ? "A B [C...]" : "FILE...");
    /* To the browser, "-" is no grouping. */
    const char *keys = view->keys ? view->keys + strspn(view->keys, "- ") : "";
    plain_heading(out, "Options");
    for (const Option *option = OPTIONS; option->name; option++) {
        Text help = text_of(option->help);
        if (option->group == GROUP_VIEWS)
            text_skip_past(&help, ": ");
        if (view_help_takes(view, option))
            plain_entry(out, spelled(&scratch, option), help.at,
                        option->offset == offsetof(Options, request.by) && *keys ? keys
                        : option->group == GROUP_VIEWS                           ? option->choices
                                                                                 : NULL);
    }
    scratch.count = 0;
    view_help_columns(&scratch, view);
    add_wrapped(out, "Columns", buffer_text(&scratch));
    buffer_string(out, "\nExample:\n  ");
    examples_add(out, view);
    buffer_string(out, "\n\nranklet --help has the options for input and output.\n");
    buffer_free(&scratch);
}

static void add_options_named(Buffer *out, Text names)
{
    Buffer scratch = {0};
    while (names.size) {
        Text name = text_word(&names);
        for (const Option *option = OPTIONS; option->name; option++)
            if (text_is(name, option->name))
                plain_entry(out, spelled(&scratch, option), option->help, NULL);
    }
    buffer_free(&scratch);
}

void manual_command_help(Buffer *out, const char *name)
{
    const Command *command = COMMANDS;
    while (strcmp(command->name, name) != 0)
        command++;
    buffer_format(out, "ranklet %s: %s\n\nUsage:\n  ranklet %s [OPTIONS] %s\n", name,
                  command->purpose, name, command->arguments);
    plain_heading(out, "Options");
    add_options_named(out, text_of(command->options));
    buffer_format(out, "\nExample:\n  ranklet %s %s\n\nranklet --help has all options.\n", name,
                  command->example);
}

static void add_roff(Buffer *out, const char *text)
{
    buffer_string(out, "\\&");
    for (; *text; text++)
        buffer_add(out, *text == '-'    ? TEXT("\\-")
                        : *text == '\\' ? TEXT("\\e")
                        : *text == '\'' ? TEXT("\\(aq")
                        : *text == '^'  ? TEXT("\\(ha")
                        : *text == '~'  ? TEXT("\\(ti")
                                        : (Text){text, 1});
}

static void roff_heading(Buffer *out, const char *title)
{
    buffer_format(out, ".SS %s\n", title);
}

static void roff_entry(Buffer *out, const char *term, const char *meaning, const char *choices)
{
    buffer_string(out, ".TP\n\\fB");
    add_roff(out, term);
    buffer_string(out, "\\fR\n");
    add_roff(out, meaning);
    buffer_string(out, choices ? ". One of: " : "");
    add_roff(out, choices ? choices : "");
    buffer_byte(out, '\n');
}

static void add_examples(Buffer *out)
{
    Buffer command = {0};
    buffer_string(out, ".SH EXAMPLES\n");
    roff_entry(out, "ranklet run.prv", "browse the trace, beginning with its Overview", NULL);
    for (const View *const *view = VIEWS; *view; view++) {
        command.count = 0;
        examples_add(&command, *view);
        roff_entry(out, buffer_terminated(&command), (*view)->purpose, NULL);
    }
    buffer_free(&command);
}

static void generate_man(Buffer *out)
{
    const Markup roff = {roff_heading, roff_entry};
    buffer_format(out,
                  ".TH RANKLET 1 \"\" \"ranklet " VERSION
                  "\" \"User Commands\"\n.SH NAME\nranklet \\- %s\n.SH SYNOPSIS\n"
                  ".B ranklet\n[\\fIVIEW\\fR|\\fICOMMAND\\fR] [\\fIOPTIONS\\fR] "
                  "\\fIFILE\\fR...\n.SH DESCRIPTION\n"
                  "Without a view, ranklet opens the browser, or prints the summary if its output "
                  "is not a terminal.\n",
                  PURPOSE);
    add_roff(out, INPUTS);
    buffer_string(out, ".SH OPTIONS\n");
    add_reference(out, &roff);
    add_examples(out);
    buffer_string(out, ".SH KEYS\n");
    add_keys(out, &roff);
    buffer_string(out,
                  ".SH ENVIRONMENT\n.TP\n.B RANKLET_INDEX_DIR\nWhere index files are kept, unless "
                  "\\-\\-index\\-dir is given.\n.TP\n.B NO_COLOR\nTurns colour off unless it is "
                  "empty.\n.SH EXIT STATUS\n");
    add_roff(out, STATUSES);
}

static void add_words(Buffer *out)
{
    for (const View *const *view = VIEWS; *view; view++)
        buffer_format(out, "%s ", (*view)->name);
    for (const Command *command = COMMANDS; command->name; command++)
        buffer_format(out, "%s ", command->name);
}

static bool takes_file(const Option *option)
{
    return option->argument && strcmp(option->argument, "FILE") == 0;
}

static const char *completions(const Option *option)
{
    return option->choices ? option->choices : option->hints ? option->hints : "";
}

static void generate_bash(Buffer *out)
{
    buffer_string(out, "_ranklet() {\n    local word=${COMP_WORDS[COMP_CWORD]} words=\n    case "
                       "${COMP_WORDS[COMP_CWORD-1]} in\n");
    for (const Option *option = OPTIONS; option->name; option++)
        if (option->argument && !takes_file(option))
            buffer_format(out, "    --%s) compopt +o default 2>/dev/null; words='%s' ;;\n",
                          option->name, completions(option));
    buffer_string(out, "    *)\n        if [[ $word == -* ]]; then\n            words='");
    for (const Option *option = OPTIONS; option->name; option++)
        buffer_format(out, "--%s ", option->name);
    buffer_string(
        out,
        "'\n        elif ((COMP_CWORD == 1)); then\n            compopt -o filenames 2>/dev/null\n"
        "            mapfile -t COMPREPLY < <(compgen -f -- \"$word\")\n            words='");
    add_words(out);
    buffer_string(out, "'\n        fi ;;\n    esac\n    COMPREPLY+=($(compgen -W \"$words\" -- "
                       "\"$word\"))\n    [[ ${COMPREPLY[*]} != *: ]] || compopt -o nospace "
                       "2>/dev/null\n}\ncomplete -o default -F _ranklet ranklet\n");
}

static void add_zsh_values(Buffer *out, const char *words)
{
    buffer_string(out, ":value:(");
    for (; *words; words++)
        buffer_format(out, *words == ':' ? "\\%c" : "%c", *words);
    buffer_byte(out, ')');
}

static void generate_zsh(Buffer *out)
{
    buffer_string(out, "#compdef ranklet\n_arguments \\\n");
    for (const Option *option = OPTIONS; option->name; option++) {
        buffer_format(out, "    \"*--%s%s[%s]", option->name, option->argument ? "=" : "",
                      option->help);
        if (*completions(option))
            add_zsh_values(out, completions(option));
        else if (option->argument)
            buffer_string(out, takes_file(option) ? ":file:_files" : ":value: ");
        buffer_string(out, "\" \\\n");
    }
    buffer_string(out, "    '1: :{_alternative \"views:view:(");
    add_words(out);
    buffer_string(out, ")\" files:file:_files}' \\\n    '*:file:_files'\n");
}

static void markdown_heading(Buffer *out, const char *title)
{
    buffer_format(out, "\n## %s\n\n| Keys and command | Action |\n|---|---|\n", title);
}

static void markdown_entry(Buffer *out, const char *term, const char *meaning, const char *choices)
{
    (void)choices;
    for (Text words = text_of(term); words.size;) {
        buffer_string(out, words.at == term ? "|" : "");
        Text word = text_word(&words);
        buffer_format(out, " `%.*s`", WHOLE(word));
    }
    buffer_format(out, " | %s |\n", meaning);
}

void manual_generate(Buffer *out, const char *what)
{
    if (strcmp(what, "keys") == 0)
        add_keys(out, &(Markup){markdown_heading, markdown_entry});
    else
        (strcmp(what, "man") == 0    ? generate_man
         : strcmp(what, "bash") == 0 ? generate_bash
                                     : generate_zsh)(out);
}
