/* What a command says of itself, from its table of options. */
#ifndef COMMON_HELP_H
#define COMMON_HELP_H

#include "common/command.h"

enum { MOST_OPTIONS = 96 };

typedef struct option_list {
    const command_option *options[MOST_OPTIONS];
    size_t count;
} option_list;

static inline char letter_of(const command_option *option) {
    if (option->name[0] == '\0' || option->name[1] == '\0' || option->name[1] == ',')
        return option->name[0];
    return '\0';
}

/* NULL if it has only a letter. */
static inline const char *word_of(const command_option *option) {
    return option->name[1] == '\0' ? NULL : option->name + (option->name[1] == ',' ? 2 : 0);
}

static inline const char *spelling(const command_option *option) {
    return word_of(option) != NULL ? format_text("--%s", word_of(option))
                                   : format_text("-%c", letter_of(option));
}

const char *list_choices(const char *const *choices);

typedef enum help_form { HELP_TEXT, HELP_MAN, HELP_BASH } help_form;
void print_help(const command *self, const option_list *list, help_form form);

#endif
