#include "parsers/trials/gpuqin_trial.h"

#include "base/sort.h"

/* The reply that tells of a crash or a trap is logged twice. A log may end within the second. */
static void drop_repeated_reply(QinTrials *trials)
{
    const QinTrial *trial = &trials->trial;
    Outcome outcome = trial->flags.outcome;
    size_t last = trials->hits.count - trial->last_reply;
    if ((outcome == OUTCOME_CRASH || outcome == OUTCOME_TRAP || outcome == OUTCOME_NONE) &&
        last <= trial->last_reply - trial->reply_before &&
        !memcmp(trials->hits.at + trial->reply_before, trials->hits.at + trial->last_reply,
                last * sizeof(Hit)))
        trials->hits.count = trial->last_reply;
}

/* Each GPU thread prints its own line, so one site may be there many times. */
static void merge_hits(QinTrials *trials)
{
    drop_repeated_reply(trials);
    SORT(trials->hits, hit_compare);
    size_t kept = 0;
    EACH (hit, trials->hits) {
        trials->trial.flags.detectors |= hit->kind & DETECTOR_ALL;
        if (kept && !hit_compare(hit, &trials->hits.at[kept - 1]))
            trials->hits.at[kept - 1].count++;
        else
            trials->hits.at[kept++] = *hit;
    }
    trials->hits.count = kept;
}

void qin_trials_close(QinTrials *trials, Batch *batch, uint64_t end)
{
    if (!trials->open)
        return;
    trials->open = false;
    QinTrial *trial = &trials->trial;
    int64_t *values = trial->values;
    if (trials->hits.count)
        merge_hits(trials);
    uint64_t flipped = (uint64_t)(trial->new_value ^ trial->old_value);
    if (trial->new_value >= 0 && trial->old_value >= 0 && flipped && !(flipped & (flipped - 1)))
        values[TRIAL_BIT] = __builtin_ctzll(flipped);
    /* Trouble in the set-up is not always final. */
    if (trial->flags.outcome != OUTCOME_NONE)
        values[TRIAL_REASON] = values[TRIAL_LATENCY] ? NO_NAME : trials->immediate;
    values[TRIAL_LENGTH] = (int64_t)end - values[TRIAL_OFFSET];
    values[TRIAL_FLAGS] = trial->flags.packed;
    rows_add(&batch->rows, values, TRIAL_COLUMNS,
             trial_bytes(trials->hits.at, trials->hits.count, trials->keeps_lines,
                         buffer_text(&trials->lines), &trials->scratch));
}

void qin_trials_keep_lines(QinTrials *trials, const SourceBlock *block, size_t to)
{
    uint64_t from =
        MAX((uint64_t)trials->trial.values[TRIAL_OFFSET], block->offset) - block->offset;
    if (trials->open && trials->keeps_lines && trials->lines.count < MOST_TRIAL_BYTES)
        buffer_add(&trials->lines, text_between(block->text.at + from, block->text.at + to));
}

static void open_trial(QinTrials *trials, Batch *batch, const QinStatement *start)
{
    uint64_t offset = batch->block.offset + start->offset;
    qin_trials_keep_lines(trials, &batch->block, start->offset);
    qin_trials_close(trials, batch, offset);
    uint32_t run = qin_next_run(&trials->trial, start->trial);
    trials->trial = (QinTrial){.values = {[TRIAL_OFFSET] = (int64_t)offset,
                                          [TRIAL_PLACE] = (int64_t)(batch->base + start->line),
                                          [TRIAL_NUMBER] = start->trial,
                                          [TRIAL_CODE] = -1,
                                          [TRIAL_LATENCY] = -1,
                                          [TRIAL_RUNTIME] = -1,
                                          [TRIAL_BIT] = -1},
                               .flags = {.outcome = OUTCOME_NONE, .run = run},
                               .new_value = -1,
                               .old_value = -1};
    trials->open = true;
    trials->hits.count = trials->lines.count = 0;
}

static void set_outcome(QinTrial *trial, Batch *batch, const QinStatement *statement)
{
    if (trial->flags.outcome == OUTCOME_NONE) {
        trial->flags.outcome = (uint32_t)statement->value & 7;
        trial->values[TRIAL_LATENCY] = statement->other;
    } else if (trial->flags.outcome != statement->value) {
        batch_problem(batch, PROBLEM_CONFLICT,
                      "trial %ld is '%s' here, but counts as its first, '%s'",
                      (long)statement->trial, outcome_text((Outcome)statement->value),
                      outcome_text(trial->flags.outcome));
    }
}

static void add_hit(QinTrials *trials, const QinStatement *statement)
{
    QinTrial *trial = &trials->trial;
    if (trial->record != trials->records + statement->records) {
        trial->record = trials->records + statement->records;
        trial->reply_before = trial->last_reply;
        trial->last_reply = trials->hits.count;
    }
    uint64_t detector = (uint64_t)statement->value;
    uint64_t kind = detector == 0   ? DETECTOR_LOOP
                    : detector == 1 ? DETECTOR_BRANCH
                                    : DETECTOR_ASSIGN;
    *PUSH(trials->hits) = (Hit){detector, kind, (uint64_t)statement->other, 1};
}

static void apply(QinTrials *trials, Batch *batch, const QinStatement *statement, const Name *names)
{
    QinTrial *trial = &trials->trial;
    int64_t *values = trial->values;
    if (statement->target && trial->flags.outcome == OUTCOME_NONE)
        values[TRIAL_REGISTER] = names[statement->target];
    if (statement->kind == QIN_VALUES) {
        trial->new_value = statement->value < 0 ? trial->new_value : statement->value;
        trial->old_value = statement->other < 0 ? trial->old_value : statement->other;
    } else if (statement->kind == QIN_FATE) {
        trial->flags.fate = (uint32_t)statement->value & 3;
        values[TRIAL_INSTRUCTION] = names[statement->text];
        values[TRIAL_OPCODE] = names[statement->opcode];
    } else if (statement->kind == QIN_OUTCOME) {
        set_outcome(trial, batch, statement);
    } else if (statement->kind == QIN_HIT) {
        add_hit(trials, statement);
    } else if (statement->kind == QIN_EXCEPTION) {
        values[TRIAL_CODE] = statement->value;
        values[TRIAL_EXCEPTION] = statement->exception;
    } else if (statement->kind == QIN_ASSERTED) {
        trial->flags.asserted = true;
    } else if (statement->kind == QIN_TROUBLE) {
        values[TRIAL_REASON] = names[statement->text];
    } else if (statement->kind == QIN_RUNTIME) {
        values[TRIAL_RUNTIME] = statement->value;
    }
}

static void add_statement(QinTrials *trials, Batch *batch, const QinStatement *statement,
                          const Name *names)
{
    batch->line = statement->line;
    bool elsewhere = statement->trial >= 0 &&
                     (!trials->open || statement->trial != trials->trial.values[TRIAL_NUMBER]);
    if (RARELY(elsewhere && statement->kind != QIN_START))
        batch_problem(batch, PROBLEM_TORN, "trial %ld has no start line; it is taken to begin here",
                      (long)statement->trial);
    if (elsewhere || statement->kind == QIN_START)
        open_trial(trials, batch, statement);
    if (trials->open)
        apply(trials, batch, statement, names);
    else if (statement->kind >= QIN_ASSERTED)
        batch_problem(batch, PROBLEM_TORN, "this line comes before the first trial; skipped");
}

void qin_trials_add(QinTrials *trials, Batch *batch, const QinStatement *from,
                    const QinStatement *to, const Name *names)
{
    for (; from < to; from++)
        add_statement(trials, batch, from, names);
}

void qin_trials_free(QinTrials *trials)
{
    free(trials->hits.at);
    buffer_free(&trials->lines);
    buffer_free(&trials->scratch);
}
