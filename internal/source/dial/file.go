package dial

import (
	"net/url"
	"path/filepath"
	"strings"
)

// FilePath returns the path that a file URL names. On Windows, the slash before a drive letter is not part of it.
func FilePath(u *url.URL) string {
	if name := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(name) != "" {
		return filepath.FromSlash(name)
	}
	return filepath.FromSlash(u.Path)
}
