// Package pgdocs finds PostgreSQL's manual, as Debian packages it, and holds plain questions about it.
package pgdocs

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Question is answered by a passage that is from one of the pages and holds the words.
type Question struct {
	Text, Words string
	Pages       []string
}

// Questions were written before the search was.
var Questions = []Question{
	{"How do I build an index without locking out writes?", "CONCURRENTLY", []string{"sql-createindex.html", "indexes-intro.html"}},
	{"What is the default value of max_connections?", "typically 100", []string{"runtime-config-connection.html"}},
	{"How do I delete rows using information from another table?", "USING", []string{"sql-delete.html"}},
	{"What is the difference between json and jsonb?", "decomposed binary", []string{"datatype-json.html"}},
	{"What is the default transaction isolation level?", "read committed", []string{"transaction-iso.html", "sql-set-transaction.html", "runtime-config-client.html"}},
	{"How can I restore a dump made with pg_dump?", "restore", []string{"backup-dump.html", "app-pgrestore.html", "app-pgdump.html"}},
	{"What is the maximum number of columns in a table?", "600", []string{"limits.html", "ddl-basics.html", "sql-createtable.html"}},
	{"How do I cancel a running query of another session?", "pg_cancel_backend", []string{"functions-admin.html"}},
	{"What permissions must the password file have?", "0600", []string{"libpq-pgpass.html"}},
	{"How do I insert a row or update it if it already exists?", "ON CONFLICT", []string{"sql-insert.html", "plpgsql-control-structures.html"}},
}

// Passage is one of the passages that `read --site --find --json` gives.
type Passage struct{ URL, Heading, Text string }

// IsAnswered reports whether one of the passages answers the question.
func (q Question) IsAnswered(passages []Passage) bool {
	return slices.ContainsFunc(passages, func(p Passage) bool {
		text := strings.ToLower(strings.ReplaceAll(p.Heading+" "+p.Text, `\`, ""))
		return slices.Contains(q.Pages, filepath.Base(p.URL)) && strings.Contains(text, strings.ToLower(q.Words))
	})
}

// Site serves the manual, whose front page is /docs/index.html.
func Site() (http.Handler, error) {
	folders, _ := filepath.Glob("/usr/share/doc/postgresql-doc-*/html") // the pattern is valid
	if folder := os.Getenv("POSTGRESQL_MANUAL"); folder != "" {
		folders = []string{folder}
	}
	if len(folders) == 0 {
		return nil, errors.New("PostgreSQL's manual is missing: run `e2e/need.sh postgresql-doc`, or set POSTGRESQL_MANUAL to its html folder")
	}
	return http.StripPrefix("/docs", http.FileServer(http.Dir(folders[len(folders)-1]))), nil
}
