package home

import (
	"errors"
	"io/fs"

	"trustwarden/internal/problem"
)

// ReadConfig returns the path and the text of the user's config.toml: nothing in a
// candidate or the working folder is ever configuration. Without one, both are "".
func ReadConfig() (file, text string, err error) {
	if file, err = Config("config.toml"); err != nil {
		return "", "", nil //nolint:nilerr // without a home there is no file
	}
	text, err = ReadRegular(file, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return "", "", nil
	}
	if err != nil {
		return "", "", problem.New(problem.Misuse, "%w", err).WithHint("mend or remove the file")
	}
	return file, text, nil
}
