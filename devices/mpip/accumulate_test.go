package mpip

import (
	"bytes"
	"encoding/binary"
	"math"
	"testing"
)

func TestAccumulateArithmetic(t *testing.T) {
	infinity := math.Float64bits(math.Inf(1))
	for _, c := range []struct {
		element    Element
		operation  Operation
		x, y, want uint64
	}{
		{ElementInt8, OperationMax, 0xff, 1, 1},
		{ElementUint8, OperationMax, 0xff, 1, 0xff},
		{ElementInt16, OperationMin, 5, 0x8000, 0x8000},
		{ElementInt32, OperationSum, 0xffffffff, 3, 2},
		{ElementInt64, OperationProduct, 1<<64 - 2, 3, 1<<64 - 6},
		{ElementUint64, OperationMin, 1 << 63, 4, 4},
		{ElementUint16, OperationLogicalAnd, 0x100, 2, 1},
		{ElementUint16, OperationLogicalOr, 0, 0x100, 1},
		{ElementUint32, OperationLogicalXor, 8, 2, 0},
		{ElementUint32, OperationBitAnd, 12, 10, 8},
		{ElementUint32, OperationBitOr, 12, 10, 14},
		{ElementUint32, OperationBitXor, 12, 10, 6},
		{ElementFloat32, OperationSum, 0x3fc00000, 0x3fc00000, 0x40400000},
		{ElementFloat64, OperationProduct, infinity, 0, 0x7ff8000000000000},
		{ElementFloat64, OperationReplace, 1, infinity + 1, infinity + 1},
		{ElementInt32, OperationKeep, 7, 9, 7},
	} {
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			target, operand := make([]byte, c.element.size()), make([]byte, c.element.size())
			store(target, order, c.x)
			store(operand, order, c.y)
			(&access{operation: c.operation, element: c.element}).accumulate(target, operand, order)
			if got, old := load(target, order), load(operand, order); got != c.want || old != c.x {
				t.Errorf("%+v, %v: got %#x, and the old value %#x", c, order, got, old)
			}
		}
	}
}

func TestSwapOnlyIfEqual(t *testing.T) {
	for expected, want := range map[byte][]byte{2: {8, 9}, 3: {1, 2}} {
		target, operand := []byte{1, 2}, []byte{8, 9, 1, expected}
		(&access{operation: OperationSwapIfEqual, element: ElementUint16}).accumulate(target, operand, binary.LittleEndian)
		if !bytes.Equal(target, want) || !bytes.Equal(operand[:2], []byte{1, 2}) {
			t.Errorf("expecting %d: the target is %v and the result %v", expected, target, operand[:2])
		}
	}
}
