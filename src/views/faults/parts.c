#include "views/faults/parts.h"

#include "views/faults/rates.h"

static const struct {
    const char *column, *plural;
} TRAITS[TRAIT_COUNT] = {
    [TRAIT_APPLICATION] = {"application", "applications"},
    [TRAIT_MODE] = {"mode", "modes"},
    [TRAIT_GROUP] = {"group", "instruction groups"},
    [TRAIT_MODEL] = {"model", "bit-flip models"},
    [TRAIT_FAULTS] = {"faults", "numbers of faults"},
    [TRAIT_FILE] = {"file", "files"},
};

const Column PARTS_MODE_COLUMN = {"mode", UNIT_TEXT, COLUMN_LEADING | COLUMN_FIGURES};

bool parts_split_by_mode(const Trace *trace)
{
    EACH (campaign, trace->campaigns)
        if (campaign->mode != trace->campaigns.at[0].mode)
            return true;
    return false;
}

/* None if the trials are sure to be alike. */
static CampaignParts find_parts(const Trace *trace, const Mask *mask)
{
    bool alike = trace->campaigns.count == 1 && !trace->campaigns.at[0].several_faults;
    return alike ? (CampaignParts){0} : outcomes_parts(trace, mask, ALL_TRAITS);
}

typedef struct {
    Traits traits;
    const char *counts, *columns; /* "2 modes and 3 files", "mode,file" */
} Pooling;

static Pooling find_pooling(const CampaignParts *parts, Traits apart, Arena *arena)
{
    Pooling pooling = {0, "", ""};
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++) {
        if (outcomes_count_parts(parts, apart | 1U << trait) == outcomes_count_parts(parts, apart))
            continue;
        pooling.counts =
            text_format(arena, "%s%s%zu %s", pooling.counts, pooling.traits ? " and " : "",
                        outcomes_count_parts(parts, 1U << trait), TRAITS[trait].plural)
                .at;
        pooling.columns = text_format(arena, "%s%s%s", pooling.columns, pooling.traits ? "," : "",
                                      TRAITS[trait].column)
                              .at;
        pooling.traits |= 1U << trait;
    }
    return pooling;
}

void parts_note_pooling(const Mask *mask, const TextList *keys, Table *table)
{
    Traits apart = list_has(keys, TEXT("file")) ? ALL_TRAITS & ~(1U << TRAIT_FAULTS) : 0;
    apart |= table_column(table, PARTS_MODE_COLUMN.name) >= 0 ? 1U << TRAIT_MODE : 0;
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        apart |= list_has(keys, text_of(TRAITS[trait].column)) ? 1U << trait : 0;
    CampaignParts parts = find_parts(table->trace, mask);
    Pooling pooling = find_pooling(&parts, apart, &table->arena);
    if (pooling.traits)
        table_note(table, POOLED "the trials are of %s. --by %s tells them apart.", pooling.counts,
                   pooling.columns);
    free(parts.at);
}

/* Such as "bfs, one_bit". */
static const char *part_title(const Trace *trace, const CampaignPart *part, Traits traits,
                              Arena *arena)
{
    const char *title = "";
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++) {
        uint32_t value = part->traits[trait];
        if (!(traits >> trait & 1))
            continue;
        const char *word = trait == TRAIT_FILE ? trace->files.at[value]
                           : trait == TRAIT_FAULTS
                               ? text_format(arena, "%u fault%s", value, value == 1 ? "" : "s").at
                           : value ? trace_text(trace, value).at
                                   : "(unknown)";
        title = text_format(arena, "%s%s%s", title, *title ? ", " : "", word).at;
    }
    return title;
}

static ReportLine *report_part(const Trace *trace, const CampaignPart *part, Traits traits,
                               Report *report)
{
    const char *title = part_title(trace, part, traits, &report->arena);
    uint64_t sdc = part->counts.outcomes[OUTCOME_SDC], decided = outcomes_decided(&part->counts);
    if (!decided)
        return report_add(report, LINE_FACT, title,
                          "unavailable: no trial has an outcome (0 of %s)",
                          units_count(part->counts.trials).text);
    return report_add(report, LINE_FACT, title, "%s, in %s of %s",
                      rates_label(rate_of(sdc, decided)).text, units_count(sdc).text,
                      units_count(decided).text);
}

void parts_report(const Trace *trace, const Mask *mask, Report *report)
{
    enum { MOST_PARTS = 24 };
    CampaignParts parts = find_parts(trace, mask);
    Pooling pooling = find_pooling(&parts, 0, &report->arena);
    Target target = {.view = "crashes", .by = pooling.columns};
    if (pooling.traits) {
        report_add(report, LINE_FINDING, "", "These figures pool the trials of %s.", pooling.counts)
            ->target = target;
        report_add(report, LINE_HEADING, "", "Silent data corruption by %s", pooling.columns);
        for (size_t i = 0; i < MIN(parts.count, MOST_PARTS); i++)
            report_part(trace, &parts.at[i], pooling.traits, report)->target = target;
    }
    if (parts.count > MOST_PARTS)
        report_add(report, LINE_FACT, "", "crashes --by %s has all %zu.", pooling.columns,
                   parts.count)
            ->target = target;
    free(parts.at);
}
