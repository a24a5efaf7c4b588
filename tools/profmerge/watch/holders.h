/* Charges the time that threads are blocked on a mutex to the place of its holder. */
#ifndef PROFMERGE_WATCH_HOLDERS_H
#define PROFMERGE_WATCH_HOLDERS_H

#include "watch/mutexes.h"
#include "watch/raw_view.h"

/* Where the holder was. All zeros means that there was none. */
typedef struct {
    uint32_t leaf;
    bool guessed;              /* it was running, and the leaf has only its stack */
    struct Question *question; /* whose answer will replace the guess; may be null */
} Blame;

enum { GUESS_LIMIT = 16 };

/* A question to the sampler, with the time that waits for its answer. */
typedef struct Question {
    uint64_t owner_address; /* 0 if it is not in use */
    uint64_t last_use;
    struct {
        uint32_t leaf;
        int64_t time_ns;
    } guesses[GUESS_LIMIT];
    size_t guess_count;
} Question;

/* Of one process. Start it as `Mutexes` says, with zeros in the rest. */
typedef struct {
    Mutexes mutexes;
    Question *questions; /* as many as the raw file has; null until the first is asked */
    uint64_t uses;
} Holders;

struct Threads;

/* Call it after each reading of all the threads. It sets the blame of each that is blocked on a mutex, and charges that
 * with the thread's `charged_ns`. */
void holders_find(struct Threads *threads, RawView *raw);
/* A negative time takes back what was charged before. */
void holders_charge(struct Threads *threads, Blame blame, int64_t time_ns);
/* `raw` may be null. */
void holders_close(struct Threads *threads, RawView *raw);

#endif
