package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"hookify/e2e/scratch"
)

// hookUsage is the resource use of the processes that a project's client has started, directly or not.
type hookUsage struct {
	cpuTime time.Duration // including that of exited processes
	memory  int           // the proportional set size of the running processes, in bytes
}

// readHookUsage finds the processes by the project's TMPDIR in their environment. It requires Linux, as the clients do.
func readHookUsage(p *scratch.Project) (usage hookUsage) {
	const clockTick = 10 * time.Millisecond
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		readText := func(name string) string {
			content, _ := os.ReadFile(filepath.Join(dir, name))
			return string(content)
		}
		if !strings.Contains(readText("environ"), "TMPDIR="+p.GetTempDir()+"\x00") {
			continue
		}
		_, afterName, _ := strings.CutLast(readText("stat"), ")")
		fields := strings.Fields(afterName)
		if len(fields) < 15 {
			continue
		}
		ticks := fields[13:15] // cutime and cstime
		if isClient := fields[1] == strconv.Itoa(os.Getpid()); !isClient {
			ticks = fields[11:15] // with utime and stime
			_, afterLabel, _ := strings.Cut(readText("smaps_rollup"), "Pss:")
			kibibytes, _, _ := strings.Cut(afterLabel, "kB")
			size, _ := strconv.Atoi(strings.TrimSpace(kibibytes))
			usage.memory += size << 10
		}
		for _, field := range ticks {
			count, _ := strconv.Atoi(field)
			usage.cpuTime += time.Duration(count) * clockTick
		}
	}
	return usage
}
