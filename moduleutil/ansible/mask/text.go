package mask

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// ShortestValue is the length from which a value is hidden in running text. TOKEN_TTL=60 would only garble it.
const ShortestValue = 4

// isSecretName goes by a name's words. One such as DB_PASSWORD_FILE only says where a secret is, and MAX_TOKENS or TOKEN_TTL is about secrets.
func isSecretName(name string) bool {
	name = strings.ToLower(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 || slices.Contains([]string{"max", "min"}, words[0]) ||
		slices.Contains([]string{"file", "path", "dir", "enabled", "ttl", "timeout", "length"}, words[len(words)-1]) {
		return false
	}
	for _, part := range []string{
		"password", "passwd", "passphrase", "secret", "token", "credential", "apikey", "accesskey", "accountkey", "privatekey", "requirepass", "masterauth",
		"licensekey", "sharedkey", "webhook",
	} {
		if strings.Contains(name, part) {
			return true
		}
	}
	last := words[len(words)-1]
	endsInPass := strings.HasSuffix(last, "pass") && !slices.Contains([]string{"bypass", "compass", "proxypass"}, last)
	return endsInPass || slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"pass", "pwd", "pw", "key", "keys", "auth", "authorization", "creds", "dsn", "salt", "pat", "cookie"}, word)
	})
}

func isWorthHiding(value string) bool {
	_, notFlag := strconv.ParseBool(value)
	return len(value) >= ShortestValue && notFlag != nil
}

// A pattern finds passwords in free text. Its groups are a name, which may be empty, and a value.
type pattern struct {
	// hint is in every text that can match.
	hint    string
	compile func() *regexp.Regexp
}

func newPattern(hint, expression string) pattern {
	return pattern{hint, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
}

const (
	quotedValue = `"[^"\n]*"|'[^'\n]*'`
	// quotedAssignment is a value that holds one, as in OPTS=-Dpassword="x". In a JSON list, "A=b=", "C" holds none.
	quotedAssignment = `[^\s&;,"'=][^\s&;"']*=(?:"[^\s,"\]}][^"\n]*"|'[^\s,'\]}][^'\n]*')`
	spacedValue      = `[^\s;"'{][^;"'\n]*[ &][^;"'\n]*`
)

var patterns = []pattern{
	newPattern("uthorization", `[Aa]uthorization ?[:=] *[A-Z][\w-]* +()([\w.~+/=-]{8,})`),                          // Authorization: ApiKey x
	newPattern("://", `://[^\s/:@"']*:()([^\s/"]+|(?:/|\d*[^\s\d/"@$])[^\s"@]*)@`),                                 // pg://app:x@db, and with a / in x unless a port may come before it
	newPattern("://", `://()([\w.~%-]{20,})@`),                                                                     // https://x@github.com
	newPattern(";", `;((?i:password|pwd)) ?= ?(`+spacedValue+`)(?:;|$)`),                                           // Server=db;PASSWORD=x y;
	newPattern(";", `(?:^|; )([Pp]assword|[Pp]wd) ?= ?(`+spacedValue+`)(?:;|$)`),                                   // The same, but not a shell's PASSWORD=x program
	newPattern("=", `([?&]?[\w.-]+) ?= ?(`+quotedValue+`|\{[^}\n]*\}|`+quotedAssignment+`|[^\s&;,"'=][^\s&;"']*)`), // ?password=x, Password=x; and -Ddb.password=x
	newPattern("--", `(?:^|[\s="'])(--[\w.-]+) +(`+quotedValue+`|[^\s"'-][^\s"']*)`),                               // --password x
	newPattern(`":`, `"([\w.-]+)": ?("[^"\n]*")`),                                                                  // "password": "x"
	newPattern("\n", `(?m)^[ \t-]*([\w.-]+): +(\S[^\r\n]*)`),                                                       // password: x, in a file
	newPattern(" ", `(?i:authorization: *(?:basic|bearer|token)|bearer) +()([\w.~+/=-]{8,})`),                      // Authorization: Bearer x
	newPattern(" -", ` (?:-[a-zA-Z]*H|--header)[ =]?["']?([\w-]+): *(?:(?i:basic|bearer|token) +)?([^\s"']+)`),     // -H "X-Api-Key: x"
	newPattern("X-", `\b(X-[\w-]+): *([^\s"']+)`),                                                                  // X-Api-Key: x
	newPattern("jdbc:oracle:", `jdbc:oracle:\w+:\w+/()("[^"\n]*"|[^\s"'@]+)@`),                                     // jdbc:oracle:thin:app/x@db
	newPattern("@tcp(", `[\w.-]+:()([^\s"']+)@tcp\(`),                                                              // app:x@tcp(db:3306)/app
	newPattern("curl ", `curl [^\n|;&]*?(?:-u|--user) ?["']?[^\s:"']+:()([^\s"'$][^\s"']*)`),                       // curl -u app:x
	newPattern(" -p", `(?:mysql|mariadb)[\w-]* (?:[^\n|;&]*? )?-p()('[^'\n]*'|[^\s"'$][^\s"']*)`),                  // mysql -px
	newPattern("redis-cli ", `redis-cli (?:[^\n|;&]*? )?-a +()('[^'\n]*'|[^\s"'$][^\s"']*)`),                       // redis-cli -a x
	newPattern("sqlplus ", `sqlplus (?:-\w+ )*\w+/()([^\s"'$@][^\s"'@]*)`),                                         // sqlplus app/x@db
}

// namesAPassword is [isSecretName] for running text, where "key" is mostly the key of a tag or a label.
func namesAPassword(name string) bool {
	return name == "" || isSecretName(name) && !strings.EqualFold(name, "key")
}

// isPassword leaves out a value that only refers to a secret.
func isPassword(value string) bool {
	return isWorthHiding(value) && !slices.ContainsFunc([]string{"arn:", "/run/secrets/", "${", "$(", partial},
		func(start string) bool { return strings.HasPrefix(value, start) })
}

// isSecretReference knows the keys by which a Swarm service's JSON names a secret. On its own, a SecretID may be a token.
func isSecretReference(name, after string) bool {
	return name == "SecretName" || name == "SecretID" && strings.HasPrefix(strings.TrimLeft(after, ", \n"), `"SecretName"`)
}

// rewritePasswords replaces each value in a text that its surroundings show to be a password.
func rewritePasswords(text string, rewrite func(password string) string) string {
	for _, p := range patterns {
		if strings.Contains(text, p.hint) {
			text = p.rewrite(text, rewrite)
		}
	}
	return text
}

func (p pattern) rewrite(text string, rewrite func(string) string) string {
	var out strings.Builder
	copied := 0
	for _, at := range p.compile().FindAllStringSubmatchIndex(text, -1) {
		name, from, to := text[at[2]:at[3]], at[4], at[5]
		if to-from >= 2 && strings.ContainsRune(`"'`, rune(text[from])) && text[to-1] == text[from] {
			from, to = from+1, to-1
		}
		value := text[from:to]
		switch {
		case isSecretReference(name, text[at[1]:]):
		case name == "", namesAPassword(name) && isPassword(value):
			value = rewrite(value)
		case strings.Contains(value, p.hint): // As in CACHE=host:6379,password=x.
			value = p.rewriteInside(value, rewrite)
		}
		out.WriteString(text[copied:from] + value)
		copied = to
	}
	return out.String() + text[copied:]
}

// rewriteInside looks for a password in the value of another name, piece by piece so that the work stays linear.
func (p pattern) rewriteInside(value string, rewrite func(string) string) string {
	for at := 0; ; {
		next := strings.Index(value[at:], p.hint)
		if next < 0 {
			return value
		}
		before := value[at : at+next]
		start := at + strings.LastIndexAny(before, ", ") + 1
		if name := value[start : at+next]; p.hint != "=" || name != "" && namesAPassword(name) {
			return value[:start] + p.rewriteOnce(value[start:], rewrite)
		}
		at += next + len(p.hint)
	}
}

// rewriteOnce is [pattern.rewrite] without looking inside values again.
func (p pattern) rewriteOnce(text string, rewrite func(string) string) string {
	return pattern{"\x00", p.compile}.rewrite(text, rewrite)
}

func passwordsIn(text string) (passwords []string) {
	rewritePasswords(text, func(password string) string {
		if decoded, _ := url.PathUnescape(password); isWorthHiding(password) {
			passwords = append(passwords, password, decoded)
		}
		return password
	})
	return passwords
}

// passwordsInDocument also finds those that follow a flag in a command's list, and the values of secret-looking labels and drivers' options.
func passwordsInDocument(key string, value any) (passwords []string) {
	switch value := value.(type) {
	case string:
		return passwordsIn(value)
	case []any:
		flag, command := "", []string(nil)
		for _, item := range value {
			text, _ := item.(string)
			command = append(command, text)
			if strings.HasPrefix(flag, "--") && !strings.ContainsAny(flag, "= ") && namesAPassword(flag) && isPassword(text) && text[0] != '-' {
				passwords = append(passwords, text)
			}
			flag, passwords = text, append(passwords, passwordsInDocument(key, item)...)
		}
		if !isEnvironment(key) {
			passwords = append(passwords, passwordsIn(strings.Join(command, " "))...)
		}
	case map[string]any:
		isLabels := strings.HasSuffix(strings.ToLower(key), "labels")
		isOptions := strings.HasSuffix(strings.ToLower(key), "options") || strings.HasSuffix(strings.ToLower(key), "opts")
		for name, item := range value {
			last := name[strings.LastIndex(name, ".")+1:]
			if isOptions { // A log driver's api_key is a secret, and its log_key a field's name.
				last = strings.ReplaceAll(strings.ToLower(last), "_key", "key")
			}
			if text, _ := item.(string); (isLabels || isOptions) && last != "" && namesAPassword(last) && isPassword(text) {
				passwords = append(passwords, text)
			}
			passwords = append(passwords, passwordsInDocument(name, item)...)
		}
	}
	return passwords
}
