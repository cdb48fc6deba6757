#include "problems.h"

#include "cli/command.h"

void problems_add(problem_list *problems, int64_t turn, const char *text) {
    for (size_t i = 0; i < problems->count; i++) {
        if (strcmp(problems->kept[i].text, text) == 0) {
            return;
        }
    }
    bool is_full = problems->count == MOST_PROBLEMS;
    if (!problems->is_silent && !problems->has_more) {
        cli_fail("%s", is_full ? "There are more problems, which are not listed." : text);
    }
    problems->has_more = is_full;
    if (!is_full) {
        problem *added = &problems->kept[problems->count++];
        added->turn = turn;
        ls_text_format(added->text, sizeof added->text, "%s", text);
    }
}

void problems_write_json(const problem_list *problems, json_writer *json) {
    json_begin_array(json, "problems");
    for (size_t i = 0; i < problems->count; i++) {
        json_text(json, NULL, problems->kept[i].text);
    }
    json_end_array(json);
}
