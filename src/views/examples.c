#include "views/examples.h"

static const struct {
    const char *view, *arguments;
} EXAMPLES[] = {
    {"summary", "--time main run.prv"},
    {"crashes", "--by opcode --sort -failure_rate campaign.log"},
    {"trials", "--where 'outcome == crash and latency < 1ms' campaign.log"},
    {"memory", "--sort -growth --limit 5 memory.txt"},
    {"diff", "before.prv after.prv"},
    {"timeline", "--time 40%..60% -o timeline.svg run.prv"},
    {"states", "--where 'duration > 2ms' --sort -duration run.prv"},
    {"events", "--by type run.prv"},
    {"stack", "--rank 0 --depth 2 run.prv"},
    {"profile", "--by rank -o profile.csv run.prv"},
    {"messages", "--sort -bytes --limit 10 run.prv"},
    {"waits", "--by caused_by_rank run.prv"},
    {"findings", "--fail-if 'loss > 10%' run.prv"},
    {"phases", "--time main run.prv"},
    {"calls", "-o flame.svg run.prv"},
    {"sites", "--limit 10 run.prv"},
    {"where", "--time ..50% run.prv"},
    {"counters", "--by rank run.prv"},
    {"histogram", "--match Wait --picture run.prv"},
    {"matrix", "-o matrix.svg run.prv"},
    {"efficiency", "--time main run.prv"},
    {"iterations", "--sort -duration --limit 3 run.prv"},
    {"path", "--by name run.prv"},
};

void examples_add(Buffer *out, const View *view)
{
    const char *arguments = "run.prv";
    for (size_t i = 0; i < COUNT(EXAMPLES); i++)
        arguments = strcmp(EXAMPLES[i].view, view->name) == 0 ? EXAMPLES[i].arguments : arguments;
    buffer_format(out, "ranklet %s %s", view->name, arguments);
}
