package puppet

import (
	"encoding/binary"
	"slices"
)

// The types of a value, as GGUF numbers them.
const (
	typeUint32 uint32 = 4 + iota
	typeInt32
	typeFloat32
	typeBool
	typeString
	typeArray
)

// gguf collects the three sections of a version 3 GGUF file.
type gguf struct {
	meta, index, data []byte
	keys, tensors     uint64
}

func (g *gguf) set(key string, kind uint32, value []byte) {
	g.keys++
	g.meta = slices.Concat(g.meta, texts(key), pack(kind), value)
}

func (g *gguf) setInt(key string, value int)       { g.set(key, typeUint32, pack(uint32(value))) }
func (g *gguf) setFloat(key string, value float32) { g.set(key, typeFloat32, pack(value)) }
func (g *gguf) setBool(key string, value bool)     { g.set(key, typeBool, pack(value)) }
func (g *gguf) setString(key, value string)        { g.set(key, typeString, texts(value)) }

func (g *gguf) setInts(key string, values []int32) {
	g.set(key, typeArray, slices.Concat(pack(typeInt32), pack(uint64(len(values))), pack(values...)))
}

func (g *gguf) setStrings(key string, values []string) {
	g.set(key, typeArray, slices.Concat(pack(typeString), pack(uint64(len(values))), texts(values...)))
}

// tensor adds a float32 tensor, innermost dimension first. Nil means zeros.
func (g *gguf) tensor(name string, values []float32, dims ...int) {
	const tensorF32 uint32 = 0
	g.tensors++
	g.index = slices.Concat(g.index, texts(name), pack(uint32(len(dims))))
	size := 1
	for _, d := range dims {
		g.index = append(g.index, pack(uint64(d))...)
		size *= d
	}
	if values == nil {
		values = make([]float32, size)
	}
	g.index = slices.Concat(g.index, pack(tensorF32), pack(uint64(len(g.data))))
	g.data = align(append(g.data, pack(values...)...))
}

func (g *gguf) bytes() []byte {
	return append(align(slices.Concat([]byte("GGUF"), pack(uint32(3)), pack(g.tensors, g.keys), g.meta, g.index)), g.data...)
}

func pack[T bool | int32 | uint32 | uint64 | float32](values ...T) []byte {
	packed, _ := binary.Append(nil, binary.LittleEndian, values) // Each of these types has a fixed size.
	return packed
}

// texts puts each string after its length.
func texts(values ...string) []byte {
	var packed []byte
	for _, s := range values {
		packed = append(append(packed, pack(uint64(len(s)))...), s...)
	}
	return packed
}

func align(b []byte) []byte {
	return append(b, make([]byte, -len(b)&31)...)
}
