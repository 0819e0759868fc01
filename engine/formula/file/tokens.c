#include "engine/formula/file/tokens.h"

#include "engine/util/scoped.h"
#include "engine/util/words.h"

#include <search.h>

enum { LONGEST_TOKEN = 128 };

static int compare_words(const void *first, const void *second) {
    return strcmp(((const wm_word *)first)->text, ((const wm_word *)second)->text);
}

static wm_status find_word(wm_calc_source *source, const char *start, size_t length, wm_word **word) {
    char text[LONGEST_TOKEN + 1] = "";
    if (length > LONGEST_TOKEN)
        return wm_refuse("a name or a number may have at most %d characters", LONGEST_TOKEN);
    memcpy(text, start, length);
    wm_word *const *known = tfind(&(wm_word){.text = text}, &source->words, compare_words);
    if (known) {
        *word = *known;
        return WM_OK;
    }
    WM_TAKE(&source->arena, *word, 1);
    WM_TRY_MEMORY((*word)->text = wm_arena_print(&source->arena, "%s", text));
    WM_TRY_MEMORY(tsearch(*word, &source->words, compare_words));
    return WM_OK;
}

// Drops each backslash that ends a line, and notes the line of each character that is left.
static void join_lines(const char *text, int line, char *joined, int *lines) {
    for (; *text; line += *text++ == '\n') {
        const size_t blanks = *text == '\\' ? strspn(text + 1, " \t\r") : 0;
        if (*text == '\\' && text[1 + blanks] == '\n') {
            text += 1 + blanks;
            continue;
        }
        *joined++ = *text;
        *lines++ = line;
    }
    *lines = line;
}

static size_t measure(const char *start, wm_token_kind *kind) {
    static const char *const marks[] = {"<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
                                        "--",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->", "##"};
    const char *at = start;
    *kind = wm_is_letter(*at)                                        ? WM_TOKEN_NAME
            : wm_is_digit(*at) || (*at == '.' && wm_is_digit(at[1])) ? WM_TOKEN_NUMBER
                                                                     : WM_TOKEN_MARK;
    const bool is_number = *kind == WM_TOKEN_NUMBER;
    while (*kind != WM_TOKEN_MARK && (wm_is_letter(*at) || wm_is_digit(*at) || (is_number && *at == '.')))
        at += is_number && strchr("eEpP", *at) && (at[1] == '+' || at[1] == '-') ? 2 : 1;
    if (at > start)
        return (size_t)(at - start);
    for (size_t index = 0; index < WM_COUNT(marks); index++)
        if (*start == *marks[index] && strncmp(start, marks[index], strlen(marks[index])) == 0)
            return strlen(marks[index]);
    // A character of UTF-8 stays whole, for the message about it.
    for (at++; (*at & 0xC0) == 0x80;)
        at++;
    return (size_t)(at - start);
}

wm_status wm_tokens_split(wm_calc_source *source, const char *text, wm_tokens *tokens) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    char *joined;
    int *lines;
    WM_TAKE(&arena, joined, strlen(text) + 1);
    WM_TAKE(&arena, lines, strlen(text) + 1);
    join_lines(text, source->line, joined, lines);
    wm_token token = {.starts_line = true};
    for (const char *at = joined; *at;) {
        source->line = token.line = lines[at - joined];
        if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            for (at += 2; at[0] != '*' || at[1] != '/'; at++)
                if (!*at)
                    return wm_refuse("this comment never ends");
            at += 2;
            token.follows_space = true;
        } else if (strchr(" \t\r\n\f\v", *at)) {
            token.starts_line |= *at++ == '\n';
            token.follows_space = true;
        } else {
            const size_t length = measure(at, &token.kind);
            WM_TRY(find_word(source, at, length, &token.word));
            WM_APPEND(tokens, token);
            token = (wm_token){0};
            at += length;
        }
    }
    return WM_OK;
}

wm_status wm_tokens_end(wm_calc_source *source, wm_tokens *tokens) {
    wm_token end = {.line = source->line};
    WM_TRY(find_word(source, "", 0, &end.word));
    WM_APPEND(tokens, end);
    return WM_OK;
}

bool wm_is_listed(const char *word, const char *words) {
    const size_t length = strlen(word);
    for (const char *at = words; length > 0 && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static void leave_to_arena(void *word) {
    (void)word;
}

void wm_calc_source_free(wm_calc_source *source) {
    tdestroy(source->words, leave_to_arena);
    wm_arena_free(&source->arena);
}
