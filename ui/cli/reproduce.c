#include "ui/cli/reproduce.h"

#include "base/escape.h"

#define OF(member) offsetof(Options, member)

static bool is_same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* The same records must be read as were, since some figures depend on what lies around the
 * selection. --only can say that only while the selection is all of them. */
static void spell_kept_briefly(Options *options)
{
    RequestText *request = &options->request, *kept = &options->kept;
    options_confine(options, request);
    bool ranks = is_same(request->rank, kept->rank), lanes = is_same(request->lane, kept->lane),
         time = is_same(request->time, kept->time);
    if (ranks && lanes && time) {
        *kept = (RequestText){0};
        return;
    }
    options->only = NULL;
    request->rank = ranks ? NULL : request->rank;
    request->lane = lanes ? NULL : request->lane;
    request->time = time ? NULL : request->time;
}

static bool shapes_result(const Option *option)
{
    size_t offset = option->offset;
    return offset < sizeof(RequestText) || option->group == GROUP_SELECT ||
           (option->group == GROUP_INPUT && offset != OF(jobs)) || offset == OF(format) ||
           offset == OF(ascii) || offset == OF(width) || offset == OF(height) ||
           offset == OF(title);
}

void reproduce_command(const Options *options, const View *view, const RequestText *request,
                       Buffer *command)
{
    Options now = *options;
    now.request = *request;
    spell_kept_briefly(&now);
    buffer_format(command, "ranklet %s", view->name);
    for (const Option *option = OPTIONS; option->name; option++) {
        const char *value = *option_slot(&now, option);
        if (!value || !shapes_result(option))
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
