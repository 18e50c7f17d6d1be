package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var manual = flag.String("pdf", "/usr/share/doc/valgrind/valgrind_manual.pdf.gz", "pdf: a long manual, which may be gzipped")

// pdfTime compares a running host with a whole run of pdftotext, on a local file.
func pdfTime() ([]row, error) {
	read := readGzip
	if !strings.HasSuffix(*manual, ".gz") {
		read = func(path string) (string, error) {
			data, err := os.ReadFile(path)
			return string(data), err
		}
	}
	data, err := read(*manual)
	if _, missing := exec.LookPath("pdftotext"); err != nil || missing != nil {
		return nil, fmt.Errorf("%w; install Debian's valgrind and poppler-utils, or name a PDF with -pdf", errors.Join(err, missing))
	}
	s := &stage{}
	defer s.close()
	if err := s.startTabwire(); err != nil {
		return nil, err
	}
	path := filepath.Join(s.scratch, "manual.pdf")
	if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
		return nil, err
	}
	ours := func(args ...string) func() (string, error) {
		return func() (string, error) { return s.commandLine(append([]string{"read", path}, args...)...) }
	}
	finishes, err := race(5, " the ",
		entrant{"first", ours()},
		entrant{"whole", ours("--max-chars", "0")},
		entrant{"pdftotext", func() (string, error) { return output(exec.Command("pdftotext", path, "-")) }})
	if err != nil {
		return nil, err
	}
	compared := func(measure, name string, worst float64) row {
		return row{measure: measure, ours: ms(finishes[name].time), peers: listTimes(finishes, "pdftotext")}.
			judged(finishes[name].time.Seconds()/finishes["pdftotext"].time.Seconds(), worst)
	}
	memory, err := s.memoryRow("  peak memory of the host", "VmHWM", 200)
	return []row{compared("a long PDF, first budget", "first", 1), compared("  all of it", "whole", 4), memory}, err
}
