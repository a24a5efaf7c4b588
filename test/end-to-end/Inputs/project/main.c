// Pushes ten values and pops seven. Exits with 0 if they came back right.
#include "queue.h"

int main(void) { // expect count=1
    int sum = 0;
    for (int i = 0; i < 10; i++) { // expect count=11
        sum += is_even(i);         // expect count=10
        queue_push(i);             // expect count=10 total_alloc_bytes=160
    }
    for (int i = 0; i < 7; i++) // expect count=8
        sum += queue_pop();     // expect count=7
    return sum != 8;            // expect count=1
}
