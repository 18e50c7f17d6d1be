package pdf

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
)

// handle is an address in PDFium's memory, or a number that it takes or gives.
type handle = uint64

type function interface {
	CallWithStack(ctx context.Context, stack []uint64) error
}

type memory interface {
	Read(offset, size uint32) ([]byte, bool)
}

// engine calls PDFium's C functions. go-pdfium's own wrappers allocate and lock in every call, and a page takes several for each character.
// A call that fails panics, and Reader.run turns that into the document's error.
type engine struct {
	ctx       context.Context
	lookUp    reflect.Value
	functions map[string]function
	memory    memory
	stack     [12]uint64
	// out is room for the values that a function gives through pointers.
	out handle
}

const outBytes = 4096

// newEngine needs reflection because the types behind GetImplementation are internal to go-pdfium.
func newEngine(ctx context.Context, instance pdfium.Pdfium) *engine {
	implementation := reflect.ValueOf(instance.GetImplementation())
	e := &engine{ctx: ctx, lookUp: implementation.MethodByName("Fn"), functions: map[string]function{}}
	e.memory = implementation.Elem().FieldByName("Module").MethodByName("Memory").Call(nil)[0].Interface().(memory)
	e.out = e.allocate(outBytes)
	return e
}

func (e *engine) function(name string) function {
	found, ok := e.functions[name]
	if !ok {
		found = e.lookUp.Call([]reflect.Value{reflect.ValueOf(name)})[0].Interface().(function)
		e.functions[name] = found
	}
	return found
}

func (e *engine) invoke(f function, args ...handle) uint64 {
	copy(e.stack[:], args)
	if err := f.CallWithStack(e.ctx, e.stack[:]); err != nil {
		panic(errors.New("the reader ran out of memory or broke down on it"))
	}
	return e.stack[0]
}

// call is for a function that returns a pointer, a flag or nothing.
func (e *engine) call(name string, args ...handle) handle {
	return handle(uint32(e.invoke(e.function(name), args...)))
}

func (e *engine) ok(name string, args ...handle) bool { return e.call(name, args...) != 0 }

func (e *engine) integer(name string, args ...handle) int { return int(int32(e.call(name, args...))) }

func (e *engine) float(name string, args ...handle) float64 {
	return float64(math.Float32frombits(uint32(e.call(name, args...))))
}

func (e *engine) allocate(size int) handle {
	address := e.call("malloc", handle(size))
	if address == 0 {
		panic(errors.New("the reader ran out of memory on it"))
	}
	return address
}

// bytes is a view of PDFium's memory, which holds until the next call.
func (e *engine) bytes(address handle, size int) []byte {
	view, _ := e.memory.Read(uint32(address), uint32(size))
	return view
}

// outFloat is the nth C float in out.
func (e *engine) outFloat(n int) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(e.bytes(e.out+handle(4*n), 4))))
}

// outDouble is the nth C double in out.
func (e *engine) outDouble(n int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(e.bytes(e.out+handle(8*n), 8)))
}

// key puts a short name at the end of out.
func (e *engine) key(name string) handle {
	address := e.out + outBytes - handle(len(name)+1)
	copy(e.bytes(address, len(name)+1), name+"\x00")
	return address
}

// buffer is for a function whose last arguments are a buffer and its size, and that returns the size that it needs.
func (e *engine) buffer(name string, args ...handle) string {
	const longest = 1 << 20
	size := e.integer(name, append(args, 0, 0)...)
	if size <= 0 || size > longest {
		return ""
	}
	address := e.allocate(size)
	defer e.call("free", address)
	e.call(name, append(args, address, handle(size))...)
	return string(e.bytes(address, size))
}

// text is buffer for UTF-16 with a final zero.
func (e *engine) text(name string, args ...handle) string {
	raw := e.buffer(name, args...)
	var units []uint16
	for i := 0; i+3 < len(raw); i += 2 {
		units = append(units, uint16(raw[i])|uint16(raw[i+1])<<8)
	}
	return string(utf16.Decode(units))
}
