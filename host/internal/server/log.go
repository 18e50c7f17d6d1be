package server

import (
	"log/slog"
	"os"
	"path/filepath"

	"gopkg.in/natefinch/lumberjack.v2"

	"tabwire/bridge/home"
)

// logTo sends the host's own troubles to a bounded file. It holds no URL and no page text, and failing to write it is harmless.
func logTo(dir home.Dir) {
	_ = os.MkdirAll(dir.Logs(), 0o700) // lumberjack would make it readable by all
	file := &lumberjack.Logger{Filename: filepath.Join(dir.Logs(), "host.log"), MaxSize: 1, MaxBackups: 1}
	slog.SetDefault(slog.New(slog.NewTextHandler(file, nil)))
}
