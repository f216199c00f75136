#include "parsers/chrome/gathered.h"

void gathered_add(Gathered *gathered, PileKey key, Bundles *bundles, Ties ties)
{
    uint64_t *place = dict_put(&gathered->places, 0, KEY(key));
    if (!*place) {
        *PUSH(gathered->keys) = key;
        *PUSH(gathered->piles) = (WholePile){*bundles, ties};
        *place = gathered->piles.count;
    } else {
        EACH (bundle, *bundles)
            *PUSH(gathered->piles.at[*place - 1].bundles) = *bundle;
        free(bundles->at);
    }
    *bundles = (Bundles){0};
}

void gathered_take(Gathered *wholes, Gathered *halves, Harvest *harvest)
{
    static const Ties TIES[] = {[PILE_STATES] = TIES_LONGER_FIRST,
                                [PILE_ASYNC_STATES] = TIES_LONGER_FIRST,
                                [PILE_ASYNC_MARKS] = TIES_BY_SECOND,
                                [PILE_FLOW_MARKS] = TIES_BY_SECOND};
    EACH (each, harvest->piles) {
        KeyedPile *pile = *each;
        if (!pile->is_used)
            continue;
        pile->is_used = false;
        pieces_hold(&pile->pile.bundles);
        gathered_add(pile->key.kind >= PILE_MARKS ? halves : wholes, pile->key, &pile->pile.bundles,
                     TIES[pile->key.kind]);
    }
    slabs_close(&harvest->slabs);
}

void gathered_free(Gathered *gathered)
{
    EACH (pile, gathered->piles)
        free(pile->bundles.at);
    free(gathered->keys.at);
    free(gathered->piles.at);
    dict_free(&gathered->places);
}
