package spec

import "net/netip"

// Address gives an address its one spelling, without the prefix length that older engines allow a gateway.
// Other text stays as it is.
func Address(text string) string {
	address, err := ParseAddress(text)
	if err != nil {
		return text
	}
	return address.String()
}

// Subnet gives a range in CIDR notation its one spelling, without host bits. Other text stays as it is.
func Subnet(text string) string {
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return text
	}
	return prefix.Masked().String()
}

// ParseAddress reads an IP address, with or without a prefix length.
func ParseAddress(text string) (netip.Addr, error) {
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return netip.ParseAddr(text)
	}
	return prefix.Addr(), nil
}
