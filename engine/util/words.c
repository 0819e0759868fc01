#include "engine/util/words.h"

#include "engine/util/numbers.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 64 };

static int lower(char character) {
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : (unsigned char)character;
}

bool wm_is_identifier(const char *word) {
    size_t length = 0;
    while (wm_is_letter(word[length]) || wm_is_digit(word[length]))
        length++;
    return wm_is_letter(word[0]) && word[length] == '\0';
}

void wm_lower_word(char *word) {
    for (; *word; word++)
        *word = (char)lower(*word);
}

int wm_compare_words(const char *first, const char *second) {
    size_t index = 0;
    while (first[index] && lower(first[index]) == lower(second[index]))
        index++;
    return lower(first[index]) - lower(second[index]);
}

bool wm_same_word(const char *first, const char *second) {
    return wm_compare_words(first, second) == 0;
}

bool wm_word_is_among(const char *word, const char *const *words, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (wm_same_word(word, words[index]))
            return true;
    return false;
}

// The fewest insertions, deletions, replacements and swaps of neighbours that turn one word into the other.
static size_t edit_distance(const char *first, size_t rows, const char *second, size_t columns) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t row = 0; row <= rows; row++) {
        for (size_t column = 0; column <= columns; column++) {
            size_t best = row + column;
            if (row > 0 && column > 0) {
                best = cost[row - 1][column - 1] + (lower(first[row - 1]) != lower(second[column - 1]));
                best = WM_MIN(best, WM_MIN(cost[row - 1][column], cost[row][column - 1]) + 1);
            }
            if (row > 1 && column > 1 && first[row - 1] == second[column - 2] &&
                first[row - 2] == second[column - 1])
                best = WM_MIN(best, cost[row - 2][column - 2] + 1);
            cost[row][column] = best;
        }
    }
    return cost[rows][columns];
}

void wm_suggestion_offer(wm_suggestion *suggestion, const char *known) {
    const size_t length = strlen(suggestion->word), known_length = strlen(known);
    if (length > LONGEST_WORD || known_length > LONGEST_WORD)
        return;
    const size_t distance = edit_distance(suggestion->word, length, known, known_length);
    const bool close = 3 * distance <= WM_MAX(length, known_length);
    const bool part = length >= 4 && strstr(known, suggestion->word);
    if ((close || part) && (suggestion->rank == 0 || distance + 1 < suggestion->rank)) {
        suggestion->rank = distance + 1;
        snprintf(suggestion->text, sizeof suggestion->text, "; did you mean '%s'?", known);
    }
}
