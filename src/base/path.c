#include "base/path.h"

#include <sys/stat.h>
#include <unistd.h>

Text path_name(Text path)
{
    const char *slash = memrchr(path.at, '/', path.size);
    return slash ? text_between(slash + 1, text_end(path)) : path;
}

Text path_directory(Text path)
{
    return text_between(path.at, path_name(path).at);
}

Text path_extension(Text path)
{
    Text name = path_name(path);
    const char *dot = memrchr(name.at, '.', name.size);
    return text_between(dot ? dot : text_end(path), text_end(path));
}

Text path_stem(Text path)
{
    return text_between(path.at, path_extension(path).at);
}

bool path_has_extension(Text path, const char *extension)
{
    return text_is_folded(path_extension(path), extension);
}

bool path_identify(const char *path, FileId *id)
{
    struct stat status;
    if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0)
        return false;
    *id = (FileId){status.st_dev, status.st_ino};
    return S_ISREG(status.st_mode);
}

bool path_same_file(const char *a, const char *b)
{
    FileId first, second;
    return path_identify(a, &first) && path_identify(b, &second) && first.device == second.device &&
           first.inode == second.inode;
}
