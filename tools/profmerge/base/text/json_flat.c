/* The text is copied, so that each string can be ended in place. The zero after the copy stops every loop. */
#include "base/text/json_flat.h"

#include <string.h>

/* Passes over the next character that is not white space, if it is `wanted`. */
static bool take(char **at, char wanted) {
    while (**at == ' ' || **at == '\n' || **at == '\r' || **at == '\t')
        ++*at;
    if (**at != wanted)
        return false;
    ++*at;
    return true;
}

/* The opening quote has been taken. */
static bool take_string(char **at, char **string) {
    char *end = *string = *at;
    while (*end != '"' && *end != '\\' && (unsigned char)*end >= ' ')
        end++;
    if (*end != '"')
        return false;
    *end = '\0';
    *at = end + 1;
    return true;
}

static bool take_value(char **at, cJSON *value) {
    if (take(at, '"')) {
        value->type = cJSON_String;
        return take_string(at, &value->valuestring);
    }
    if (**at == 't' && strncmp(*at, "true", strlen("true")) == 0) {
        value->type = cJSON_True;
        *at += strlen("true");
        return true;
    }
    uint64_t number = 0;
    int digits = 0;
    for (; **at >= '0' && **at <= '9' && digits < JSON_EXACT_DIGITS; ++*at, digits++)
        number = (10 * number) + (uint64_t)(**at - '0');
    value->type = cJSON_Number;
    value->valuedouble = (double)number;
    return digits > 0;
}

cJSON *json_parse_flat(JsonSpan text, FlatJson *room) {
    size_t size = (size_t)(text.end - text.at);
    if (size >= FLAT_BYTES)
        return NULL;
    char *at = memcpy(room->text, text.at, size);
    at[size] = '\0';
    room->object = (cJSON){.type = cJSON_Object, .child = room->members};
    if (!take(&at, '{'))
        return NULL;
    for (cJSON *member = room->members; member < room->members + FLAT_MEMBERS; member++) {
        *member = (cJSON){0};
        if (!take(&at, '"') || !take_string(&at, &member->string) || !take(&at, ':') || !take_value(&at, member))
            return NULL;
        if (!take(&at, ','))
            return take(&at, '}') && at == room->text + size ? &room->object : NULL;
        member->next = member + 1;
    }
    return NULL;
}
