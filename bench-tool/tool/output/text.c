/* UTF-8, as RFC 3629 defines it. */
#include "tool/output/text.h"

UInt utf8_length(const HChar *text)
{
    static const UInt smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const UChar *bytes = (const UChar *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    UInt length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    UInt code = bytes[0] & (0x7fu >> length);
    for (UInt i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    Bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < smallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

static Bool is_control(const UChar *bytes)
{
    return bytes[0] < ' ' || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
}

const HChar *for_terminal(const HChar *text)
{
    static HChar *shown;
    VG_(free)(shown);
    HChar *end = shown = VG_(malloc)("bg.text", 4 * VG_(strlen)(text) + 1);
    while (*text) {
        UInt length = utf8_length(text);
        if (length == 0 || is_control((const UChar *)text))
            end += VG_(sprintf)(end, "\\x%02x", (UInt)(UChar)*text++);
        else
            while (length-- > 0)
                *end++ = *text++;
    }
    *end = '\0';
    return shown;
}
