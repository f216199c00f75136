#include "base/checksum.h"

#ifdef INFLATE_WITH_ZLIB

#include <zlib.h>

uint32_t checksum_of(Text bytes)
{
    return (uint32_t)crc32_z(0, (const Bytef *)bytes.at, bytes.size);
}

#else

#include <isa-l/crc.h>

uint32_t checksum_of(Text bytes)
{
    return crc32_gzip_refl(0, (const unsigned char *)bytes.at, bytes.size);
}

#endif
