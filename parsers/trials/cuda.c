#include "parsers/trials/cuda.h"

static const char *const EXCEPTIONS[] = {"Device Unknown Exception",
                                         "Lane Illegal Address",
                                         "Lane User Stack Overflow",
                                         "Device Hardware Stack Overflow",
                                         "Warp Illegal Instruction",
                                         "Warp Out of range Address",
                                         "Warp Misaligned Address",
                                         "Warp Invalid Address Space",
                                         "Warp Invalid PC",
                                         "Warp Hardware Stack Overflow",
                                         "Device Illegal Address",
                                         "Lane Misaligned Address",
                                         "Warp Assert",
                                         "Lane Syscall Error",
                                         "Warp Illegal Address",
                                         "Invalid Managed Memory Access",
                                         "Non-migratable System-scoped Atomic Access",
                                         "Cluster target block not present",
                                         "Cluster out of range address",
                                         "Warp Stack Canary",
                                         "Warp Tensor Memory Access Check",
                                         "Warp Tensor Memory Leak",
                                         "Warp Call Requires Newer Driver",
                                         "Warp Misaligned PC",
                                         "Warp PC Overflow",
                                         "Warp Misaligned Register",
                                         "Warp Illegal Instruction Encoding",
                                         "Warp Illegal Instruction Parameter",
                                         "Warp Out of Range Register",
                                         "Warp Illegal Constant Address Access",
                                         "Warp MMU Fault",
                                         "Warp Barrier Arrival Mismatch",
                                         "Warp Shared Memory Issue",
                                         "Warp API Stack Error",
                                         "Warp Block Not Present",
                                         "Warp User Stack Overflow"};

Text cuda_exception_name(int64_t code)
{
    return text_of((uint64_t)code < COUNT(EXCEPTIONS) ? EXCEPTIONS[code] : NULL);
}

Text cuda_opcode(Text instruction)
{
    Text word = text_word(&instruction);
    word = text_starts(word, "@") ? text_word(&instruction) : word;
    return text_cut(&word, ';');
}
