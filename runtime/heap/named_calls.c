/* Makes a call to a function of <lineprof/allocators.h>, and records what it did to the heap. */
#include "heap/named_calls.h"

#include "base/objects.h"
#include "heap/heap.h"
#include "store/storage.h"

#include <string.h>

/* What a call's arguments say. lineprof_stem explains the fields. */
typedef struct {
    size_t size; /* SIZE_MAX if the product overflows */
    void *block, **out, *buffer;
} Request;

static Request read_request(const NamedCall *call) {
    Request request = {.size = 1};
    const uintptr_t *argument = call->arguments + (call->prefix == LINEPROF_PREFIX_MI_HEAP);
    for (const char *letter = call->stem->parameters; *letter; letter++, argument++) {
        if (*letter == 's' && __builtin_mul_overflow(request.size, *argument, &request.size))
            request.size = SIZE_MAX;
        else if (*letter == 'p')
            request.block = (void *)*argument;
        else if (*letter == 'o')
            request.out = (void **)*argument;
        else if (*letter == 'b')
            request.buffer = (void *)*argument;
    }
    return request;
}

static uintptr_t make_call(const NamedCall *call) {
    const uintptr_t *given = call->arguments;
    return call->function(given[0], given[1], given[2], given[3], given[4], given[5]);
}

/* The block that a call has made, or null. */
static void *new_block(const NamedCall *call, const Request *request, uintptr_t result) {
    if (call->stem->parameters[0] == 'o')
        return (int)result == 0 && request->out ? *request->out : NULL;
    return request->buffer ? NULL : (void *)result;
}

static size_t wide_text_bytes(const uint16_t *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return (length + 1) * sizeof *text;
}

static uintptr_t allocate(const NamedCall *call, Request request) {
    uintptr_t result = make_call(call);
    void *block = new_block(call, &request, result);
    if (block && call->stem->action == LINEPROF_COPIES_TEXT)
        request.size = strlen(block) + 1;
    if (block && call->stem->action == LINEPROF_COPIES_WIDE_TEXT)
        request.size = wide_text_bytes(block);
    heap_block_reported(block, request.size, LINEPROF_BLOCK_ALLOCATOR);
    return result;
}

static uintptr_t resize(const NamedCall *call, Request request) {
    enum lineprof_action action = call->stem->action;
    Resize pending = heap_begin_resize(request.out ? *request.out : request.block);
    uintptr_t result = make_call(call);
    bool null_frees = action == LINEPROF_RESIZES_OR_FREES || (action == LINEPROF_RESIZES && request.size == 0);
    heap_end_resize(&pending, new_block(call, &request, result), request.size, null_frees);
    return result;
}

/* xallocx(block, size, extra, flags) tries for any size from `size` to `size + extra`, and returns how many bytes the
 * block then has room for. It has failed if that is too little, or if the block was to shrink and has kept its room. */
static uintptr_t resize_in_place(const NamedCall *call, Request request) {
    size_t extra = call->arguments[2], most = extra < SIZE_MAX - request.size ? request.size + extra : SIZE_MAX;
    Resize pending = heap_begin_resize(request.block);
    size_t room = make_call(call);
    bool has_failed = room < request.size || (pending.is_known && most < pending.old.size && room >= pending.old.size);
    heap_end_resize(&pending, has_failed ? NULL : request.block, room < most ? room : most, false);
    return room;
}

/* mimalloc calls this with a null block for each area of a heap, and then for each block in it. */
static bool free_heap_block(const void *heap, const void *area, void *block, size_t size, void *data) {
    (void)heap, (void)area, (void)data;
    if (block)
        heap_free_within(block, size); /* an aligned block does not start where mimalloc's own does */
    return true;
}

static void free_heap_blocks(const NamedCall *call) {
    Object library;
    Definition visit;
    if (object_at((const void *)call->function, &library) && object_defines(&library, "mi_heap_visit_blocks", &visit))
        ((NamedFunction)visit.address)(call->arguments[0], true, (uintptr_t)free_heap_block, 0, 0, 0);
    else
        storage_note_loss(LINEPROF_LOST_FREES);
}

/* Whether a name for mallctl is arena.N.reset or arena.N.destroy. jemalloc cannot list the blocks that these free. */
static bool discards_arena(const char *name) {
    static const char start[] = "arena.";
    if (!name || strncmp(name, start, sizeof start - 1) != 0)
        return false;
    name += sizeof start - 1;
    while (*name >= '0' && *name <= '9')
        name++;
    return strcmp(name, ".reset") == 0 || strcmp(name, ".destroy") == 0;
}

uintptr_t named_call_record(const NamedCall *call) {
    Request request = read_request(call);
    switch ((enum lineprof_action)call->stem->action) {
    case LINEPROF_ALLOCATES:
    case LINEPROF_COPIES_TEXT:
    case LINEPROF_COPIES_WIDE_TEXT:
        return allocate(call, request);
    case LINEPROF_RESIZES:
    case LINEPROF_RESIZES_OR_FREES:
    case LINEPROF_RESIZES_OR_KEEPS:
        return resize(call, request);
    case LINEPROF_RESIZES_IN_PLACE:
        return resize_in_place(call, request);
    case LINEPROF_FREES:
        heap_free_reported(request.block, LINEPROF_BLOCK_ALLOCATOR);
        break;
    case LINEPROF_DESTROYS_HEAP:
        free_heap_blocks(call);
        break;
    case LINEPROF_CONTROLS:
        if (discards_arena((const char *)call->arguments[0]))
            storage_note_loss(LINEPROF_LOST_FREES);
        break;
    }
    return make_call(call);
}
