/* zlib, zstd and LZ4: levels, strategies, and one library against another. */
#include "../pairs.h"

#include <lz4.h>
#include <lz4hc.h>
#include <zlib.h>
#include <zstd.h>

enum { TEXT_BYTES = 150000, ROOM = 2 * TEXT_BYTES, SUM_PASSES = 8 };
static char *text, *output, *deflated, *zstd_packed;
static uLongf deflated_bytes;
static size_t zstd_bytes;
static z_stream deflater;
static ZSTD_CCtx *compressor;
static ZSTD_DCtx *decompressor;
static void *lz4_state;

static void setup(void)
{
    text = random_text(TEXT_BYTES);
    output = map_pages(ROOM);
    deflated = map_pages(deflated_bytes = ROOM);
    zstd_packed = map_pages(ROOM);
    compress((Bytef *)deflated, &deflated_bytes, (Bytef *)text, TEXT_BYTES);
    zstd_bytes = ZSTD_compress(zstd_packed, ROOM, text, TEXT_BYTES, 3);
    deflateInit(&deflater, 6);
    compressor = ZSTD_createCCtx();
    decompressor = ZSTD_createDCtx();
    lz4_state = map_pages(LZ4_sizeofStateHC());
}

static uint64_t zlib_pack(int level, int strategy)
{
    deflateReset(&deflater);
    deflateParams(&deflater, level, strategy);
    deflater.next_in = (Bytef *)text;
    deflater.avail_in = TEXT_BYTES;
    deflater.next_out = (Bytef *)output;
    deflater.avail_out = ROOM;
    deflate(&deflater, Z_FINISH);
    return deflater.total_out;
}

static uint64_t zlib_unpack(uInt step)
{
    z_stream stream = {.next_in = (Bytef *)deflated, .avail_in = deflated_bytes};
    stream.next_out = (Bytef *)output;
    inflateInit(&stream);
    do
        stream.avail_out = step;
    while (inflate(&stream, Z_NO_FLUSH) == Z_OK);
    inflateEnd(&stream);
    return stream.total_out;
}

static uint64_t checksum(uLong (*update)(uLong, const Bytef *, uInt))
{
    uLong sum = 1;
    for (int pass = 0; pass < SUM_PASSES; pass++)
        sum = update(sum, (Bytef *)text, TEXT_BYTES);
    return sum;
}

static uint64_t zstd_pack(int level)
{
    return ZSTD_compressCCtx(compressor, output, ROOM, text, TEXT_BYTES, level);
}

VARIANT(zlib_1, zlib_pack(1, Z_DEFAULT_STRATEGY))
VARIANT(zlib_6, zlib_pack(6, Z_DEFAULT_STRATEGY))
VARIANT(zlib_huffman, zlib_pack(6, Z_HUFFMAN_ONLY))
VARIANT(inflate_whole, zlib_unpack(ROOM))
VARIANT(inflate_in_steps, zlib_unpack(200))
VARIANT(sum_crc, checksum(crc32))
VARIANT(sum_adler, checksum(adler32))
VARIANT(zstd_1, zstd_pack(1))
VARIANT(zstd_3, zstd_pack(3))
VARIANT(zstd_7, zstd_pack(7))
VARIANT(zstd_unpack, ZSTD_decompressDCtx(decompressor, output, ROOM, zstd_packed, zstd_bytes))
VARIANT(lz4_fast, LZ4_compress_default(text, output, TEXT_BYTES, ROOM))
VARIANT(lz4_high, LZ4_compress_HC_extStateHC(lz4_state, text, output, TEXT_BYTES, ROOM, 4))

const struct pair compression_pairs[] = {
    {"zlib-level", PLAIN, DIFFERENT, setup, zlib_1, zlib_6, "deflate at level 1 vs 6"},
    {"zlib-huffman", PLAIN, DIFFERENT, setup, zlib_1, zlib_huffman,
     "deflate at level 1 vs Huffman coding alone"},
    {"inflate-steps", PLAIN, SAME, setup, inflate_whole, inflate_in_steps,
     "inflate in one call vs 200 bytes at a time"},
    {"crc-adler", PLAIN, DIFFERENT, setup, sum_crc, sum_adler, "zlib's CRC-32 vs its Adler-32"},
    {"zstd-level", PLAIN, DIFFERENT, setup, zstd_1, zstd_7, "zstd at level 1 vs 7"},
    {"zlib-zstd", PLAIN, DIFFERENT, setup, zlib_1, zstd_3, "deflate at level 1 vs zstd at 3"},
    {"inflate-unzstd", PLAIN, SAME, setup, inflate_whole, zstd_unpack,
     "decompressing with zlib vs zstd"},
    {"lz4-high", PLAIN, DIFFERENT, setup, lz4_fast, lz4_high, "LZ4 vs LZ4 HC at level 4"},
    {0},
};
