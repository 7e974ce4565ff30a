/* Shows and encodes users' text. */
#include "cli/util/display.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* The length of the UTF-8 sequence at `text`, or 0. The C library's decoder follows the locale,
 * and accepts code points that JSON does not. */
static size_t decode(const char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    size_t length = *code >= 0xf8   ? 0
                    : *code >= 0xf0 ? 4
                    : *code >= 0xe0 ? 3
                    : *code >= 0xc0 ? 2
                                    : 0;
    *code &= 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* The length of the harmless character at `text`, or 0 if its first byte must be escaped. */
static size_t printable_length(const char *text, uint32_t *code)
{
    size_t length = decode(text, code);
    return is_control(*code) ? 0 : length;
}

void display_print(FILE *out, const char *text)
{
    uint32_t code;
    while (*text) {
        const char *start = text;
        for (size_t length; (length = printable_length(text, &code)) > 0;)
            text += length;
        fwrite(start, 1, (size_t)(text - start), out);
        if (*text)
            fprintf(out, "\\x%02x", (unsigned char)*text++);
    }
}

char *display_string(const char *text)
{
    char *shown;
    size_t size;
    FILE *out = checked(open_memstream(&shown, &size));
    display_print(out, text);
    return checked(fclose(out) == 0 ? shown : NULL);
}

size_t display_width(const char *text)
{
    size_t width = 0;
    while (*text) {
        uint32_t code;
        size_t length = printable_length(text, &code);
        int columns = length ? wcwidth((wchar_t)code) : (int)strlen("\\xHH");
        width += columns < 0 ? 1 : (size_t)columns;
        text += length ? length : 1;
    }
    return width;
}

static bool is_escape(const char *text)
{
    return text[0] == '\\' && text[1] == 'x' && isxdigit((unsigned char)text[2]) &&
           isxdigit((unsigned char)text[3]);
}

char *name_encode(const char *bytes)
{
    char *name = allocate(strlen(bytes) + 1, strlen("\\xHH")), *end = name;
    while (*bytes) {
        uint32_t code;
        size_t length = is_escape(bytes) ? 0 : decode(bytes, &code);
        if (length == 0)
            end += sprintf(end, "\\x%02x", (unsigned char)*bytes++);
        else
            end = mempcpy(end, bytes, length);
        bytes += length;
    }
    return name;
}

char *name_decode(const char *name)
{
    char *bytes = allocate(strlen(name) + 1, 1), *end = bytes;
    while (*name) {
        if (is_escape(name)) {
            *end++ = (char)strtoul((char[]){name[2], name[3], '\0'}, NULL, 16);
            name += strlen("\\xHH");
        } else {
            *end++ = *name++;
        }
    }
    return bytes;
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = string_vprintf(format, arguments);
    va_end(arguments);
    char *shown = display_string(text);
    fprintf(stderr, "benchgrind: %s\n", shown);
    free(shown);
    free(text);
}
