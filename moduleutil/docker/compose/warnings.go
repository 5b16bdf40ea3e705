package compose

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/docker/cli/cli/compose/loader"
	"github.com/sirupsen/logrus"
)

// logging guards the global logger, through which the loader warns.
var logging sync.Mutex

type logHook struct{ lines []string }

func (*logHook) Levels() []logrus.Level { return []logrus.Level{logrus.WarnLevel} }

func (h *logHook) Fire(entry *logrus.Entry) error {
	h.lines = append(h.lines, entry.Message)
	return nil
}

// captureLog returns what run logs, such as that a port's address is ignored.
func captureLog(run func()) []string {
	logging.Lock()
	defer logging.Unlock()
	hook, hooks := &logHook{}, logrus.LevelHooks{}
	hooks.Add(hook)
	logrus.SetOutput(io.Discard)
	logrus.StandardLogger().ReplaceHooks(hooks)
	run()
	slices.Sort(hook.lines)
	return hook.lines
}

func (p *Project) warn(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(p.Warnings, line) {
		p.Warnings = append(p.Warnings, line)
	}
}

// warnOfIgnored names a file's keys that mean nothing to a swarm.
func (p *Project) warnOfIgnored(name string, config map[string]any, dropped []string) {
	keys := slices.AppendSeq(append(dropped, loader.GetUnsupportedProperties(config)...), maps.Keys(loader.GetDeprecatedProperties(config)))
	// The loader lists restart although the converter uses it, and leaves out two keys that never reach a spec.
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "restart" })
	for _, service := range mapping(config["services"]) {
		for _, unused := range []string{"oom_score_adj", "tmpfs"} {
			if mapping(service)[unused] != nil {
				keys = append(keys, unused)
			}
		}
	}
	if slices.Sort(keys); len(keys) > 0 {
		p.warn("%s: a stack ignores these keys: %s", name, strings.Join(slices.Compact(keys), ", "))
	}
}
