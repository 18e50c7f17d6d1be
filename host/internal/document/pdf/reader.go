package pdf

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	pdfium "github.com/klippa-app/go-pdfium/experimental/wazy"
	"github.com/samyfodil/wazy"
	"github.com/samyfodil/wazy/api"
)

const memoryLimitPages = 1 << 30 / (64 << 10)

// Reader reads PDFs, one at a time.
type Reader struct {
	cacheDir string
	// turn admits one document, which bounds memory and has PDFium compiled only once.
	turn chan struct{}
}

// NewReader returns a Reader that keeps PDFium's compiled code in cacheDir. Compiling takes seconds, and loading a fraction of one.
func NewReader(cacheDir string) *Reader {
	return &Reader{cacheDir: cacheDir, turn: make(chan struct{}, 1)}
}

// Prepare compiles PDFium, so that the first document does not wait for it.
func (r *Reader) Prepare(ctx context.Context) error {
	_, err := withEngine(ctx, r, func(*engine) (struct{}, error) { return struct{}{}, nil })
	return err
}

// withEngine loads PDFium for one job and unloads it afterwards, so that an idle host does not pay for it.
func withEngine[T any](ctx context.Context, r *Reader, job func(*engine) (T, error)) (T, error) {
	var none T
	select {
	case r.turn <- struct{}{}:
	case <-ctx.Done():
		return none, ctx.Err()
	}

	var (
		result T
		err    error
		done   = make(chan struct{})
	)
	// Compiling cannot be interrupted. A caller that gives up leaves it to finish and fill the cache.
	go func() {
		err = r.run(ctx, func(e *engine) (err error) {
			result, err = job(e)
			return err
		})
		close(done)
		runtime.GC() // pooled buffers and finalizers take two collections to go
		debug.FreeOSMemory()
		<-r.turn
	}()
	select {
	case <-done:
		if ctx.Err() == nil {
			return result, err
		}
	case <-ctx.Done():
	}
	return none, ctx.Err()
}

// run uses wazy, since wazero's compiled code is four times slower once it can be interrupted.
func (r *Reader) run(ctx context.Context, job func(*engine) error) (err error) {
	lasting := context.WithoutCancel(ctx)
	settings := wazy.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | api.CoreFeatureExceptionHandling).
		WithMemoryLimitPages(memoryLimitPages)
	// Without a usable cache folder every document is merely slower.
	if cache, err := wazy.NewCompilationCacheWithDir(r.cacheDir); err == nil {
		defer cache.Close(lasting)
		settings = settings.WithCompilationCache(cache)
	}
	pool, err := pdfium.Init(pdfium.Config{
		Context:       api.WithCompilationWorkers(lasting, min(runtime.NumCPU(), 4)),
		MaxTotal:      1,
		RuntimeConfig: settings,
		FSConfig:      wazy.NewFSConfig(), // the default mounts the whole disk
		Stdout:        io.Discard,         // the host's own is its link to Chrome
		Stderr:        io.Discard,
	})
	if err != nil {
		return fmt.Errorf("loading the PDF reader: %w", err)
	}
	defer pool.Close()
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return fmt.Errorf("starting the PDF reader: %w", err)
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(cause)
		}
	}()
	return job(newEngine(ctx, instance))
}
