package dockerswarmrun

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	// piece matches a part of a word: text in single quotes, text in double quotes, an escaped character, or plain text.
	piece     = regexp.MustCompile(`(?s)'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\]+`)
	firstWord = regexp.MustCompile(`^(?:` + piece.String() + `)+`)
	// escapedInQuotes matches the only backslashes that a shell takes out between double quotes.
	escapedInQuotes = regexp.MustCompile("\\\\(?:([\"\\\\$`])|\n)")
	// operator matches what a shell would act on in a word, and not pass to the program.
	operator = regexp.MustCompile(`(?:^\d)?[<>]+|[|&;]+|^#`)
)

// splitCommand takes out quotes and backslashes as a shell does, and expands nothing. It refuses
// a pipe, a redirection or a comment, which the program would take for arguments.
func splitCommand(text string) (words []string, err error) {
	for {
		if text = strings.TrimLeft(text, " \t\r\n\f"); text == "" {
			return words, nil
		}
		if rest, isContinued := strings.CutPrefix(text, "\\\n"); isContinued {
			text = rest
			continue
		}
		word := firstWord.FindString(text)
		if word == "" {
			return nil, errors.New("command cannot be split into words: it ends inside quotes or after a backslash")
		}
		if found := operator.FindString(piece.ReplaceAllStringFunc(word, blankIfQuoted)); found != "" {
			return nil, fmt.Errorf("command has %s outside quotes, but no shell runs it; use sh -c '...', or quote it to pass it as an argument", found)
		}
		words, text = append(words, piece.ReplaceAllStringFunc(word, unquote)), text[len(word):]
	}
}

func blankIfQuoted(part string) string {
	if unquote(part) != part {
		return "_"
	}
	return part
}

func unquote(part string) string {
	switch part[0] {
	case '\'':
		return part[1 : len(part)-1]
	case '"':
		return escapedInQuotes.ReplaceAllString(part[1:len(part)-1], "$1")
	case '\\':
		return strings.TrimPrefix(part[1:], "\n")
	}
	return part
}
