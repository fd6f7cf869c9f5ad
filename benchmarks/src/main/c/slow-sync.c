/* Preloaded into a node, this makes each sync of a log segment take a millisecond longer. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int delayed(const char *function, int descriptor) {
    char entry[32];
    char file[PATH_MAX];
    sprintf(entry, "/proc/self/fd/%d", descriptor);
    if (realpath(entry, file) && fnmatch("*.log", file, 0) == 0) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    int (*real)(int) = dlsym(RTLD_NEXT, function);
    return real(descriptor);
}

int fsync(int descriptor) {
    return delayed("fsync", descriptor);
}

int fdatasync(int descriptor) {
    return delayed("fdatasync", descriptor);
}
