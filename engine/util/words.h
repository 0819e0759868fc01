// ASCII words, compared the same way in every locale, and suggestions for mistyped ones.
#pragma once

#include <stdbool.h>
#include <stddef.h>

static inline bool wm_is_digit(char character) {
    return character >= '0' && character <= '9';
}

// The underscore counts as a letter.
static inline bool wm_is_letter(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_';
}

bool wm_is_identifier(const char *word);
void wm_lower_word(char *word);
// These three ignore letter case.
int wm_compare_words(const char *first, const char *second);
bool wm_same_word(const char *first, const char *second);
bool wm_word_is_among(const char *word, const char *const *words, size_t count);

// Start from `{.word = WORD}` and offer each known word.
typedef struct wm_suggestion {
    const char *word;
    size_t rank;    // of the best offer so far; 0 for none
    char text[100]; // "; did you mean 'spacing'?", or empty while nothing is close
} wm_suggestion;

void wm_suggestion_offer(wm_suggestion *suggestion, const char *known);
