package files

import (
	"crypto/sha256"
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"testing"

	"tabwire/e2e/rig"
	"tabwire/webext"
)

// noise is the same in every run, and has every byte in it.
func noise(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content) // it never fails
	return content
}

func receipt(name, mediaType string, content []byte) string {
	return fmt.Sprintf("%s %s %d %.8x", name, mediaType, len(content), sha256.Sum256(content))
}

// receipts describes each file of a multipart request.
func receipts(r *http.Request) (found []string) {
	parts, err := r.MultipartReader()
	for err == nil {
		part, next := parts.NextPart()
		if err = next; err == nil && part.FileName() != "" {
			content, _ := io.ReadAll(part) // a cut file gives another receipt
			found = append(found, receipt(part.FileName(), part.Header.Get("Content-Type"), content))
		}
	}
	return found
}

func echoFiles(w http.ResponseWriter, r *http.Request) {
	page("<p id=got>"+html.EscapeString(strings.Join(receipts(r), "; ")))(w, r)
}

// denyFileAccess turns off "Allow access to file URLs", which Chrome turns on for an extension given on its command line.
func denyFileAccess(t *testing.T, chrome *rig.Chrome) {
	isAllowed := func() (allowed bool) {
		chrome.InWorker(t, "chrome.extension.isAllowedFileSchemeAccess()", &allowed)
		return allowed
	}
	if !isAllowed() {
		return
	}
	before := chrome.Hosts()[0].PID
	if err := chrome.Send("", "Target.createTarget", map[string]any{"url": "chrome://extensions"}, nil); err != nil {
		t.Fatal(err)
	}
	session, detach := chrome.Attach(t, "page", "chrome://extensions")
	defer detach()
	rig.Eventually(t, "the switch is off", func() bool {
		return chrome.Evaluate(session, `chrome.developerPrivate.updateExtensionConfiguration({extensionId: "`+webext.ID+`", fileAccess: false})`, nil) == nil
	})
	rig.Eventually(t, "the extension has reloaded", func() bool {
		hosts := chrome.Hosts()
		return len(hosts) == 1 && hosts[0].PID != before
	})
	if isAllowed() {
		t.Fatal("the extension may still read files")
	}
}

func TestLargeFilesSurviveANativeSubmitWithFileAccessOff(t *testing.T) {
	denyFileAccess(t, rig.Shared(t))
	a := onSite(t, rig.Paths{"/take": echoFiles, "/": page(`<form method=post action=/take enctype=multipart/form-data>
		<label>Papers <input type=file name=papers multiple></label><button>Send</button></form>`)})
	large := noise(5<<20 + 1)
	a.write("in/scan.pdf", large)
	a.write("été 日本.txt", nil)
	a.Says("✓ Attached scan.pdf (5242881 bytes), été 日本.txt (0 bytes) to", "upload", "Papers", "in/scan.pdf", a.path("été 日本.txt"))
	a.Says("/take", "click", "Send")
	a.Is(receipt("scan.pdf", "application/pdf", large)+"; "+receipt("été 日本.txt", "text/plain", nil), "get", "text", "#got")
}

func TestHiddenInputsAndChooserButtons(t *testing.T) {
	t.Parallel()
	const show = `<p id=got></p><script>
		const show = how => async ({ target: { files: [file] } }) => { parent.postMessage(how + " " + await file.text(), "*") };
		onmessage = ({ data }) => { got.textContent = data };
		const detached = how => Object.assign(document.createElement("input"), { type: "file", onchange: show(how) }).click();
	</script>`
	other := strings.Replace(rig.Loopback(t, page(show+`<button onclick="detached('framed')">In a frame</button>`)), "127.0.0.1", "localhost", 1)
	a := onPage(t, show+`<input type=file id=plain hidden onchange="show('hidden')(event)">
		<label>Browse<input type=file style="display:none" onchange="show('label')(event)"></label>
		<input type=file id=far hidden onchange="show('button')(event)"><p><button onclick="far.click()">Choose</button>
		<p><button onclick="detached('detached')">Import</button>
		<p><button onclick="setTimeout(detached, 200, 'late')">Later</button><div id=host></div>
		<script>
			const root = host.attachShadow({ mode: "closed" });
			root.innerHTML = "<p><button>Shadowed</button></p><input type=file hidden>";
			root.lastChild.onchange = show("shadow");
			root.querySelector("button").onclick = () => root.lastChild.click();
		</script><iframe src="`+other+`"></iframe>`)
	a.write("note.txt", []byte("hello"))
	for _, way := range [][2]string{
		{"#plain", "hidden"}, {"Browse", "label"}, {"Choose", "button"}, {"Import", "detached"},
		{"Later", "late"}, {"Shadowed", "shadow"}, {"In a frame", "framed"},
	} {
		a.Says("✓ Attached note.txt (5 bytes)", "upload", way[0], "note.txt")
		a.OK("wait", "--text", way[1]+" hello")
	}
	a.Says("upload", "click", "Choose")
}

func TestUploadsThatCannotWork(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<input type=file id=one accept="image/*"><input type=file id=off disabled>
		<input type=file id=folder webkitdirectory><p><button>Nothing</button>`)
	a.write("a.txt", []byte("a"))
	a.write("huge", nil)
	a.must(os.Truncate(a.path("huge"), 600<<20))

	a.Fails("not_found", a.path("b.txt"), "upload", "#one", "b.txt")
	a.Fails("bad_input", "not an ordinary file", "upload", "#one", ".")
	a.Fails("too_large", "512 MB", "upload", "#one", "huge")
	a.Fails("not_actionable", "takes one file, not 2", "upload", "#one", "a.txt", "a.txt")
	a.Fails("not_actionable", "disabled", "upload", "#off", "a.txt", "--timeout", "200")
	a.Fails("not_actionable", "a folder", "upload", "#folder", "a.txt")
	a.Fails("not_actionable", "asked for no file", "upload", "Nothing", "a.txt")
	a.Is("0", "eval", "one.files.length")
	a.Says("asks for image/*, so the site may refuse a.txt", "upload", "#one", "a.txt")
}
