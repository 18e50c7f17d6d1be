//go:build apps

package apps

import (
	"crypto/rand"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

// prompt is what a terminal shows when its shell is ready.
const prompt = "ready>"

type jupyter struct {
	*server
	token string
}

var theJupyter struct {
	once sync.Once
	*jupyter
}

// sharedJupyter returns the package's JupyterLab.
func sharedJupyter(t *testing.T) *jupyter {
	t.Helper()
	theJupyter.once.Do(func() { theJupyter.jupyter = startJupyter(t) })
	if theJupyter.jupyter == nil {
		t.Fatal("JupyterLab did not start: see the first failure")
	}
	return theJupyter.jupyter
}

func startJupyter(t *testing.T) *jupyter {
	j := &jupyter{newServer(t), rand.Text()}
	j.Authorization = "token " + j.token
	process := j.Command("jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port="+j.Port, "--ServerApp.port_retries=0",
		"--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly")
	process.Env = append(process.Env, "JUPYTER_TOKEN="+j.token, "SHELL=/bin/sh")
	must(t, os.WriteFile(filepath.Join(j.Dir, ".profile"), []byte("PS1='"+prompt+" '"), 0o600))
	must(t, j.Start(process, "/api"))
	// Or every new workspace asks whether to fetch the news.
	j.call(t, http.MethodPut, "/lab/api/settings/@jupyterlab/apputils-extension:notification", object{"raw": `{"fetchNews": "false"}`}, nil)
	return j
}

// open returns an agent in a workspace of the test's own, at a path such as /tree/notes.txt.
func (j *jupyter) open(t *testing.T, path string) agent {
	t.Helper()
	a := newAgent(t)
	a.OK("open", j.URL+"/lab/workspaces/"+rand.Text()+path+"?token="+j.token)
	return a
}

func (j *jupyter) write(t *testing.T, name, text string) {
	t.Helper()
	j.call(t, http.MethodPut, "/api/contents/"+name, object{"type": "file", "format": "text", "content": text}, nil)
}

func (j *jupyter) read(t *testing.T, name string) string {
	t.Helper()
	var file struct{ Content string }
	j.call(t, http.MethodGet, "/api/contents/"+name+"?type=file&format=text", nil, &file)
	return file.Content
}
