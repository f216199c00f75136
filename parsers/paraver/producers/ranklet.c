/* A trace that we have translated. Its notes say the rest; see meaning_note.h. */
#include "parsers/paraver/producers/ranklet.h"

#include "parsers/meaning_note.h"
#include "parsers/paraver/producers/conventions.h"
#include "parsers/paraver/producers/producer.h"
#include "parsers/roles.h"
#include "parsers/type_note.h"

/* Release 1.0.0 put all counters from here on. */
enum { OLD_LEVELS = 45000000 };

static bool recognise(const Trace *trace)
{
    bool ours = true;
    EACH (original, trace->originals) {
        if (strcmp(original->title, "header") == 0)
            ours &= text_starts(original->text, TRANSLATED_HEADER) &&
                    text_find(original->text, ":0:1:");
        if (strcmp(original->title, ".pcf") == 0)
            ours &= text_starts(original->text, TRANSLATED_PCF);
    }
    return ours;
}

/* Most formats that we translate know one time for each end of a message. Paraver's record has room
 * for a logical one too, which must not pass for when a receive was posted. */
static void forget_logical_times(Trace *trace)
{
    EACH (lane, trace->lanes)
        EACH (entry, lane->sent)
            for (size_t block = 0; block < entry->track->rows.blocks.count; block++)
                series_shift_block(&entry->track->rows, block, MESSAGE_FLAGS, -HAS_LOGICAL);
}

static void describe(Trace *trace, Buffer *title)
{
    Text first = meaning_note_producer(trace);
    buffer_format(title, ", converted from %s", first.size ? first.at : "another format");
    EACH (type, trace->types) {
        if (type->number >= OLD_LEVELS && type->number < FIRST_MPI_TYPE)
            type->meaning = MEANING_READING;
        else if (type->number >= 0 && type->number < TRANSLATED_INCREASES)
            type->meaning = MEANING_VALUE;
        else if (type->meaning == MEANING_INCREASE) /* each is on a line of its own, in no set */
            type->meaning = MEANING_OWN_INCREASE;
    }
    if (!meaning_note_has_logical_times(trace))
        forget_logical_times(trace);
    type_note_apply(trace);
    /* That release also gave any state the next number, whatever Extrae means by it. */
    for (Name name = 0; name < trace->names.list.count; name++) {
        int64_t number = trace_number(trace, name);
        if (number > STATE_NOT_CREATED && conventions_state_role((uint64_t)number))
            roles_give(trace, name, roles_of_any_producer(trace_text(trace, name)));
    }
}

const ParaverProducer RANKLET_PRODUCER = {
    .name = "ranklet", .recognise = recognise, .describe = describe};
