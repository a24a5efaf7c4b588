/* Moves the waits of a thread that has left its seat to the leaves of its label. */
#include "watch/seats.h"

typedef struct LeafList {
    uint32_t *items;
    size_t count;
} LeafList;

void seats_update_label(const Seats *seats, const WaitTree *tree, uint32_t seat) {
    Seat *entry = seat ? &tree->process->seats[seat - 1] : NULL;
    uint32_t label = entry ? raw_view_label(seats->raw, seat, entry->tid) : 0;
    if (label)
        entry->label = label;
}

static void list_new_leaves(Seats *seats, const WatchedProcess *process) {
    for (; seats->listed < process->wait_count; seats->listed++) {
        uint32_t seat = process->waits[seats->listed].seat;
        if (seat)
            *ARRAY_PUSH(seats->leaves[seat - 1].items, seats->leaves[seat - 1].count) = (uint32_t)seats->listed + 1;
    }
}

static void move_to_label(WaitTree *tree, uint32_t leaf, uint32_t label) {
    WaitNode old = tree->process->waits[leaf - 1];
    if (!old.time_ns[WAIT_BLOCKED] && !old.time_ns[WAIT_BLOCKING] && !old.time_ns[WAIT_GUESSED])
        return;
    uint32_t to = wait_tree_sibling(
        tree, leaf, (WaitNode){.pc = old.pc, .context = old.context, .label = label, .phase = old.phase});
    for (WaitKind kind = 0; kind < WAIT_KIND_LIMIT; kind++) {
        wait_tree_charge(tree, leaf, kind, -(int64_t)old.time_ns[kind]);
        wait_tree_charge(tree, to, kind, (int64_t)old.time_ns[kind]);
    }
}

static void vacate(Seats *seats, WaitTree *tree, uint32_t seat) {
    seats_update_label(seats, tree, seat);
    list_new_leaves(seats, tree->process);
    const LeafList *leaves = &seats->leaves[seat - 1];
    for (size_t i = 0; i < leaves->count; i++)
        move_to_label(tree, leaves->items[i], tree->process->seats[seat - 1].label);
}

uint32_t seats_take(Seats *seats, WaitTree *tree, RawView *raw, pid_t tid, uint64_t record) {
    WatchedProcess *process = tree->process;
    uint32_t seat = raw_view_tenant(raw, tid, record);
    if (seat == 0)
        return 0;
    seats->raw = raw;
    while (process->seat_count < seat) {
        (void)ARRAY_PUSH(process->seats, process->seat_count);
        (void)ARRAY_PUSH(seats->leaves, seats->count);
    }
    if (process->seats[seat - 1].tid == (uint32_t)tid)
        return seat;
    if (process->seats[seat - 1].tid)
        vacate(seats, tree, seat);
    process->seats[seat - 1] = (Seat){.tid = (uint32_t)tid};
    seats_update_label(seats, tree, seat);
    return seat;
}

uint32_t seats_find(const WaitTree *tree, uint32_t tid) {
    for (uint32_t i = 0; i < tree->process->seat_count; i++)
        if (tree->process->seats[i].tid == tid)
            return i + 1;
    return 0;
}

void seats_free(Seats *seats) {
    for (size_t i = 0; i < seats->count; i++)
        free(seats->leaves[i].items);
    free(seats->leaves);
}
