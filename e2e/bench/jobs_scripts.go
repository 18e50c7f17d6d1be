package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"tabwire/e2e/pgdocs"
)

// job is a task, with the shortest script for each tool. A script knows the task's words, the page on which it begins and HTML's
// own elements. Every other name must pass attempt.shown or attempt.ref.
type job struct {
	name                              string
	tabwire, agentBrowser, playwright func(*attempt)
	check                             func(*attempt) error
}

// outline is Playwright's shortest overview of a page: its tree with no refs and no addresses.
const outline = `(await p.locator('body').ariaSnapshot()).replace(/.*\/url:.*\n/g,'')`

func goTo(url string) string { return "await p.goto('" + url + "')" }

// A click may return before the app has answered, so every script that writes waits until its page is left.
func waitToLeave(ending string) string {
	return `wait --fn "!location.href.endsWith('` + ending + `')"`
}

func awaitLeaving(ending string) string {
	return "await p.waitForURL(u=>!u.href.endsWith('" + ending + "'))"
}

func fileAnIssue(f *forge) job {
	start := func(a *attempt) string { return f.page(a.repo) + "/issues/new" }
	return job{
		name: "file an issue",
		tabwire: func(a *attempt) {
			a.ourBatch("open "+start(a), "snapshot -i")
			a.ourBatch("form '"+a.shown("Title")+"="+issueTitle+"' '"+a.shown("Leave a comment")+"="+issueBody+"'",
				"select "+a.shown("Labels")+" bug", "click "+a.ref("Create Issue"), waitToLeave("new"))
		},
		agentBrowser: func(a *attempt) {
			a.theirBatch("open "+start(a), "snapshot -i")
			a.theirBatch("fill "+a.ref(`"Title"`)+" '"+issueTitle+"'", "fill "+a.ref("Leave a comment")+" '"+issueBody+"'",
				"find text "+a.shown("Labels")+" click", "find text bug click --exact", "click "+a.ref("Create Issue"), waitToLeave("new"), "get url")
		},
		playwright: func(a *attempt) {
			a.playwrightCode(goTo(start(a)), "return "+outline)
			a.playwrightCode(a.byRole("textbox", "Title")+".fill('"+issueTitle+"')", a.byRole("textbox", "Leave a comment")+".fill('"+issueBody+"')",
				"for(const t of['"+a.shown("Labels")+"','bug'])await p.getByText(t,{exact:true}).first().click()",
				a.byRole("button", "Create Issue")+".click()", awaitLeaving("new"))
		},
		check: func(a *attempt) error { return f.checkIssue(a.repo) },
	}
}

func reviewADiff(f *forge) job {
	start := func(a *attempt) string { return f.page(a.repo) + "/pulls/1/files" }
	verdict := func(a *attempt) string {
		a.shown(faultyLine)
		return "'" + reviewText + "'"
	}
	return job{
		name: "review a diff",
		tabwire: func(a *attempt) {
			// Its list of controls lacks the diff's signs, which the peers' lists have.
			a.ourBatch("open "+start(a), "read", "snapshot -i")
			a.ours("agent_browser", map[string]any{"args": []any{"click", a.ref(`button "Review"`)}})
			a.ourBatch("fill "+a.ref("Review comment")+" "+verdict(a), "click "+a.ref("Request changes"), waitToLeave("files"))
		},
		agentBrowser: func(a *attempt) {
			a.theirBatch("open "+start(a), "snapshot -i")
			a.theirsThroughGrep("textbox|button", "batch", "click "+a.ref(`button "Review"`), "snapshot -i")
			a.theirBatch("fill "+a.ref("Review comment")+" "+verdict(a), "click "+a.ref("Request changes"), waitToLeave("files"), "get url")
		},
		playwright: func(a *attempt) {
			a.playwrightCode(goTo(start(a)), "return "+outline)
			a.playwrightCode(a.byRole("button", "Review")+".click()", "return (await p.locator('body').ariaSnapshot()).match(/(textbox|button) .*/g).join()")
			a.playwrightCode(a.byRole("textbox", "Review comment")+".fill("+verdict(a)+")", a.byRole("button", "Request changes")+".click()", awaitLeaving("files"))
		},
		check: func(a *attempt) error { return f.checkReview(a.repo) },
	}
}

func editAFile(f *forge) job {
	const editor = "/_edit/main/cart.py"
	start := func(a *attempt) string { return f.page(a.repo) + editor }
	// Through the editor's own object, no tool has to read the file or write it out. tabwire's `get value` and `fill` take a call more.
	const findEditor = "Object.keys(window).filter(k=>/editor/i.test(k))"
	replace := func(a *attempt) string {
		return "(e=>e.setValue(e.getValue().replace('" + oldLine + "','" + newLine + "')))(" + a.shown("codeEditors") + "[0])"
	}
	oldValue := strings.TrimPrefix(oldLine, "TAX = ")
	return job{
		name: "edit a file",
		tabwire: func(a *attempt) {
			a.ourBatch("open "+start(a), "wait --text "+oldValue, "snapshot -i", "eval "+findEditor)
			a.ourBatch(`eval "`+replace(a)+`"`, "fill "+a.ref("Update cart.py")+" '"+commitMessage+"'", "click "+a.ref(`button "Commit Changes"`),
				waitToLeave(editor))
		},
		agentBrowser: func(a *attempt) {
			a.theirBatch("open "+start(a), "wait --text "+oldValue, "snapshot -i", "eval "+findEditor)
			a.theirBatch(`eval "`+replace(a)+`"`, "fill "+a.ref("Update cart.py")+" '"+commitMessage+"'", "click "+a.ref(`button "Commit Changes"`),
				waitToLeave(editor), "get url")
		},
		playwright: func(a *attempt) {
			a.playwrightCode(goTo(start(a)), "await p.getByText('"+oldValue+"').filter({visible:true}).waitFor()", "return "+outline+"+await p.evaluate(()=>"+findEditor+")")
			a.playwrightCode("await p.evaluate(()=>"+replace(a)+")", a.byRole("textbox", "Update cart.py")+".fill('"+commitMessage+"')",
				a.byRole("button", "Commit Changes")+".click()", awaitLeaving(editor))
		},
		check: func(a *attempt) error { return f.checkEdit(a.repo) },
	}
}

// fetchPage is the peers' way to another page of a site within one script.
const fetchPage = "const get=async u=>new DOMParser().parseFromString(await(await fetch(u)).text(),'text/html');"

func exportAList(f *forge) job {
	start := f.page(f.listed) + "/issues"
	const links = "[...new Set([...document.links].filter(a=>a.checkVisibility()).map(a=>a.innerText.trim()+' '+a.getAttribute('href')))].join()"
	gather := func(a *attempt) string {
		a.shown("/issues/65")
		return "async()=>{" + fetchPage + "let rows=[],d=document;while(d){const l=[...d.links];" +
			"for(const a of l)if(/issues.[0-9]+$/.test(a.href)&&a.text.trim()[0]!='#')rows.push({title:a.text.trim(),url:a.href});" +
			"const n=l.find(a=>a.text.trim()=='" + a.shown("Next") + "');d=n&&await get(n.href)}return rows}"
	}
	return job{
		name:    "export a list",
		tabwire: func(a *attempt) { a.ourBatch("open "+start, "collect --out "+a.file) },
		agentBrowser: func(a *attempt) {
			a.theirBatch("open "+start, `eval "`+links+`"`)
			a.theirsToFile("eval", "("+gather(a)+")()")
		},
		playwright: func(a *attempt) {
			a.playwrightCode(goTo(start), "return p.evaluate(()=>"+links+")")
			// It writes only below its working folder.
			a.file = filepath.Join(a.scratch, filepath.Base(a.file))
			a.playwrightTool("browser_evaluate", map[string]any{"function": gather(a), "filename": a.file})
		},
		check: func(a *attempt) error {
			var rows []map[string]string
			text, err := os.ReadFile(a.file)
			return errors.Join(err, json.Unmarshal(text, &rows), f.checkExport(rows))
		},
	}
}

func findAFact(front string) job {
	question := pgdocs.Questions[1]
	// The question names a setting, which the peers look up in the manual's own index.
	lookUp := func(a *attempt) string {
		return "async()=>{" + fetchPage + "const find=(d,f)=>[...d.links].find(f).href," +
			"u=find(await get(find(document,a=>a.text=='" + a.shown("Index") + "')),a=>a.parentNode.textContent.trim().startsWith('max_connections'))," +
			"t=(await get(u)).body.textContent;return t.substr(t.indexOf('max_connections'),1000)}"
	}
	return job{
		name: "find a fact",
		tabwire: func(a *attempt) {
			// A new session has no index from an earlier round.
			if a.session, a.err = a.chrome.Connect(filepath.Base(a.repo)); a.err != nil {
				return
			}
			defer a.session.Close()
			a.ours("visit_page", map[string]any{"url": front, "site": true, "find": question.Text, "maxChars": 1500})
		},
		agentBrowser: func(a *attempt) {
			a.theirBatch("open "+front, "read")
			a.theirs("eval", "("+lookUp(a)+")()")
		},
		playwright: func(a *attempt) {
			a.playwrightCode(goTo(front), "return p.innerText('body')")
			a.playwrightTool("browser_evaluate", map[string]any{"function": lookUp(a)})
		},
		check: func(a *attempt) error {
			a.shown(question.Words)
			return a.err
		},
	}
}
