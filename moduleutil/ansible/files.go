package ansible

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxInputBytes limits the arguments, and each file that an option names.
const MaxInputBytes = 16 << 20

// ReadFile reads a file that an option names, and refuses one over [MaxInputBytes].
func ReadFile(path string) ([]byte, error) {
	return readLimited(path, func() (io.ReadCloser, error) { return os.Open(path) })
}

// ReadText is [ReadFile] for a text file, decoded by [Text].
func ReadText(path string) (string, error) {
	data, err := ReadFile(path)
	return Text(data), err
}

// Text decodes a file as editors save it: UTF-16 or UTF-8 by its byte order mark, which is dropped.
// Without a mark the bytes stay as they are.
func Text(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // The decoders replace what they cannot read.
	return string(text)
}

func readLimited(what string, open func() (io.ReadCloser, error)) ([]byte, error) {
	source, err := open()
	if err != nil {
		return nil, err
	}
	defer source.Close()
	if sizeOf(source) > MaxInputBytes {
		return nil, tooLarge(what)
	}
	data, err := io.ReadAll(io.LimitReader(source, MaxInputBytes+1))
	if len(data) > MaxInputBytes {
		return nil, tooLarge(what)
	}
	return data, err
}

// sizeOf returns 0 for a source, such as a pipe, that cannot tell.
func sizeOf(source io.Reader) int64 {
	if file, isFile := source.(*os.File); isFile {
		if info, err := file.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

func tooLarge(what string) error {
	return fmt.Errorf("%s is larger than the limit of %d MiB", what, MaxInputBytes>>20)
}
