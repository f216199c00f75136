#include "base/escape.h"

#include "base/number.h"
#include "base/utf8.h"

static bool is_among(uint32_t character, const char *set)
{
    return character && character < 0x80 && strchr(set, (int)character);
}

void escape_json(Buffer *buffer, Text text)
{
    buffer_byte(buffer, '"');
    while (text.size) {
        uint32_t character = utf8_take(&text);
        if (character == '"' || character == '\\' || utf8_is_stray(character))
            buffer_byte(buffer, '\\');
        if (utf8_harmless(character) != character && character <= 0xffff)
            buffer_format(buffer, "\\u%04x", character);
        else
            utf8_add(buffer, character);
    }
    buffer_byte(buffer, '"');
}

void escape_xml(Buffer *buffer, Text text)
{
    while (text.size) {
        uint32_t character = utf8_harmless(utf8_take(&text));
        if (is_among(character, "<>&\"'"))
            buffer_format(buffer, "&#%u;", character);
        else
            utf8_add(buffer, character);
    }
}

static bool is_alphanumeric(char byte)
{
    return is_letter(byte) || is_digit(byte);
}

size_t escape_markdown_spares(Text text)
{
    static const bool PLAIN[UINT8_MAX + 1] = {
        [' '] = true, ['.'] = true, ['-'] = true, ['('] = true,
        [')'] = true, [':'] = true, ['/'] = true, ['#'] = true};
    size_t size = 0;
    for (; size < text.size; size++) {
        char byte = text.at[size];
        /* An underscore inside a word is no emphasis, and names are full of them. */
        if (!is_alphanumeric(byte) && !PLAIN[(uint8_t)byte] &&
            !(byte == '_' && size && is_alphanumeric(text.at[size - 1]) && size + 1 < text.size &&
              is_alphanumeric(text.at[size + 1])))
            break;
    }
    return size;
}

void escape_markdown(Buffer *buffer, Text text)
{
    while (text.size) {
        size_t spared = escape_markdown_spares(text);
        if (spared) {
            buffer_add(buffer, (Text){text.at, spared});
            text = text_after(text, spared);
            continue;
        }
        uint32_t character = utf8_harmless(utf8_take(&text));
        if (character == '<' || character == '>' || character == '&') {
            buffer_string(buffer, character == '<' ? "&lt;" : character == '>' ? "&gt;" : "&amp;");
        } else {
            if (is_among(character, "\\`*_[]|~$") || utf8_is_stray(character))
                buffer_byte(buffer, '\\');
            utf8_add(buffer, character);
        }
    }
}

static bool is_formula(Text text)
{
    double number;
    Text trimmed = text_trim(text);
    return (trimmed.size && is_among((uint8_t)trimmed.at[0], "=+-@") &&
            !number_real(trimmed, &number)) ||
           text_starts(text, "\t") || text_starts(text, "\r");
}

void escape_field(Buffer *buffer, Text text, char separator)
{
    bool quoted = text.size && (separator == ',' ? memchr(text.at, ',', text.size) ||
                                                       memchr(text.at, '"', text.size)
                                                 : text.at[0] == '"');
    if (quoted)
        buffer_byte(buffer, '"');
    if (is_formula(text))
        buffer_byte(buffer, '\'');
    while (text.size) {
        uint32_t character = utf8_take(&text);
        if (quoted && character == '"')
            buffer_byte(buffer, '"');
        utf8_add(buffer,
                 character == '\t' && separator == ',' ? character : utf8_harmless(character));
    }
    if (quoted)
        buffer_byte(buffer, '"');
}

void escape_shell(Buffer *buffer, Text text)
{
    bool plain = text.size > 0, printable = true;
    for (Text rest = text; rest.size;) {
        uint32_t character = utf8_take(&rest);
        plain &= character < 0x80 && (is_word((char)character) || is_among(character, "-+.,/:%@"));
        printable &= utf8_harmless(character) == character && !utf8_is_stray(character);
    }
    buffer_string(buffer, plain ? "" : printable ? "'" : "$'");
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = (uint8_t)text.at[i];
        if (!printable && (byte < ' ' || byte > '~' || byte == '\'' || byte == '\\'))
            buffer_format(buffer, "\\%03o", byte);
        else if (byte == '\'')
            buffer_string(buffer, "'\\''");
        else
            buffer_byte(buffer, text.at[i]);
    }
    buffer_string(buffer, plain ? "" : "'");
}

void escape_base64(Buffer *buffer, Text bytes)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes.size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < bytes.size ? (uint8_t)bytes.at[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            buffer_byte(buffer,
                        (char)(at + i <= bytes.size ? DIGITS[group >> (18 - 6 * i) & 63] : '='));
    }
}
