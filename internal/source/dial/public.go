package dial

import (
	"errors"
	"net/netip"
	"strconv"
	"strings"
	"syscall"
)

// ErrPrivate is wrapped by the refusal of an address that is not public.
var ErrPrivate = errors.New("not a public address")

func refusePrivate(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !isPublic(to.Addr()) {
		return ErrPrivate
	}
	return nil
}

// IsPrivateNumber reports whether a host is given by a number that is not plainly a public address.
// Resolvers take many spellings, such as 127.0x1, all of which end in a number.
func IsPrivateNumber(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return !isPublic(addr)
	}
	host = strings.TrimSuffix(host, ".")
	_, err := strconv.ParseUint(host[strings.LastIndexByte(host, '.')+1:], 0, 64)
	return err == nil
}

// reserved holds the special-purpose ranges that package netip has no test for,
// and one cloud's platform address, which lies in public space.
const reserved = `0.0.0.0/8 100.64.0.0/10 168.63.129.16/32 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 198.18.0.0/15
	198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 2001::/23 2001:db8::/32 2002::/16 3fff::/20`

func isPublic(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if netip.MustParsePrefix("64:ff9b::/96").Contains(addr) { // NAT64 carries an IPv4 address
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	if !addr.IsGlobalUnicast() || addr.IsPrivate() || addr.Is6() && !netip.MustParsePrefix("2000::/3").Contains(addr) {
		return false
	}
	for prefix := range strings.FieldsSeq(reserved) {
		if netip.MustParsePrefix(prefix).Contains(addr) {
			return false
		}
	}
	return true
}
