package runtime

import (
	"context"
	"iter"
	"sync/atomic"
)

// Watch runs load on a fresh copy of library and yields what it returns, at once and then whenever anything
// changes that was read, listed or looked for through that copy, even after load returned. It ends with ctx.
//
// What load makes of files that change under it is dropped, so load should have no other effect. On Disk a
// save is noticed within milliseconds. Any other file system is polled, and must be safe for concurrent use.
func Watch[T any](ctx context.Context, library *Library, load func(*Library) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		files := library.finder().FS
		notices := newNotifier(files, library.finder().Dir)
		defer notices.close()
		for {
			seen := newRecorder(files)
			value, err := load(&Library{FS: seen, Dir: library.Dir, Path: library.Path, Builtin: library.Builtin})
			notices.follow(seen) // before the next look, so that no change falls between the two
			var again bool
			if seen.compare(byStamp) == unchanged {
				again = yield(value, err) && notices.awaitChange(ctx, seen)
			} else {
				notices.rest(ctx, seen)
				again = ctx.Err() == nil
			}
			if !again {
				return
			}
		}
	}
}

// Live holds the last good result of a load that is repeated as by Watch. It is safe for concurrent use.
type Live[T any] struct{ current atomic.Pointer[Version[T]] }

// Version is the state of a Live after one load.
type Version[T any] struct {
	Value    T               // from the last load that succeeded; zero if none has
	Err      error           // from the latest load; Value is stale unless this is nil
	Replaced <-chan struct{} // closed when there is a newer Version
}

// NewLive loads once, and then again in the background at every change until ctx ends.
func NewLive[T any](ctx context.Context, library *Library, load func(*Library) (T, error)) *Live[T] {
	live, first := &Live[T]{}, make(chan struct{})
	live.current.Store(&Version[T]{Err: context.Canceled}) // seen only if ctx ends before any load holds
	go func() {
		replaced := first
		for value, err := range Watch(ctx, library, load) {
			if err != nil {
				value = live.Current().Value
			}
			next := make(chan struct{})
			live.current.Store(&Version[T]{value, err, next})
			close(replaced)
			replaced = next
		}
		if replaced == first {
			close(first)
		}
	}()
	<-first
	return live
}

// Current returns the newest Version.
func (l *Live[T]) Current() Version[T] { return *l.current.Load() }

// LoadLive is Load, kept up to date until ctx ends. Readers always get a whole Ruleset: the last that had no mistake.
func (l *Library) LoadLive(ctx context.Context, names ...string) *Live[*Ruleset] {
	return NewLive(ctx, l, func(fresh *Library) (*Ruleset, error) { return fresh.Load(names...) })
}
