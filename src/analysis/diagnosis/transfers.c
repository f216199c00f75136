/* Time in MPI that is not waiting: too many messages, too many bytes, or a slow link. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/wait_sites.h"
#include "base/sort.h"
#include "trace/overlap.h"

#include <math.h>

/* About where a network takes as long for the bytes of a message as for starting it. */
#define LARGE_BYTES 16384
/* Without sizes: no network takes so long for a call that moves little. */
#define LARGE_SECONDS 2e-3
/* A link is slow if its lanes take so many times as long as the median lane, also for each byte. */
#define SLOW_LINK 3

static double time_per_byte(const Evidence *evidence, size_t index)
{
    const LaneTraffic *traffic = &evidence->traffic.of_ledger[index];
    double amount = traffic->sized ? (double)traffic->bytes : (double)traffic->received;
    return amount > 0 ? (double)evidence->rests[index].own[REST_TRANSFER] / amount : 0;
}

static double median_time_per_byte(const Evidence *evidence)
{
    ARRAY(Keyed) rates = {0};
    for (size_t i = 0; i < evidence->ledgers.all.count; i++)
        if (time_per_byte(evidence, i) > 0)
            *PUSH(rates) = (Keyed){real_bits(time_per_byte(evidence, i)), 0};
    sort_keyed(rates.at, rates.count);
    double median = rates.count ? bits_real(rates.at[(rates.count - 1) / 4].key) : 0;
    free(rates.at);
    return median;
}

/* A few small messages may be slow for any reason, such as opening a connection. */
static bool has_enough(const LaneTraffic *traffic)
{
    return traffic->bytes >= (Wide)MANY_CALLS * LARGE_BYTES ||
           traffic->received >= (uint64_t)MANY_CALLS * MANY_CALLS;
}

/* The share of its partners whose transfers are slow too. */
static double slow_partners(const Evidence *evidence, const uint8_t *is_slow, size_t index)
{
    const Ids *sources = &evidence->traffic.of_ledger[index].sources;
    double slow = 0;
    EACH (source, *sources)
        slow += is_slow[evidence->ledgers.places[*source] - 1];
    return slow / (double)MAX(sources->count, 1);
}

/* One lane's calls from one place. */
typedef struct {
    Name call;
    Code site;
    uint64_t count;
    Time time, longest;
    Window evidence; /* the longest */
    size_t row;      /* of that */
} CallSum;

static CallSum costliest_calls(const Evidence *evidence, const Ledger *ledger)
{
    const Trace *trace = evidence->trace;
    const Track *track = mpi_track(trace, ledger->lane);
    Window window = evidence->ledgers.window;
    WaitSites sites;
    if (!track || !wait_sites_prepare(&sites, trace, evidence->work, &(Error){0}))
        return (CallSum){0};
    ARRAY(CallSum) sums = {0};
    Dict places = {0};
    Overlap overlap = overlap_of_intervals(track, window);
    size_t best = 0;
    Position paused = {0};
    for (size_t row; overlap_next(&overlap, &row) && !work_stopped(evidence->work);) {
        Window call = {MAX(state_start(track, row), window.from),
                       MIN(state_end(track, row), window.to)};
        if (trace_role(trace, state_name(track, row)) < ROLE_MPI || call.from >= call.to)
            continue;
        Position before = ledger_find_pause(ledger, call.from, paused.next);
        paused = ledger_find_pause(ledger, call.to, before.next);
        Time time = call.to - call.from - (paused.before - before.before);
        Code site = wait_sites_of_call(&sites, ledger->lane, state_name(track, row),
                                       state_start(track, row));
        uint32_t key[] = {state_name(track, row), site.name, site.site};
        uint64_t *place = dict_get(&places, 0, KEY(key));
        if (!*place) {
            *PUSH(sums) = (CallSum){.call = key[0], .site = site};
            *place = sums.count;
        }
        CallSum *sum = &sums.at[*place - 1];
        sum->count++;
        sum->time += time;
        sum->evidence = time > sum->longest ? call : sum->evidence;
        sum->row = time > sum->longest ? row : sum->row;
        sum->longest = MAX(sum->longest, time);
        best = sum->time > sums.at[best].time ? *place - 1 : best;
    }
    CallSum found = sums.count ? sums.at[best] : (CallSum){0};
    overlap_free(&overlap);
    dict_free(&places);
    free(sums.at);
    return found;
}

/* Both ends of a slow transfer take long. The link is that of the lanes with no fast partner. */
static void detect_slow_link(Evidence *evidence)
{
    size_t count = evidence->ledgers.all.count, slow = 0, leaders = 0;
    double rate = median_time_per_byte(evidence), most = 0, cost = 0;
    uint8_t *is_slow = NEW(uint8_t, count);
    for (size_t i = 0; i < count; i++) {
        slow += is_slow[i] = rate > 0 && has_enough(&evidence->traffic.of_ledger[i]) &&
                             time_per_byte(evidence, i) >= SLOW_LINK * rate;
        leaders += evidence->traffic.of_ledger[i].received > 0;
    }
    Finding finding = finding_new(FINDING_SLOW_LINK);
    for (size_t i = 0; i < count; i++)
        most = is_slow[i] ? MAX(most, slow_partners(evidence, is_slow, i)) : most;
    for (size_t i = 0; most > 0 && 4 * slow <= 3 * leaders && i < count; i++) {
        if (!is_slow[i])
            continue;
        double *own = &evidence->rests[i].cost[REST_TRANSFER],
               usual = (double)evidence->rests[i].own[REST_TRANSFER] * rate /
                       time_per_byte(evidence, i);
        cost += MAX(*own - usual, 0);
        *own = MIN(*own, usual);
        if (slow_partners(evidence, is_slow, i) < most)
            continue;
        *PUSH(finding.lanes) = evidence->ledgers.all.at[i].lane;
        finding.ratio = MAX(finding.ratio, time_per_byte(evidence, i) / rate);
    }
    finding.loss = cost / evidence->available;
    if (finding.lanes.count && finding.loss >= SMALL_LOSS) {
        CallSum calls =
            costliest_calls(evidence, ledger_of(&evidence->ledgers, finding.lanes.at[0]));
        finding.evidence = calls.evidence;
        finding.code = calls.site;
    }
    evidence_add(evidence, finding);
    free(is_slow);
}

static void count_messages(const Evidence *evidence, Finding *finding)
{
    double bytes = 0, sized = 0;
    for (size_t i = 0; i < evidence->ledgers.all.count; i++) {
        bytes += (double)evidence->traffic.of_ledger[i].bytes;
        sized += (double)evidence->traffic.of_ledger[i].sized;
    }
    if (sized > 0) {
        finding->count = evidence->traffic.messages;
        finding->bytes = bytes / sized;
    }
}

/* If all ranks transfer about as much, and wait for each other's messages far longer than those
 * take, then the transfers do not go on at the same time. */
static bool are_chained(const Evidence *evidence, size_t busiest, Finding *finding)
{
    enum { FAR_LONGER = 2, ABOUT_AS_MUCH = 3 };
    if (finding->loss - finding->ratio < FAR_LONGER * finding->ratio ||
        rests_median(&evidence->ledgers, evidence->rests, REST_TRANSFER) * ABOUT_AS_MUCH <
            evidence->rests[busiest].own[REST_TRANSFER])
        return false;
    double in_sends = 0, in_receives = 0;
    EACH (ledger, evidence->ledgers.all)
        EACH (pause, ledger->pauses) {
            double share = (double)stretch_length(pause->time) / evidence->available;
            in_sends += pause->kind == WAIT_LATE_RECEIVER ? share : 0;
            in_receives += pause->kind == WAIT_LATE_SENDER ? share : 0;
        }
    finding->in_sends = in_sends > in_receives;
    /* Waiting that computing causes has its own findings. */
    EACH (delay, evidence->delays.all)
        if ((*delay)->wait->kind < WAIT_COLLECTIVE)
            in_sends -= (*delay)->direct / evidence->available;
    return in_sends + in_receives >= FAR_LONGER * finding->ratio;
}

static FindingKind kind_by_size(const Trace *trace, Finding *finding)
{
    CallSize size = finding->size;
    bool slow = (double)finding->time >= LARGE_SECONDS * pow(10, trace->decimals),
         large = finding->bytes >= 0                  ? finding->bytes >= LARGE_BYTES
                 : size.is_known && !size.in_elements ? call_size_most(size) >= LARGE_BYTES
                                                      : slow || call_size_most(size) >= LARGE_BYTES;
    finding->other_time = slow && !large ? finding->time : 0;
    return large ? FINDING_BANDWIDTH : FINDING_LATENCY;
}

static void detect_volume(Evidence *evidence)
{
    size_t most = 0;
    for (size_t i = 0; i < evidence->ledgers.all.count; i++)
        most = evidence->rests[i].cost[REST_TRANSFER] > evidence->rests[most].cost[REST_TRANSFER]
                   ? i
                   : most;
    Finding finding = finding_new(FINDING_LATENCY);
    finding.loss = evidence_take_rest(evidence, REST_TRANSFER);
    EACH (ledger, evidence->ledgers.all)
        if (ledger->selected)
            finding.ratio +=
                (double)evidence->rests[evidence_index(evidence, ledger)].own[REST_TRANSFER] /
                evidence->available;
    if (finding.loss < SMALL_LOSS)
        return;
    CallSum calls = costliest_calls(evidence, &evidence->ledgers.all.at[most]);
    Role role = trace_role(evidence->trace, calls.call);
    finding.focus = evidence->ledgers.all.at[most].lane;
    finding.call = calls.call;
    finding.code = calls.site;
    finding.evidence = calls.evidence;
    finding.count = calls.count;
    finding.time = calls.time / (Time)MAX(calls.count, 1);
    finding.bytes = -1;
    bool has_messages = role >= ROLE_SEND && role < ROLE_ALL_TO_ALL && role != ROLE_TEST;
    if (has_messages)
        count_messages(evidence, &finding);
    if (role >= ROLE_ALL_TO_ALL && calls.longest)
        finding.size =
            call_size_of(evidence->trace, mpi_track(evidence->trace, finding.focus), calls.row);
    finding.kind = has_messages && are_chained(evidence, most, &finding)
                       ? FINDING_CHAINED_TRANSFERS
                       : kind_by_size(evidence->trace, &finding);
    evidence_add(evidence, finding);
}

Detector detect_transfers;

void detect_transfers(Evidence *evidence)
{
    detect_slow_link(evidence);
    detect_volume(evidence);
}
