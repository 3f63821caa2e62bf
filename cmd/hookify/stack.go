package main

// growStack makes the runtime allocate a 64 KiB stack for the calling goroutine while that has few frames. Otherwise it
// doubles the stack three times during an event, and each copy reads the executable's tables for every frame.
// index must be negative, so that the frame is never written.
//
//go:noinline
func growStack(index int) byte {
	if index < 0 {
		return 0
	}
	var frame [48 << 10]byte
	frame[index] = 1
	return frame[index/2]
}
