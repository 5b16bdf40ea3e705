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

// ignored returns a line for each file that has keys which mean nothing to a swarm.
func (p *Project) ignored() (lines []string) {
	for _, file := range p.files {
		keys := slices.AppendSeq(loader.GetUnsupportedProperties(file.Config), maps.Keys(loader.GetDeprecatedProperties(file.Config)))
		// The loader lists restart although the converter uses it, and leaves out two keys that never reach a spec.
		keys = slices.DeleteFunc(keys, func(key string) bool { return key == "restart" })
		for _, service := range mapping(file.Config["services"]) {
			for _, dropped := range []string{"oom_score_adj", "tmpfs"} {
				if mapping(service)[dropped] != nil {
					keys = append(keys, dropped)
				}
			}
		}
		if slices.Sort(keys); len(keys) > 0 {
			lines = append(lines, fmt.Sprintf("%s: a stack ignores these keys: %s", file.Filename, strings.Join(slices.Compact(keys), ", ")))
		}
	}
	return lines
}
