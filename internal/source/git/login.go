package git

import (
	"encoding/base64"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"

	"trustwarden/internal/source/dial"
)

// login returns the user's gh token for the host of u, if it is that host's own.
// go-gh alone would hand GH_ENTERPRISE_TOKEN to any host that is not github.com.
func login(u *url.URL) dial.Login {
	host := strings.ToLower(u.Host)
	addr, _ := netip.ParseAddr(u.Hostname())
	inTheClear := u.Scheme != "https" && (u.Scheme != "http" || !addr.IsLoopback())
	if inTheClear || host != "github.com" && !slices.Contains(auth.KnownHosts(), host) {
		return dial.Login{}
	}
	token, _ := auth.TokenForHost(host)
	if token == "" {
		return dial.Login{}
	}
	return dial.Login{Origin: u, Header: "Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))}
}
