package git

import (
	"cmp"
	"os"

	"github.com/go-git/go-git/v5/config"
)

// UserName returns the name under which the user commits, or "". The working
// folder's own settings do not count, since it may be a stranger's checkout.
func UserName() string {
	name := os.Getenv("GIT_AUTHOR_NAME")
	if own, err := config.LoadConfig(config.GlobalScope); err == nil {
		name = cmp.Or(name, own.User.Name, own.User.Email)
	}
	return name
}
