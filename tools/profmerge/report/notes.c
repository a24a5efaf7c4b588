/* A list of sentences. */
#include "report/notes.h"

void notes_add(Notes *notes, const char *format, ...) {
    va_list values;
    va_start(values, format);
    *ARRAY_PUSH(notes->sentences, notes->count) = xvformat(format, values);
    va_end(values);
}

void notes_free(Notes notes) {
    strings_free(notes.sentences, notes.count);
}

void notes_move_to_json(Notes notes, cJSON *object, const char *key) {
    cJSON *array = json_add_array(object, key);
    for (size_t i = 0; i < notes.count; i++)
        json_add_text(array, NULL, notes.sentences[i]);
    notes_free(notes);
}
