#include "base/destination.h"

#include "base/descriptor.h"
#include "base/number.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST "system.posix_acl_access"

static bool set_path(char *path, Text directory, Text name)
{
    char joined[PATH_MAX];
    errno = ENAMETOOLONG;
    if (snprintf(joined, sizeof joined, "%.*s%.*s", WHOLE(directory), WHOLE(name)) >= PATH_MAX)
        return false;
    memcpy(path, joined, sizeof joined);
    return true;
}

static bool directory_of(const char *path, char *directory)
{
    return set_path(directory, path_directory(text_of(path)), TEXT("."));
}

/* /dev/stderr and /dev/fd/3 lead to links in /proc, which stand for open descriptors. */
static bool is_in_proc(const char *path)
{
    char directory[PATH_MAX];
    struct statfs system;
    return directory_of(path, directory) && statfs(directory, &system) == 0 &&
           system.f_type == PROC_SUPER_MAGIC;
}

/* Unlike realpath, this also follows a link to a file that is not there yet. */
static bool follow_links(const char *path, char *followed)
{
    enum { MOST_LINKS = 40 };
    bool fits = set_path(followed, TEXT(""), text_of(path));
    for (int links = 0; fits && links < MOST_LINKS; links++) {
        char target[PATH_MAX];
        ssize_t size = readlink(followed, target, sizeof target);
        if (size <= 0 || is_in_proc(followed))
            return true;
        fits = set_path(followed, target[0] == '/' ? TEXT("") : path_directory(text_of(followed)),
                        (Text){target, (size_t)size});
    }
    errno = fits ? ELOOP : errno;
    return false;
}

bool destination_is_stream(const char *path)
{
    char followed[PATH_MAX];
    struct stat status;
    return (follow_links(path, followed) && is_in_proc(followed)) ||
           (stat(path, &status) == 0 && (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)));
}

/* One of our own is shared, so that what others write to it before and after stays in order. */
static int open_descriptor(const char *path, Work *work)
{
    uint64_t number;
    struct stat named, own;
    if (number_unsigned(path_name(text_of(path)), &number) && number <= INT_MAX &&
        stat(path, &named) == 0 && fstat((int)number, &own) == 0 && named.st_dev == own.st_dev &&
        named.st_ino == own.st_ino)
        return dup((int)number);
    return descriptor_open(path, O_WRONLY | O_APPEND, work);
}

static int open_temporary(const char *beside, mode_t mode, char *temporary)
{
    for (int attempt = 0;; attempt++) {
        snprintf(temporary, PATH_MAX, "%.*s.ranklet-%d-%d", WHOLE(path_directory(text_of(beside))),
                 (int)getpid(), attempt);
        int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file >= 0)
            return file;
        temporary[0] = '\0';
        if (errno != EEXIST)
            return -1;
    }
}

/* Gives the new file the old one's owner, group and permissions, if it can stand in for that one.
 * It cannot where the old one has other names or an access list. */
static bool take_over(int file, const Destination *destination)
{
    const struct stat *old = &destination->old;
    return old->st_nlink == 1 && getxattr(destination->path, ACCESS_LIST, NULL, 0) < 0 &&
           fgetxattr(file, ACCESS_LIST, NULL, 0) < 0 &&
           fchown(file, old->st_uid, old->st_gid) == 0 && fchmod(file, old->st_mode & 0777) == 0;
}

int destination_open(Destination *destination, const char *path, char *temporary, Work *work)
{
    *destination = (Destination){0};
    if (!follow_links(path, destination->path))
        return -1;
    if (is_in_proc(destination->path))
        return open_descriptor(destination->path, work);
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? open_temporary(destination->path, 0666, temporary) : -1;
    if (!S_ISREG(old.st_mode))
        return descriptor_open(path, O_WRONLY, work);
    destination->old = old;
    int file = access(path, W_OK) == 0 ? open_temporary(destination->path, 0600, temporary) : -1;
    destination->by_copy = file >= 0 && !take_over(file, destination);
    return file;
}

/* Linux refuses a read lease on a file that is open for writing. NFS refuses for other reasons. */
static bool is_open_for_writing(int file)
{
    struct statfs system;
    if (fstatfs(file, &system) != 0 || system.f_type == NFS_SUPER_MAGIC)
        return false;
    /* The signal for a broken lease would end the program; this one is ignored. */
    fcntl(file, F_SETSIG, SIGURG);
    return fcntl(file, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
}

bool destination_is_changing(const Destination *destination)
{
    const struct stat *old = &destination->old;
    struct stat now;
    int file = open(destination->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return true;
    bool changing = is_open_for_writing(file) || fstat(file, &now) != 0 ||
                    now.st_ino != old->st_ino || now.st_size != old->st_size ||
                    now.st_mtim.tv_sec != old->st_mtim.tv_sec ||
                    now.st_mtim.tv_nsec != old->st_mtim.tv_nsec;
    close(file);
    return changing;
}

static bool copy_bytes(int from, int to, off_t size)
{
    for (off_t done = 0; done < size;)
        if (TEMP_FAILURE_RETRY(sendfile(to, from, &done, (size_t)(size - done))) <= 0)
            return false;
    return ftruncate(to, size) == 0 && fsync(to) == 0;
}

/* The room is claimed first, so that a full disk leaves the old content. */
static bool copy_into(const char *from_path, const char *to_path)
{
    int from = open(from_path, O_RDONLY | O_CLOEXEC);
    int to = from < 0 ? -1 : open(to_path, O_WRONLY | O_CLOEXEC);
    struct stat status;
    bool copied = to >= 0 && fstat(from, &status) == 0 &&
                  (fallocate(to, FALLOC_FL_KEEP_SIZE, 0, status.st_size) == 0 ||
                   (errno != ENOSPC && errno != EDQUOT)) &&
                  copy_bytes(from, to, status.st_size);
    int cause = errno;
    if (from >= 0)
        close(from);
    if (to >= 0)
        close(to);
    errno = cause;
    return copied;
}

static bool commit_by_copy(const Destination *destination, char *temporary, Error *error)
{
    /* From here on the temporary file may be the only whole one, so nothing else may remove it. */
    char whole[PATH_MAX];
    memcpy(whole, temporary, sizeof whole);
    temporary[0] = '\0';
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool copied = copy_into(whole, destination->path) ||
                  FAIL(error, ERROR_IO, "cannot write %s: %s; the new content is in %s",
                       destination->path, strerror(errno), whole);
    if (copied)
        unlink(whole);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return copied;
}

bool destination_commit(const Destination *destination, char *temporary, Error *error)
{
    if (!temporary[0])
        return true;
    if (destination->by_copy)
        return commit_by_copy(destination, temporary, error);
    if (rename(temporary, destination->path) != 0)
        return FAIL(error, ERROR_IO, "cannot write %s: %s", destination->path, strerror(errno));
    temporary[0] = '\0';
    return true;
}
