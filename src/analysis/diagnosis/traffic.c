#include "analysis/diagnosis/traffic.h"

#include "base/sort.h"
#include "trace/overlap.h"

/* A master is at one end of at least this share of all messages. */
#define MASTER_SHARE 0.8

typedef struct {
    Time sent, arrived;
    LaneId from, to;
    int64_t bytes; /* -1 if unknown */
} Message;

typedef void MessageVisitor(void *context, const Message *message);

/* Those of the ledger's lane that go to another lane with a ledger. */
static void visit(const Ledgers *ledgers, const Ledger *ledger, MessageVisitor *visitor,
                  void *context, Work *work)
{
    EACH (entry, ledgers->trace->lanes.at[ledger->lane].sent) {
        if (trace_type(ledgers->trace, entry->type)->only_by_name)
            continue;
        const Series *rows = &entry->track->rows;
        Overlap overlap = overlap_of_messages(entry->track, ledgers->window);
        for (size_t row; overlap_next(&overlap, &row) && !work_stopped(work);) {
            Time sent = series_get(rows, row, MESSAGE_SEND);
            bool sized = series_get(rows, row, MESSAGE_FLAGS) & HAS_BYTES;
            Message message = {sent, sent + series_get(rows, row, MESSAGE_SPAN), ledger->lane,
                               (LaneId)series_get(rows, row, MESSAGE_TO),
                               sized ? series_get(rows, row, MESSAGE_BYTES) : -1};
            if (message.to != message.from && ledger_of(ledgers, message.to))
                visitor(context, &message);
        }
        overlap_free(&overlap);
    }
}

/* What one lane sends to another. */
typedef struct {
    LaneId to;
    uint64_t messages, sized;
    Wide bytes;
} Flow;

typedef ARRAY(Flow) Flows;

typedef struct {
    Flows flows;
    uint32_t *places; /* by receiver: in `flows`, plus one */
} Sender;

typedef struct {
    const Ledgers *ledgers;
    Work *work;
    Flows *of_ledger;
    uint32_t *places[MOST_JOBS]; /* all are 0 between two senders */
} Counting;

static void count_message(void *context, const Message *message)
{
    Sender *sender = context;
    uint32_t *place = &sender->places[message->to];
    if (RARELY(!*place)) {
        *PUSH(sender->flows) = (Flow){message->to};
        *place = (uint32_t)sender->flows.count;
    }
    Flow *flow = &sender->flows.at[*place - 1];
    flow->messages++;
    flow->sized += message->bytes >= 0;
    flow->bytes += MAX(message->bytes, 0);
}

static void count_sent(void *context, size_t item, size_t worker)
{
    Counting *counting = context;
    const Ledgers *ledgers = counting->ledgers;
    if (!counting->places[worker])
        counting->places[worker] = NEW(uint32_t, ledgers->trace->lanes.count);
    Sender sender = {.places = counting->places[worker]};
    visit(ledgers, &ledgers->all.at[item], count_message, &sender, counting->work);
    EACH (flow, sender.flows)
        sender.places[flow->to] = 0;
    counting->of_ledger[item] = sender.flows;
}

static void add_flow(Traffic *traffic, const Ledgers *ledgers, LaneId from, const Flow *flow)
{
    LaneTraffic *receiver = &traffic->of_ledger[ledgers->places[flow->to] - 1];
    traffic->of_ledger[ledgers->places[from] - 1].sent += flow->messages;
    traffic->messages += flow->messages;
    receiver->received += flow->messages;
    receiver->sized += flow->sized;
    receiver->bytes += flow->bytes;
    *PUSH(receiver->sources) = from;
    LaneId pair[] = {from, flow->to};
    dict_put(&traffic->pairs, 0, KEY(pair));
}

/* What a lane sends and receives, by time. The item is twice the other lane, plus one for a send.
 */
typedef struct {
    LaneId lane;
    ARRAY(Keyed) steps;
} Dialogue;

static void note_step(void *context, const Message *message)
{
    Dialogue *dialogue = context;
    if (message->to == dialogue->lane)
        *PUSH(dialogue->steps) = (Keyed){2 * (message->arrived / 2), 2 * (uint64_t)message->from};
    else if (message->from == dialogue->lane)
        *PUSH(dialogue->steps) =
            (Keyed){2 * (message->sent / 2) + 1, 2 * (uint64_t)message->to + 1};
}

/* Whether most of its sends go to whoever it has just heard from. One that gathers and then
 * scatters does not serve anyone. */
static bool answers(const Ledgers *ledgers, LaneId lane, Work *work)
{
    Dialogue dialogue = {lane};
    EACH (ledger, ledgers->all)
        visit(ledgers, ledger, note_step, &dialogue, work);
    sort_keyed_until_stopped(dialogue.steps.at, dialogue.steps.count, work);
    /* Steps at one instant have no order, so this counts requests that are open. */
    uint8_t *asks = NEW(uint8_t, ledgers->trace->lanes.count);
    size_t sends = 0, replies = 0, open = 0;
    EACH (step, dialogue.steps) {
        uint8_t *asking = &asks[step->item / 2];
        bool is_send = step->item % 2;
        sends += is_send;
        replies += is_send && *asking && open <= MAX(ledgers->all.count / 4, 1);
        open = open - *asking + !is_send;
        *asking = !is_send;
    }
    free(asks);
    free(dialogue.steps.at);
    return sends >= ledgers->all.count && 2 * replies > sends;
}

static LaneId find_master(const Ledgers *ledgers, const Traffic *traffic, Work *work)
{
    size_t leaders = 0;
    EACH (ledger, ledgers->all)
        leaders += ledger->leads;
    EACH (ledger, ledgers->all) {
        const LaneTraffic *own = &traffic->of_ledger[ledger - ledgers->all.at];
        if (own->sources.count >= MAX(leaders / 2, 2) &&
            (double)(own->sent + own->received) >= MASTER_SHARE * (double)traffic->messages &&
            answers(ledgers, ledger->lane, work))
            return ledger->lane;
    }
    return NO_LANE;
}

Traffic traffic_of(const Ledgers *ledgers, Work *work)
{
    Traffic traffic = {.of_ledger = NEW(LaneTraffic, ledgers->all.count)};
    Counting counting = {ledgers, work, NEW(Flows, ledgers->all.count)};
    work_each(work, ledgers->all.count, count_sent, &counting);
    for (size_t i = 0; i < ledgers->all.count; i++) {
        EACH (flow, counting.of_ledger[i])
            add_flow(&traffic, ledgers, ledgers->all.at[i].lane, flow);
        free(counting.of_ledger[i].at);
    }
    for (size_t worker = 0; worker < work->jobs; worker++)
        free(counting.places[worker]);
    free(counting.of_ledger);
    traffic.master = find_master(ledgers, &traffic, work);
    return traffic;
}

void traffic_free(Traffic *traffic, const Ledgers *ledgers)
{
    for (size_t i = 0; traffic->of_ledger && i < ledgers->all.count; i++)
        free(traffic->of_ledger[i].sources.at);
    free(traffic->of_ledger);
    dict_free(&traffic->pairs);
}

bool traffic_flows(const Traffic *traffic, LaneId from, LaneId to)
{
    LaneId pair[] = {from, to};
    return dict_find(&traffic->pairs, 0, KEY(pair));
}
