/* What was wrong with a file that is read as far as it can be. Starts as {0}. */
#ifndef TOOLS_REPLAY_PROBLEMS_H
#define TOOLS_REPLAY_PROBLEMS_H

#include "base/text.h"
#include "cli/json.h"

enum {
    MOST_PROBLEMS = 20
};

typedef struct problem {
    int64_t turn;
    char text[LS_TEXT_SIZE];
} problem;

typedef struct problem_list {
    bool is_silent; /* otherwise each is told on stderr as it is found */
    bool has_more;
    size_t count;
    problem kept[MOST_PROBLEMS];
} problem_list;

/* One that is listed already is passed over. */
void problems_add(problem_list *problems, int64_t turn, const char *text);
/* As the member "problems", a list of sentences. */
void problems_write_json(const problem_list *problems, json_writer *json);

#endif
