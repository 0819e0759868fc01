#include "io/files/seal.h"

#include "io/files/descriptors.h"
#include "io/files/files.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 20 };

static const char opening[] = "wavemote seal 1, bytes ";

typedef struct measurement {
    uint64_t bytes;
    uint64_t checksum;
    uint64_t read_error; // an errno, or 0
    char seal[WM_SEAL_BYTES];
} measurement;

// The checksum is the sum of these, so any rank can take any part. For a given place the map from word to
// term is one to one, so a change within one word always shows.
static uint64_t term(uint64_t word, uint64_t place) {
    uint64_t bits = word + (place + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
    return bits ^ bits >> 32;
}

static wm_status sum_share(int descriptor, uint64_t share, uint64_t shares, measurement *found) {
    uint64_t *words = malloc(PIECE_BYTES);
    WM_TRY_MEMORY(words);
    const uint64_t pieces = wm_divide_up(found->bytes - WM_SEAL_BYTES, PIECE_BYTES);
    for (uint64_t piece = pieces * share / shares; piece < pieces * (share + 1) / shares; piece++) {
        const uint64_t offset = WM_SEAL_BYTES + piece * PIECE_BYTES;
        const size_t bytes = WM_MIN((uint64_t)PIECE_BYTES, found->bytes - offset);
        const size_t count = wm_divide_up(bytes, sizeof *words);
        words[count - 1] = 0;
        if (!wm_read_at(descriptor, words, bytes, offset)) {
            found->read_error = (uint64_t)errno;
            break;
        }
        uint64_t sum = 0;
        for (size_t index = 0; index < count; index++)
            sum += term(le64toh(words[index]), offset / sizeof *words + index);
        found->checksum += sum;
    }
    free(words);
    return WM_OK;
}

static wm_status measure(wm_ranks *ranks, const char *path, measurement *found) {
    *found = (measurement){0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return wm_fail_file("read", path);
    struct stat facts;
    wm_status status = fstat(descriptor, &facts) == 0 ? WM_OK : wm_fail_file("read", path);
    found->bytes = status == WM_OK ? (uint64_t)facts.st_size : 0;
    if (found->bytes >= WM_SEAL_BYTES) {
        if (!wm_read_at(descriptor, found->seal, WM_SEAL_BYTES, 0))
            found->read_error = (uint64_t)errno;
        status =
            sum_share(descriptor, ranks ? wm_ranks_self(ranks) : 0, ranks ? wm_ranks_count(ranks) : 1, found);
    }
    close(descriptor);
    if (!ranks || status != WM_OK)
        return status;
    WM_TRY(wm_ranks_reduce(ranks, &found->checksum, 1, WM_U64, WM_SUM));
    WM_TRY(wm_ranks_reduce(ranks, &found->read_error, 1, WM_U64, WM_MAXIMUM));
    return wm_ranks_broadcast(ranks, found, sizeof *found, 0);
}

static void print_seal(const measurement *found, char seal[WM_SEAL_BYTES]) {
    memset(seal, 0, WM_SEAL_BYTES);
    snprintf(seal, WM_SEAL_BYTES, "%s%" PRIu64 ", checksum %016" PRIx64 "\n", opening, found->bytes,
             found->checksum);
}

wm_status wm_seal_apply(wm_ranks *ranks, const char *path) {
    measurement found;
    WM_TRY(measure(ranks, path, &found));
    errno = (int)found.read_error;
    if (found.read_error != 0)
        return wm_fail_file("read back", path);
    if (ranks && wm_ranks_self(ranks) != 0)
        return WM_OK;
    print_seal(&found, found.seal);
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return wm_fail_file("write", path);
    const bool written = wm_write_at(descriptor, found.seal, WM_SEAL_BYTES, 0) && fsync(descriptor) == 0;
    const wm_status status = written ? WM_OK : wm_fail_file("write", path);
    close(descriptor);
    return status;
}

wm_status wm_seal_check(wm_ranks *ranks, const char *path, char *damage, size_t size) {
    measurement found;
    WM_TRY(measure(ranks, path, &found));
    char expected[WM_SEAL_BYTES];
    print_seal(&found, expected);
    const bool intact = memcmp(expected, found.seal, WM_SEAL_BYTES) == 0;
    found.seal[WM_SEAL_BYTES - 1] = '\0';
    const uint64_t sealed_bytes = strtoull(found.seal + strlen(opening), NULL, 10);
    if (found.read_error != 0)
        snprintf(damage, size, "cannot be read (%s)", strerror((int)found.read_error));
    else if (found.bytes < WM_SEAL_BYTES)
        snprintf(damage, size, "is truncated to %" PRIu64 " bytes", found.bytes);
    else if (strncmp(found.seal, opening, strlen(opening)) != 0)
        snprintf(damage, size, "is damaged: it does not begin with its checksum");
    else if (found.bytes < sealed_bytes)
        snprintf(damage, size, "is truncated to %" PRIu64 " of %" PRIu64 " bytes", found.bytes, sealed_bytes);
    else
        snprintf(damage, size, "%s", intact ? "" : "is damaged: its checksum does not match");
    return WM_OK;
}

bool wm_seal_is_present(const char *path) {
    char start[sizeof opening] = "";
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool present = wm_read_at(descriptor, start, strlen(opening), 0) && strcmp(start, opening) == 0;
    close(descriptor);
    return present;
}
