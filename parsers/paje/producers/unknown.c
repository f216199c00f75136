/* The guesses that hold for a file of any producer: the usual ways to name a rank, and to give a
 * message's size and tag. */
#include "parsers/paje/producers/producer.h"

static int32_t rank_of(Text name, Text alias)
{
    static const char *const PREFIXES[] = {"rank-", "rank", "rank ", "P#"};
    int32_t rank = NO_RANK;
    for (size_t i = 0; i < COUNT(PREFIXES) && rank == NO_RANK; i++)
        rank = producer_number_between(name, PREFIXES[i], NULL);
    return rank == NO_RANK ? producer_number_between(alias, "rank-", NULL) : rank;
}

/* As in "src=0, dest=1, len=64, tag=0x1f". The value is a name, so it has a terminator. */
static LinkValue read_link_value(Text value)
{
    LinkValue link = {0};
    Text length = value, tag = value;
    if (text_skip_past(&length, "len=") && number_take_signed(&length, &link.bytes))
        link.known |= HAS_BYTES;
    if (text_skip_past(&tag, "tag=") &&
        (text_starts(tag, "0x") || number_take_signed(&tag, &link.tag))) {
        link.tag = text_starts(tag, "0x") ? strtol(tag.at, NULL, 16) : link.tag;
        link.known |= HAS_TAG;
    }
    return link;
}

const PajeProducer UNKNOWN_PRODUCER = {
    .types = (const KnownType[]){{.name = "State", .priority = 1}, {0}},
    .rank = rank_of,
    .read_link_value = read_link_value,
};
