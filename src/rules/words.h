/* The words of a rule. */
#ifndef RULES_WORDS_H
#define RULES_WORDS_H

#include "core/text.h"

#include <string.h>

static inline bool is_keyword(const char *text, size_t length) {
    return is_one_of(text, length, "if|and|or|not|then|else|is|weight|target|");
}

/* Whether a character ends a word that has no quotes. */
static inline bool parts_words(char c) {
    return is_control(c) || strchr(" <>=!(),#\"", c) != NULL;
}

#endif
