#include "parsers/chrome/producers/table.h"

extern const ChromeProducer RANKLET_CHROME_PRODUCER, KINETO_PRODUCER, UNKNOWN_CHROME_PRODUCER;

static const ChromeProducer *const PRODUCERS[] = {&RANKLET_CHROME_PRODUCER, &KINETO_PRODUCER};

const ChromeProducer *chrome_producer_of(Text head)
{
    for (size_t i = 0; i < COUNT(PRODUCERS); i++)
        if (PRODUCERS[i]->recognise(head))
            return PRODUCERS[i];
    return &UNKNOWN_CHROME_PRODUCER;
}

const Category *chrome_category(const ChromeProducer *producer, Text name)
{
    for (const Category *category = producer->categories; category && category->name; category++)
        if (text_is(name, category->name))
            return category;
    return NULL;
}
