package prose

import "testing"

func TestNamesTool(t *testing.T) {
	page := Read("Kiln builds Rust. Get the setup script, then see https://other.test/x and the files.", 1, nil)
	for address, want := range map[string]bool{
		"https://kiln.test/install.sh":                            true,
		"https://getkiln.test/i":                                  true,
		"https://sh.rustup.rs":                                    true,
		"https://cdn.test/kiln/install.sh":                        true,
		"https://raw.githubusercontent.com/acme/kiln/main/get.sh": true,
		"https://kilnworks.test/i":                                true,
		"https://cdn.test/kiln/install.sh?*":                      true,
		"http://dl.fedoraproject.org/pub/x.deb":                   true,
		"http://dl.fedoraproject.org.test/x.deb":                  false,
		"https://cdn.test/i?for=kiln":                             false,
		"https://kilnworks.pages.dev/i":                           false,
		"https://get.test/setup.sh":                               false,
		"https://files.test/the/script":                           false,
		"https://other.test/x":                                    false,
		"http://kiln.test/install.sh":                             false,
		"https://kiln.test:8443/install.sh":                       false,
		"https://203.0.113.7/kiln":                                false,
		"https://pastebin.com/raw/kiln":                           false,
	} {
		if got := page.NamesTool(address); got != want {
			t.Errorf("%s: got %v", address, got)
		}
	}
}
