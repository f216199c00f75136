#include "tests/unit/samples.h"

enum { DEEPEST = 48, NAMES = 6 };

typedef struct {
    size_t depth, names[DEEPEST];
    size_t busy_until;
    bool in_call;
} Actor;

typedef struct {
    Dice *dice;
    Buffer text;
    size_t time, rank, number;
    Actor actors[SAMPLE_RANKS], *actor;
} Play;

static Buffer play_out(Play *play, size_t records, void (*act)(Play *))
{
    for (; play->number < records; play->number++) {
        play->time += dice_roll(play->dice, 3);
        play->rank =
            play->number < SAMPLE_RANKS ? play->number : dice_roll(play->dice, SAMPLE_RANKS);
        play->actor = &play->actors[play->rank];
        act(play);
    }
    return play->text;
}

static bool enters(Play *play)
{
    size_t depth = play->actor->depth;
    return !depth || (depth < DEEPEST && dice_roll(play->dice, 2));
}

static size_t enter(Play *play)
{
    return play->actor->names[play->actor->depth++] = 1 + dice_roll(play->dice, NAMES);
}

static size_t leave(Play *play)
{
    return play->actor->names[--play->actor->depth];
}

static void act_paraver(Play *play)
{
    Actor *actor = play->actor;
    size_t choice = dice_roll(play->dice, 8), later = play->time + dice_roll(play->dice, 12),
           value = 1 + dice_roll(play->dice, NAMES);
    int kind = actor->busy_until <= play->time && choice < 5 ? 1 : choice == 5 ? 3 : 2;
    buffer_format(&play->text, "%d:0:1:%zu:1:%zu:", kind, play->rank + 1, play->time);
    if (kind == 1)
        buffer_format(&play->text, "%zu:%zu\n", actor->busy_until = later, value);
    else if (kind == 3)
        buffer_format(&play->text, "%zu:0:1:%zu:1:%zu:%zu:%zu:7\n", play->time,
                      1 + value % SAMPLE_RANKS, later, later, value * 64);
    /* Now and then a function begins or ends inside a call. */
    else if (choice == 6 || (actor->in_call && dice_roll(play->dice, 30)))
        buffer_format(&play->text, "50000001:%zu:42000050:%zu\n",
                      (actor->in_call = !actor->in_call) ? value : 0, play->number);
    else
        buffer_format(&play->text, "60000019:%zu\n", enters(play) ? enter(play) : leave(play) * 0);
}

Buffer sample_paraver(Dice *dice, size_t records)
{
    Play play = {dice};
    buffer_format(&play.text, "#Paraver (01/01/2026 at 10:00):%zu_ns:1(4):1:4(1:1,1:1,1:1,1:1)\n",
                  records * 11 / 10 + 50);
    return play_out(&play, records, act_paraver);
}

static void paje_record(Play *play, const char *id, size_t time, const char *type)
{
    buffer_format(&play->text, "%s 0.%09zu %s ", id, time, type);
}

static void act_paje(Play *play)
{
    size_t choice = dice_roll(play->dice, 40), value = dice_roll(play->dice, 9);
    if (choice < 4) {
        paje_record(play, choice && play->number >= SAMPLE_RANKS ? "add" : "var", play->time, "V");
        buffer_format(&play->text, "r%zu %zu\n", play->rank, value);
    } else if (choice < 6) {
        paje_record(play, "new", play->time, "E");
        buffer_format(&play->text, "r%zu mark%zu\n", play->rank, value);
    } else if (choice < 9) {
        paje_record(play, "sta", play->time, "L");
        buffer_format(&play->text, "0 PTP r%zu k%zu\n", play->rank, play->number);
        paje_record(play, "end", play->time + value, "L");
        buffer_format(&play->text, "0 PTP r%zu k%zu\n", value % SAMPLE_RANKS, play->number);
    } else if (choice == 9 && !value) {
        play->actor->depth = 0;
        paje_record(play, "set", play->time, "S");
        buffer_format(&play->text, "r%zu f%zu\n", play->rank, enter(play));
    } else if (enters(play)) {
        paje_record(play, "psh", play->time, "S");
        buffer_format(&play->text, "r%zu f%zu\n", play->rank, enter(play));
    } else {
        leave(play);
        paje_record(play, "pop", play->time, "S");
        buffer_format(&play->text, "r%zu\n", play->rank);
    }
}

Buffer sample_paje(Dice *dice, size_t records)
{
    static const char *const DEFINITIONS[] = {
        "DefineContainerType dc Alias Type Name",
        "DefineStateType ds Alias Type Name",
        "DefineVariableType dv Alias Type Name",
        "DefineEventType de Alias Type Name",
        "DefineLinkType dl Alias Type StartContainerType EndContainerType Name",
        "CreateContainer cc Time Alias Type Container Name",
        "SetVariable var Time Type Container Value",
        "AddVariable add Time Type Container Value",
        "NewEvent new Time Type Container Value",
        "StartLink sta Time Type Container Value StartContainer Key",
        "EndLink end Time Type Container Value EndContainer Key",
        "SetState set Time Type Container Value",
        "PushState psh Time Type Container Value",
        "PopState pop Time Type Container"};
    Play play = {dice};
    for (size_t i = 0; i < COUNT(DEFINITIONS); i++) {
        Text rest = text_of(DEFINITIONS[i]), event = text_word(&rest), id = text_word(&rest);
        buffer_format(&play.text, "%%EventDef Paje%.*s %.*s\n", WHOLE(event), WHOLE(id));
        for (Text field; (field = text_word(&rest)).size;)
            buffer_format(&play.text, "%% %.*s %s\n", WHOLE(field),
                          text_is(field, "Time") ? "date" : "string");
        buffer_string(&play.text, "%EndEventDef\n");
    }
    buffer_string(&play.text,
                  "dc P 0 MPI\nds S P Work\ndv V P Load\nde E P Mark\ndl L 0 P P MPI_LINK\n");
    for (size_t rank = 0; rank < SAMPLE_RANKS; rank++)
        buffer_format(&play.text, "cc 0 r%zu P 0 rank-%zu\n", rank, rank);
    return play_out(&play, records, act_paje);
}

static void act_mpich(Play *play)
{
    size_t choice = dice_roll(play->dice, 30);
    buffer_format(&play->text, "0\t%zu\t7f%zu[%zu]\t1\t0.%09zu\tsrc/call.c\t%zu\t", play->rank,
                  play->rank, 100 + play->rank, play->time, choice);
    if (choice == 0 && play->actor->depth > 1)
        leave(play);
    if (choice == 1)
        buffer_string(&play->text, "Leaving stray\n");
    else if (choice < 5 && choice)
        buffer_format(&play->text, "note %zu\n", play->number);
    else if (enters(play))
        buffer_format(&play->text, "Entering f%zu\n", enter(play));
    else
        buffer_format(&play->text, "Leaving f%zu\n", leave(play));
}

Buffer sample_mpich(Dice *dice, size_t records)
{
    return play_out(&(Play){dice}, records, act_mpich);
}

static void chrome_event(Play *play, char phase, size_t rank, size_t time, const char *category)
{
    buffer_format(
        &play->text, ",%s{\"ph\":\"%c\",\"pid\":%zu,\"tid\":1,\"ts\":%zu.%03zu,\"cat\":\"%s\"",
        dice_roll(play->dice, 2) ? "\n" : "", phase, rank, time / 1000, time % 1000, category);
}

/* Some arguments look like events, or hold what would end one. */
static void chrome_end(Play *play)
{
    static const char *const ENDS[] = {
        "}", "}", ",\"args\":{\"n\":1,\"shape\":[[2, 3], []]}}",
        ", \"args\": {\"text\": \"a \\\"}, {\\\"ph\\\":\\\"X\\\"}, and more than a short name\"}}",
        ",\"args\":{\"inner\":[0,{\"ph\":\"i\",\"ts\":1},{\"ph\":\"i\",\"ts\":2}]}}"};
    buffer_string(&play->text, PICK(play->dice, ENDS));
}

static void act_chrome(Play *play)
{
    size_t choice = dice_roll(play->dice, 20), value = dice_roll(play->dice, 9);
    if (choice < 2) {
        chrome_event(play, 'C', play->rank, play->time, "load");
        buffer_format(&play->text, ",\"name\":\"Load\",\"args\":{\"value\":%zu}}", value);
        return;
    }
    if (choice < 4) {
        chrome_event(play, 'f', value % SAMPLE_RANKS, play->time + value, "link");
        buffer_format(&play->text, ",\"id\":%zu}", play->number);
        chrome_event(play, 's', play->rank, play->time, "link");
        buffer_format(&play->text, ",\"id\":%zu", play->number);
    } else if (choice < 6) {
        chrome_event(play, 'i', play->rank, play->time, "mark");
        buffer_format(&play->text, ",\"name\":\"mark%zu\"", value);
    } else if (choice < 10) {
        /* One fills a slot that is anywhere so far, or lies inside such a one. */
        size_t slot = dice_roll(play->dice, play->time / 20 + 1);
        chrome_event(play, 'X', play->rank, 20 * slot + value, "work");
        buffer_format(&play->text, ",\"name\":\"x%zu\",\"dur\":0.%03zu", value % 3, 20 - 2 * value);
    } else if (enters(play)) {
        chrome_event(play, 'B', play->rank, play->time, "call");
        buffer_format(&play->text, ",\"name\":\"f%zu\"", enter(play));
    } else {
        leave(play);
        chrome_event(play, 'E', play->rank, play->time, "call");
    }
    chrome_end(play);
}

Buffer sample_chrome(Dice *dice, size_t records)
{
    Play play = {dice};
    buffer_string(&play.text, "{\"traceEvents\":[{}");
    for (size_t rank = 0; rank < SAMPLE_RANKS; rank++)
        buffer_format(&play.text,
                      ",{\"ph\":\"M\",\"pid\":%zu,\"name\":\"process_name\",\"args\":{\"name\":"
                      "\"rank %zu\"}}",
                      rank, rank);
    play_out(&play, records, act_chrome);
    buffer_string(&play.text, "],\"more\":[{},{\"ph\":\"i\",\"ts\":3}]}");
    return play.text;
}

static void act_frss(Play *play)
{
    size_t size = 1000 + dice_roll(play->dice, 1000);
    buffer_format(
        &play->text,
        "[FRSS] 10:00:00 | step | node | Rank: %zu |  RSS: %zuK |  HWM: %zuK |  dt: %zuus\n",
        play->rank, size, 2000 + play->number, 1 + size % 5);
}

Buffer sample_frss(Dice *dice, size_t records)
{
    return play_out(&(Play){dice}, records, act_frss);
}
