/* Between two meetings, every rank waits for as long as it computes less than the busiest. Where
 * the trace shows only some of that waiting, the delays that it does show stand for all of it. */
#include "analysis/diagnosis/evidence.h"

static double loss_between_meetings(const Evidence *evidence)
{
    const Meetings *meetings = &evidence->delays.meetings;
    Time *most = NEW(Time, meetings->count + 1);
    double waiters = 0, computing = 0, busiest = 0;
    EACH (ledger, evidence->ledgers.all) {
        Position before = {0};
        for (size_t i = 0; ledger->leads && i <= meetings->count && !work_stopped(evidence->work);
             i++) {
            Time end = i < meetings->count ? meetings->at[i] : evidence->ledgers.window.to;
            Position next = ledger_find_burst(ledger, end, before.next);
            most[i] = MAX(most[i], next.before - before.before);
            before = next;
        }
        waiters += ledger->leads && ledger->selected;
        computing += ledger->leads && ledger->selected ? (double)ledger->computing : 0;
    }
    for (size_t i = 0; i <= meetings->count; i++)
        busiest += (double)most[i];
    free(most);
    return busiest * waiters - computing;
}

Detector detect_hidden_waiting;

void detect_hidden_waiting(Evidence *evidence)
{
    double traced = 0;
    EACH (delay, evidence->delays.all)
        traced += (*delay)->kind <= DELAY_ORDER ? (*delay)->cost : 0;
    if (traced < SMALL_LOSS * evidence->available || evidence->traffic.master != NO_LANE)
        return;
    double hidden = evidence_take_untraced(evidence, (loss_between_meetings(evidence) - traced) /
                                                         evidence->available);
    EACH (delay, evidence->delays.all)
        (*delay)->cost *=
            (*delay)->kind <= DELAY_ORDER ? 1 + hidden * evidence->available / traced : 1;
}
