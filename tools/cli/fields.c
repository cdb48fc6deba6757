#include "cli/fields.h"

#include <inttypes.h>

void field_list_add(void *list, const ls_field_difference *field) {
    field_list *to = list;
    if (to->count < MOST_LISTED_FIELDS) {
        to->fields[to->count++] = *field;
    }
    to->total++;
    to->balance += ls_hash(field->ours, strlen(field->ours));
    to->balance -= ls_hash(field->theirs, strlen(field->theirs));
}

bool field_list_is_reordering(const field_list *list) {
    return list->total > 1 && list->balance == 0;
}

void field_list_print(FILE *to, const field_list *list, const char *ours, const char *theirs) {
    for (const ls_field_difference *field = list->fields; field < list->fields + list->count;
         field++) {
        fprintf(to, "  %s is %s in %s and %s in %s\n", field->place, field->ours, ours,
                field->theirs, theirs);
    }
    if (list->total > list->count) {
        fprintf(to, "  and %" PRIu64 " more\n", list->total - list->count);
    }
}

void field_write_json(json_writer *json, const ls_field_difference *field) {
    json_begin_object(json, NULL);
    json_text(json, "place", field->place);
    json_text(json, "first", field->ours);
    json_text(json, "second", field->theirs);
    json_end_object(json);
}

void field_list_write_json(json_writer *json, const char *key, const field_list *list) {
    json_begin_array(json, key);
    for (uint32_t i = 0; i < list->count; i++) {
        field_write_json(json, &list->fields[i]);
    }
    json_end_array(json);
}
