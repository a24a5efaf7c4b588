// A queue of heap nodes, with one function that nothing calls.
#include "queue.h"

#include <stdlib.h>

struct node {
    struct node *next;
    long value;
};

static struct node *volatile first, *volatile last;

void queue_push(int value) {                  // expect count=10
    struct node *node = malloc(sizeof *node); // expect count=10 allocs=10 alloc_bytes=160 peak_bytes=160 live_bytes=48
    node->next = NULL;
    node->value = value;
    if (first)             // expect count=10
        last->next = node; // expect count=9
    else
        first = node; // expect count=1
    last = node;
}

int queue_pop(void) { // expect count=7
    struct node *node = first;
    int value = (int)node->value;
    first = node->next;
    free(node);                             // expect count=7
    return is_even(value) ? value : -value; // expect count=7
}

void queue_forget(void) { // expect count=0
    first = NULL;         // expect count=0
}
