/* The fields in which two worlds differ, as the commands show them. */
#ifndef CLI_FIELDS_H
#define CLI_FIELDS_H

#include "cli/json.h"
#include "world/difference.h"

enum {
    MOST_LISTED_FIELDS = 20
};

/* Starts as zero, and holds no pointer. */
typedef struct field_list {
    uint64_t total;
    uint32_t count;   /* of those, the first that are kept */
    uint64_t balance; /* the hashes of our values, less those of theirs */
    ls_field_difference fields[MOST_LISTED_FIELDS];
} field_list;

/* An ls_difference_visitor. */
void field_list_add(void *list, const ls_field_difference *field);
/* Both sides have the same values, in other places. */
bool field_list_is_reordering(const field_list *list);

/* A line for each, such as "  hp[3] is 1 in the first and 2 in the second". */
void field_list_print(FILE *to, const field_list *list, const char *ours, const char *theirs);

/* An object with `place`, `first` and `second`. */
void field_write_json(json_writer *json, const ls_field_difference *field);
/* An array of those. */
void field_list_write_json(json_writer *json, const char *key, const field_list *list);

#endif
