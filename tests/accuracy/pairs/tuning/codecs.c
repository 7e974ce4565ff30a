/* bzip2, xz, Expat, Jansson and GMP. */
#define _GNU_SOURCE
#include "../pairs.h"

#include <bzlib.h>
#include <expat.h>
#include <gmp.h>
#include <jansson.h>
#include <lzma.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_BYTES = 60000, ROOM = 400000, RECORDS = 1200, KEEP_HEAP = 1 << 25 };
static char *text, *output, *bzipped, *xzipped, *xml, *json;
static unsigned bzipped_bytes;
static size_t xzipped_bytes;
static json_t *document;
static mpz_t big, result;

static uint64_t bzip_into(char *to)
{
    unsigned bytes = ROOM;
    BZ2_bzBuffToBuffCompress(to, &bytes, text, TEXT_BYTES, 1, 0, 0);
    return bytes;
}

static uint64_t xz_into(char *to, uint32_t preset)
{
    lzma_options_lzma options;
    lzma_lzma_preset(&options, preset);
    options.dict_size = 1 << 16;
    lzma_filter filters[] = {{LZMA_FILTER_LZMA2, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    size_t bytes = 0;
    if (lzma_stream_buffer_encode(filters, LZMA_CHECK_NONE, NULL, (uint8_t *)text, TEXT_BYTES,
                                  (uint8_t *)to, &bytes, ROOM) != LZMA_OK)
        fail("xz");
    return bytes;
}

static void write_records(void)
{
    char *x = stpcpy(xml = map_pages(ROOM), "<all>"), *j = stpcpy(json = map_pages(ROOM), "[");
    const char *line = text;
    for (int i = 0; i < RECORDS; i++) {
        int length = (int)strcspn(line, "\n") % 40;
        unsigned id = random_below(1u << random_below(30));
        x += sprintf(x, "<item id='%u'><name>%.*s</name></item>\n", id, length, line);
        j += sprintf(j, "{\"id\": %u, \"name\": \"%.*s\"},\n", id, length, line);
        line += length + 1;
    }
    stpcpy(x, "</all>");
    stpcpy(j, "0]");
}

static void setup(void)
{
    /* These pairs are about the libraries, not about giving memory back to the kernel. */
    mallopt(M_MMAP_THRESHOLD, KEEP_HEAP);
    mallopt(M_TRIM_THRESHOLD, KEEP_HEAP);
    text = random_text(TEXT_BYTES);
    output = map_pages(ROOM);
    bzipped_bytes = bzip_into(bzipped = map_pages(ROOM));
    xzipped_bytes = xz_into(xzipped = map_pages(ROOM), 1);
    write_records();
    json_object_seed(1);
    document = json_loads(json, 0, NULL);
    mpz_inits(big, result, NULL);
    mpz_ui_pow_ui(big, 3, 100000);
}

static uint64_t bunzip(int small)
{
    unsigned bytes = ROOM;
    BZ2_bzBuffToBuffDecompress(output, &bytes, bzipped, bzipped_bytes, small, 0);
    return bytes;
}

static uint64_t unxz(void)
{
    uint64_t limit = UINT64_MAX;
    size_t read = 0, written = 0;
    if (lzma_stream_buffer_decode(&limit, 0, NULL, (uint8_t *)xzipped, &read, xzipped_bytes,
                                  (uint8_t *)output, &written, ROOM) != LZMA_OK)
        fail("xz");
    return written;
}

static uint64_t parse_xml(void)
{
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetHashSalt(parser, 1);
    uint64_t status = XML_Parse(parser, xml, (int)strlen(xml), 1);
    XML_ParserFree(parser);
    return status;
}

static uint64_t size_and_free(json_t *array)
{
    uint64_t size = json_array_size(array);
    json_decref(array);
    return size;
}

VARIANT(bzip, bzip_into(output))
VARIANT(xz_1, xz_into(output, 1))
VARIANT(xz_5, xz_into(output, 5))
VARIANT(bunzip_fast, bunzip(0))
VARIANT(bunzip_small, bunzip(1))
VARIANT(parse_json, size_and_free(json_loads(json, 0, NULL)))
VARIANT(copy_json, size_and_free(json_deep_copy(document)))
VARIANT(dump_json, json_dumpb(document, output, ROOM, 0))
VARIANT(square, (mpz_mul(result, big, big), mpz_size(result)))
VARIANT(decimal, strlen(mpz_get_str(output, 10, big)))

const struct pair codec_pairs[] = {
    {"bzip-xz", PLAIN, DIFFERENT, setup, bzip, xz_1, "compressing with bzip2 vs xz -1"},
    {"xz-level", PLAIN, DIFFERENT, setup, xz_1, xz_5, "xz -1 vs xz -5"},
    {"bunzip-small", PLAIN, SAME, setup, bunzip_fast, bunzip_small, "bunzip2 vs its small mode"},
    {"bunzip-unxz", PLAIN, SAME, setup, bunzip_fast, unxz, "decompressing bzip2 vs xz"},
    {"xml-json", PLAIN, DIFFERENT, setup, parse_xml, parse_json, "parsing with Expat vs Jansson"},
    {"json-copy", PLAIN, DIFFERENT, setup, dump_json, copy_json, "writing JSON vs copying it"},
    {"gmp-decimal", PLAIN, DIFFERENT, setup, square, decimal, "squaring a number vs printing it"},
    {0},
};
