package collect

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// fieldsOf yields the values of a protobuf message without decoding them. It stops where the message is cut off.
func fieldsOf(message []byte) iter.Seq2[protowire.Number, []byte] {
	return func(yield func(protowire.Number, []byte) bool) {
		for rest := message; len(rest) > 0; {
			number, kind, tagSize := protowire.ConsumeTag(rest)
			if tagSize < 0 {
				return
			}
			size := protowire.ConsumeFieldValue(number, kind, rest[tagSize:])
			if size < 0 {
				return
			}
			value := rest[tagSize : tagSize+size]
			if rest = rest[tagSize+size:]; kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			if !yield(number, value) {
				return
			}
		}
	}
}

// field returns the first value of a field, or nil.
func field(message []byte, wanted protowire.Number) []byte {
	for number, value := range fieldsOf(message) {
		if number == wanted {
			return value
		}
	}
	return nil
}
