/* A tool has no libc, so no JSON library either; and VG_(fprintf) drops write errors. */
#include "tool/output/json.h"

#include "tool/output/text.h"

static void flush(Json *json)
{
    for (UInt done = 0; done < json->used && !json->error;) {
        Int written = VG_(write)(json->fd, json->buffer + done, (Int)(json->used - done));
        if (written > 0)
            done += (UInt)written;
        else if (written != -VKI_EINTR)
            json->error = written < 0 ? -written : VKI_EIO;
    }
    json->used = 0;
}

static void put(Json *json, HChar character)
{
    if (json->used == sizeof json->buffer)
        flush(json);
    json->buffer[json->used++] = character;
}

static void put_text(Json *json, const HChar *text)
{
    while (*text)
        put(json, *text++);
}

static void put_escape(Json *json, const HChar *prefix, UChar byte)
{
    put_text(json, prefix);
    put(json, "0123456789abcdef"[byte >> 4]);
    put(json, "0123456789abcdef"[byte & 15]);
}

static Bool looks_escaped(const HChar *text)
{
    return text[0] == '\\' && text[1] == 'x' &&
           VG_(strspn)(text + 2, "0123456789abcdefABCDEF") >= 2;
}

static void put_string(Json *json, const HChar *text)
{
    put(json, '"');
    while (*text) {
        UInt length = utf8_length(text);
        if (length == 0 || looks_escaped(text)) {
            put_escape(json, "\\\\x", (UChar)*text++);
        } else if ((UChar)*text < ' ' || *text == 0x7f) {
            put_escape(json, "\\u00", (UChar)*text++);
        } else {
            if (*text == '"' || *text == '\\')
                put(json, '\\');
            while (length-- > 0)
                put(json, *text++);
        }
    }
    put(json, '"');
}

static void new_line(Json *json)
{
    put(json, '\n');
    for (UInt i = 0; i < 2 * json->depth; i++)
        put(json, ' ');
}

static void begin_member(Json *json, const HChar *key)
{
    if (!json->empty)
        put(json, ',');
    if (json->depth > 0 && json->open[json->depth - 1].style == JSON_LINES)
        new_line(json);
    else if (!json->empty)
        put(json, ' ');
    json->empty = False;
    if (key) {
        put_string(json, key);
        put_text(json, ": ");
    }
}

static void open(Json *json, const HChar *key, JsonStyle style, const HChar *brackets)
{
    tl_assert(json->depth < sizeof json->open / sizeof *json->open);
    begin_member(json, key);
    put(json, brackets[0]);
    json->open[json->depth].closer = brackets[1];
    json->open[json->depth++].style = style;
    json->empty = True;
}

void json_begin(Json *json, Int fd)
{
    json->fd = fd;
    json->error = 0;
    json->depth = json->used = 0;
    json->empty = True;
}

Int json_finish(Json *json)
{
    put(json, '\n');
    flush(json);
    return json->error;
}

void json_object(Json *json, const HChar *key, JsonStyle style)
{
    open(json, key, style, "{}");
}

void json_array(Json *json, const HChar *key, JsonStyle style)
{
    open(json, key, style, "[]");
}

void json_close(Json *json)
{
    if (json->open[--json->depth].style == JSON_LINES && !json->empty)
        new_line(json);
    put(json, json->open[json->depth].closer);
    json->empty = False;
}

void json_string(Json *json, const HChar *key, const HChar *text)
{
    begin_member(json, key);
    put_string(json, text);
}

void json_number(Json *json, const HChar *key, ULong number)
{
    HChar digits[24];
    VG_(sprintf)(digits, "%llu", number);
    begin_member(json, key);
    put_text(json, digits);
}

void json_boolean(Json *json, const HChar *key, Bool value)
{
    begin_member(json, key);
    put_text(json, value ? "true" : "false");
}
