package pdf

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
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

// withEngine loads PDFium for one job and unloads it afterwards, so that an idle host does not pay for it.
func (r *Reader) withEngine(ctx context.Context, job func(pdfium.Pdfium) (*Document, error)) (*Document, error) {
	select {
	case r.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	var (
		document *Document
		err      error
		done     = make(chan struct{})
	)
	// Compiling cannot be interrupted. A caller that gives up leaves it to finish and fill the cache.
	go func() {
		document, err = r.run(ctx, job)
		close(done)
		runtime.GC() // pooled buffers and finalizers take two collections to go
		debug.FreeOSMemory()
		<-r.turn
	}()
	select {
	case <-done:
		if ctx.Err() == nil {
			return document, err
		}
	case <-ctx.Done():
	}
	return nil, ctx.Err()
}

func (r *Reader) run(ctx context.Context, job func(pdfium.Pdfium) (*Document, error)) (*Document, error) {
	settings := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(memoryLimitPages).
		WithCloseOnContextDone(true)
	// Without a usable cache folder every document is merely slower.
	if cache, err := wazero.NewCompilationCacheWithDir(r.cacheDir); err == nil {
		defer cache.Close(context.WithoutCancel(ctx))
		settings = settings.WithCompilationCache(cache)
	}
	pool, err := webassembly.Init(webassembly.Config{
		Context:       ctx,
		MaxTotal:      1,
		RuntimeConfig: settings,
		FSConfig:      wazero.NewFSConfig(), // the default mounts the whole disk
		Stdout:        io.Discard,           // the host's own is its link to Chrome
		Stderr:        io.Discard,
	})
	if err != nil {
		return nil, fmt.Errorf("loading the PDF reader: %w", err)
	}
	defer pool.Close()
	engine, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("starting the PDF reader: %w", err)
	}
	return job(engine)
}
