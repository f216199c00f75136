/* Finds the program that wrote a file. */
#pragma once

#include "parsers/chrome/producers/producer.h"

/* By its first bytes. There always is one. */
const ChromeProducer *chrome_producer_of(Text head);
/* NULL if the producer does not know it. */
const Category *chrome_category(const ChromeProducer *producer, Text name);
