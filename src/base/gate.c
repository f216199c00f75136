#include "base/gate.h"

#include <assert.h>
#include <sched.h>

void gate_await(Gate *gate, uint64_t number)
{
    /* Most waits are far shorter than a sleep and a wake-up. */
    enum { YIELDS = 2000 };
    for (int i = 0; i < YIELDS; i++) {
        if (gate->next >= number)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&gate->lock);
    gate->sleepers++;
    while (gate->next < number)
        pthread_cond_wait(&gate->moved, &gate->lock);
    gate->sleepers--;
    pthread_mutex_unlock(&gate->lock);
}

void gate_enter(Gate *gate, uint64_t number)
{
    gate_await(gate, number);
    assert(gate->next == number);
}

void gate_leave(Gate *gate)
{
    gate->next++;
    if (!gate->sleepers)
        return;
    pthread_mutex_lock(&gate->lock);
    pthread_cond_broadcast(&gate->moved);
    pthread_mutex_unlock(&gate->lock);
}
