#include "common/help.h"

#include <stdio.h>

enum { HELP_COLUMN = 26, HELP_WIDTH = 100 };

const char *list_choices(const char *const *choices) {
    const char *text = choices[0];
    for (size_t i = 1; choices[i] != NULL; ++i)
        text = format_text("%s%s%s", text, choices[i + 1] == NULL ? " or " : ", ", choices[i]);
    return text;
}

static const char *meaning_of(const command_option *option) {
    return option->type == OPTION_CHOICE
               ? format_text("%s: %s", option->help, list_choices(option->choices))
               : option->help;
}

static const char *usage_of(const command_option *option) {
    const bool has_both = letter_of(option) != '\0' && word_of(option) != NULL;
    return format_text("%s%s %s", has_both ? format_text("-%c, ", letter_of(option)) : "",
                       spelling(option), option->value != NULL ? option->value : "");
}

static void print_wrapped(const char *text, int column) {
    while (*text != '\0') {
        const int length = (int)strcspn(text, " ");
        if (column + 1 + length > HELP_WIDTH)
            column = printf("\n") - 1;
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void print_text(const command *self, const option_list *list) {
    printf("Usage: %s %s\n%s\n\nExample: %s\n\n", self->name, self->usage, self->summary,
           self->example);
    for (size_t i = 0; i < list->count; ++i) {
        const command_option *option = list->options[i];
        if (option->type == OPTION_HEADING)
            printf("%s:\n", option->help);
        else
            print_wrapped(meaning_of(option), printf("  %s", usage_of(option)));
    }
}

static void print_roff(const char *request, const char *text) {
    printf("%s\\&", request);
    for (; *text != '\0'; ++text)
        printf(*text == '-' ? "\\%c" : "%c", *text == '\n' ? ' ' : *text);
    putchar('\n');
}

static void print_man(const command *self, const option_list *list) {
    printf(".TH %s 1 \"\" \"libsurf %s\"\n", self->name, surf_version());
    print_roff(".SH NAME\n", format_text("%s - %.*s", self->name, (int)strcspn(self->summary, "."),
                                         self->summary));
    print_roff(".SH SYNOPSIS\n", format_text("%s %s", self->name, self->usage));
    print_roff(".SH DESCRIPTION\n", self->summary);
    puts(".SH OPTIONS");
    for (size_t i = 0; i < list->count; ++i) {
        const command_option *option = list->options[i];
        if (option->type != OPTION_HEADING)
            print_roff(".TP\n.B ", usage_of(option));
        print_roff(option->type == OPTION_HEADING ? ".SS " : "", meaning_of(option));
    }
    print_roff(".SH EXAMPLE\n", self->example);
    print_roff(".SH EXIT STATUS\n",
               "0 is success, 1 is bad data or a failure, and 2 is a wrong call.");
    print_roff(".SH SEE ALSO\n", "The manual in share/doc/libsurf.");
}

/* Where it offers nothing, bash offers files. */
static void print_bash(const command *self, const option_list *list) {
    printf("_%s() {\n    local words=\n    [[ $2 == -* ]] && words='", self->name);
    for (size_t i = 0; i < list->count; ++i)
        if (list->options[i]->type != OPTION_HEADING)
            printf(" %s", spelling(list->options[i]));
    puts("'\n    case $3 in");
    for (size_t i = 0; i < list->count; ++i) {
        const command_option *option = list->options[i];
        if (option->type != OPTION_CHOICE)
            continue;
        printf("    %s) words='", spelling(option));
        for (const char *const *choice = option->choices; *choice != NULL; ++choice)
            printf(" %s", *choice);
        puts("' ;;");
    }
    printf("    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\ncomplete "
           "-o default -F _%s %s\n",
           self->name, self->name);
}

void print_help(const command *self, const option_list *list, help_form form) {
    (form == HELP_MAN ? print_man : form == HELP_BASH ? print_bash : print_text)(self, list);
}
