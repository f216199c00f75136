#include "export/kitty.h"

#include "base/escape.h"
#include "export/png.h"

/* A piece may have 4096 characters of base 64. */
enum { PIECE_BYTES = 3072 };

void kitty_write(const Raster *raster, Region region, size_t number, Buffer *buffer)
{
    Buffer png = {0};
    png_write(raster, region, &png);
    buffer_string(buffer, "\033_Ga=T,f=100,C=1,");
    if (number)
        buffer_format(buffer, "i=%zu,", number);
    for (Text rest = buffer_text(&png); rest.size; rest = text_after(rest, PIECE_BYTES)) {
        buffer_format(buffer, "%sq=2,m=%d;", rest.at == png.at ? "" : "\033_G",
                      rest.size > PIECE_BYTES);
        escape_base64(buffer, (Text){rest.at, MIN(rest.size, PIECE_BYTES)});
        buffer_string(buffer, "\033\\");
    }
    buffer_free(&png);
}

void kitty_delete(size_t number, Buffer *buffer)
{
    buffer_format(buffer, "\033_Ga=d,d=I,i=%zu,q=2\033\\", number);
}
