/* The limits that /proc and /sys state, read from a directory that stands in for the root. */
#include "base/machine.h"
#include "tests/unit/check.h"

#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>

static void put(const char *root, const char *name, const char *contents)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(contents, file);
    fclose(file);
}

static void assert_headroom(const char *root, uint64_t bytes, const char *limit)
{
    Headroom headroom = machine_headroom(root);
    assert_int_equal(headroom.bytes, bytes);
    assert_non_null(strstr(headroom.limit, limit));
}

TEST(the_tightest_group_counts)
{
    char root[] = "/tmp/ranklet-test-XXXXXX";
    assert_non_null(mkdtemp(root));
    put(root, "proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    2000 kB\n");
    put(root, "proc/self/cgroup", "0::/job/step\n");
    put(root, "sys/fs/cgroup/job/step/memory.max", "max\n");
    put(root, "sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    assert_headroom(root, 2048000, "available");
    cpu_set_t mask;
    assert_int_equal(sched_getaffinity(0, sizeof mask, &mask), 0);
    assert_int_equal(machine_cores(root), CPU_COUNT(&mask));

    put(root, "sys/fs/cgroup/job/memory.max", "900000\n");
    put(root, "sys/fs/cgroup/job/memory.stat", "anon 300000\nfile 500000\n");
    put(root, "sys/fs/cgroup/job/cpu.max", "50000 100000\n");
    assert_headroom(root, 600000, "control group");
    assert_int_equal(machine_cores(root), 1);

    put(root, "sys/fs/cgroup/job/memory.stat", "anon 950000\n");
    assert_headroom(root, 0, "control group");
    remove_tree(root);
}

TEST(groups_of_the_first_version)
{
    char root[] = "/tmp/ranklet-test-XXXXXX";
    assert_non_null(mkdtemp(root));
    put(root, "proc/self/cgroup", "5:cpuset:/other\n4:memory:/job\n3:cpu,cpuacct:/job\n");
    put(root, "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "900000\n");
    put(root, "sys/fs/cgroup/memory/job/memory.stat", "rss 1\ntotal_rss 100000\n");
    put(root, "sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "100000\n");
    put(root, "sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
    assert_headroom(root, 800000, "control group");
    assert_int_equal(machine_cores(root), 1);
    remove_tree(root);
}

RUN_TESTS(cmocka_unit_test(the_tightest_group_counts),
          cmocka_unit_test(groups_of_the_first_version))
