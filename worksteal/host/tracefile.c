#define _GNU_SOURCE
#include "tracefile.h"

#include "trace.h"

#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#define program_invocation_short_name getprogname()
#endif

enum { LONGEST_NAME = 255, EXIT_SETUP = 125 };

static FILE *file;
static uint64_t events, last_time;

static void put_number(uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        putc_unlocked(number | 0x80, file);
    putc_unlocked(number, file);
}

static uint64_t zigzag(int64_t number) {
    return (uint64_t)number << 1 ^ (uint64_t)(number >> 63);
}

static void put_text(int record, const char *text) {
    putc_unlocked(record, file);
    put_number(strlen(text));
    fputs(text, file);
}

/* Writes a record of JSON, in which the text is a string between two parts. */
static void put_json(int record, const char *before, const char *text, const char *after) {
    char json[8 * LONGEST_NAME], *end = stpcpy(json, before);
    for (int i = 0; i < LONGEST_NAME && text[i]; i++) {
        bool is_plain = (unsigned char)text[i] >= ' ' && !strchr("\"\\", text[i]);
        end += sprintf(end, is_plain ? "%c" : "\\u%04x", text[i]);
    }
    strcpy(end, after);
    put_text(record, json);
}

static void complain(void) {
    fprintf(stderr,
            "worksteal: cannot write the trace (%s): set COREMESH_TRACE to a writable file\n",
            strerror(errno));
}

void cws_file_open(const char *path, int cores) {
    if (!(file = fopen(path, "wb"))) {
        complain();
        exit(EXIT_SETUP);
    }
    fprintf(file, "coremesh trace\n%c", CTRACE_VERSION);
    char rest[LONGEST_NAME];
    sprintf(rest,
            "\",\"cores\":%d,\"clock\":\"host\",\"selection\":{\"levels\":\"application,model\"}}",
            cores);
    put_json(CTRACE_RECORD_HEADER, "{\"program\":\"", program_invocation_short_name, rest);
    cws_file_flush();
}

void cws_file_flush(void) {
    fflush(file);
}

void cws_file_close(void) {
    put_text(CTRACE_RECORD_RESULT, "");
    if (ferror(file) | fclose(file))
        complain();
}

uint64_t cws_file_event(struct event e) {
    events++;
    const struct {
        bool is_set;
        int bit;
        uint64_t number;
    } fields[] = {
        {e.duration, CTRACE_HAS_DURATION, e.duration},
        {e.since, CTRACE_HAS_SINCE, zigzag(e.time - e.since)},
        {e.cause, CTRACE_HAS_CAUSE, events - e.cause},
        {e.size, CTRACE_HAS_SIZE, e.size},
        {e.peer, CTRACE_HAS_PEER, e.peer - 1},
        {e.name, CTRACE_HAS_NAME, e.name},
        {e.site, CTRACE_HAS_SITE, e.site},
    };
    enum { FIELDS = sizeof fields / sizeof *fields };
    int bits = 0;
    for (int i = 0; i < FIELDS; i++)
        bits |= fields[i].is_set ? fields[i].bit : 0;
    putc_unlocked(e.kind, file);
    putc_unlocked(bits, file);
    put_number(e.core);
    put_number(zigzag(e.time - last_time));
    for (int i = 0; i < FIELDS; i++)
        if (fields[i].is_set)
            put_number(fields[i].number);
    last_time = e.time;
    return events;
}

/* A dictionary numbers its keys from 1. */
struct dictionary {
    void *tree;
    uint32_t count;
};

struct word {
    char key[LONGEST_NAME + 1];
    uint32_t number;
};

static int compare_words(const void *a, const void *b) {
    return strcmp(((const struct word *)a)->key, ((const struct word *)b)->key);
}

/* Gives a word its number, and tells whether that is new. Without memory it stays 0. */
static bool look_up(struct dictionary *dictionary, struct word *word) {
    struct word **known = tfind(word, &dictionary->tree, compare_words);
    if (known) {
        word->number = (*known)->number;
        return false;
    }
    struct word *kept = malloc(sizeof *kept);
    if (!kept || !tsearch(memcpy(kept, word, sizeof *kept), &dictionary->tree, compare_words))
        return false;
    word->number = kept->number = ++dictionary->count;
    return true;
}

uint32_t cws_file_name(const char *text) {
    static struct dictionary names;
    struct word word = {.number = 0};
    strncpy(word.key, text, LONGEST_NAME);
    if (look_up(&names, &word))
        put_text(CTRACE_RECORD_NAME, word.key);
    return word.number;
}

uint32_t cws_file_site(uintptr_t function) {
    static struct dictionary sites;
    struct word word = {.number = 0};
    sprintf(word.key, "{\"address\":%" PRIuPTR ",\"frames\":[{\"function\":\"", function);
    if (look_up(&sites, &word)) {
        const char *name = cws_function_at(function);
        put_json(CTRACE_RECORD_SITE, word.key, name ? name : "", "\"}]}");
    }
    return word.number;
}
