/* A program with a line of each kind that the report shows. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BLOCKS = 200,
       BLOCK_SIZE = 65536 };

static volatile unsigned sink;
static char *blocks[BLOCKS];
static char pattern[BLOCK_SIZE];

static void churn(void) {
    for (int pass = 0; pass < 60000000; pass++)
        sink = sink * 31 / 7 + 1; /* hot */
}

/* Nothing calls this function, so it is folded.
 * return here is only a word in a comment.
 */
void audit(void) {
    sink = 1;
    sink = 2;
    sink = 3;
    sink = 4; /* cold */
    sink = 5;
    sink = 6;
    sink = 7;
    sink = 8;
}

static void stock(void) {
    for (int block = 0; block < BLOCKS; block++) {
        blocks[block] = malloc(BLOCK_SIZE);         /* leak */
        memcpy(blocks[block], pattern, BLOCK_SIZE); /* copy */
        usleep(6000);                               /* wait */
    }
}

static void work(void) {
    churn();
}

int main(void) {
    work();
    stock();
    return 3;
}
