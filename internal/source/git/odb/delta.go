package odb

// deltaHeader splits a delta into the sizes of its base and result, and its instructions.
func deltaHeader(delta string) (base, result int64, ops string, err error) {
	var sizes [2]int64
	for i := range sizes {
		for shift, more := 0, true; more; shift += 7 {
			if delta == "" || shift > 49 {
				return 0, 0, "", ErrDamaged
			}
			sizes[i] |= int64(delta[0]&0x7f) << shift
			more, delta = delta[0] >= 0x80, delta[1:]
		}
	}
	return sizes[0], sizes[1], delta, nil
}

// patch applies delta to base, unless that would make more than limit bytes.
func patch(base, delta string, limit int64) (string, error) {
	baseSize, size, ops, err := deltaHeader(delta)
	switch {
	case err != nil || baseSize != int64(len(base)):
		return "", ErrDamaged
	case size > limit:
		return "", ErrCostly
	}
	out := make([]byte, 0, size)
	for ops != "" {
		var piece string
		if piece, ops = nextPiece(base, ops); piece == "" || len(piece) > cap(out)-len(out) {
			return "", ErrDamaged
		}
		out = append(out, piece...)
	}
	if len(out) != cap(out) {
		return "", ErrDamaged
	}
	return frozen(out), nil
}

// nextPiece decodes one instruction: literal bytes, or a range of base. The
// piece is empty if the instruction is not valid.
func nextPiece(base, ops string) (piece, rest string) {
	op, rest := ops[0], ops[1:]
	if op < 0x80 {
		if int(op) > len(rest) {
			return "", ""
		}
		return rest[:op], rest[op:]
	}
	// Seven flags say which bytes follow of a 32-bit offset and a 24-bit length.
	var fields uint64
	for bit := range 7 {
		if op>>bit&1 == 0 {
			continue
		}
		if rest == "" {
			return "", ""
		}
		fields |= uint64(rest[0]) << (8 * bit)
		rest = rest[1:]
	}
	offset, length := fields&0xffffffff, fields>>32
	if length == 0 {
		length = 0x10000
	}
	if offset+length > uint64(len(base)) {
		return "", ""
	}
	return base[offset : offset+length], rest
}
