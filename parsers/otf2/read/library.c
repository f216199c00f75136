#include "parsers/otf2/read/library.h"

static OTF2_ErrorCode pass_on(void *context, const char *file, uint64_t line, const char *function,
                              OTF2_ErrorCode code, const char *format, va_list arguments)
{
    (void)context, (void)file, (void)line, (void)function, (void)format, (void)arguments;
    return code;
}

void library_silence(void)
{
    OTF2_Error_RegisterCallback(pass_on, NULL);
}

OTF2_Reader *library_open(const char *anchor)
{
    OTF2_Reader *handle = OTF2_Reader_Open(anchor);
    if (handle && OTF2_Reader_SetSerialCollectiveCallbacks(handle) != OTF2_SUCCESS) {
        OTF2_Reader_Close(handle);
        return NULL;
    }
    return handle;
}
