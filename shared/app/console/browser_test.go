//go:build browser

package console_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine/duckdb"
)

const patience = 60 * time.Second

// tab is a Chromium tab on a hub's console. A script error, or anything that
// the page's security policy blocks, fails the test.
type tab struct {
	*site
	ctx context.Context
}

func newTab(t *testing.T, yaml string) *tab {
	t.Helper()
	return newSite(t, yaml).openTab()
}

func (s *site) openTab() *tab {
	t := s.t
	t.Helper()
	s.SQL = duckdb.New(s.DataDir, duckdb.Limits{})
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, closeBrowser := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages := chromedp.Console(ctx)
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		for message, err := range messages {
			// Some tests make the API refuse, which the browser logs with the status.
			if err == nil && isFault(message) {
				t.Errorf("the page logged: %s", message.Text)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		closeBrowser()
		<-drained
	})
	b := &tab{s, ctx}
	// The browser lives as long as the context of its first action.
	s.Must(chromedp.Do(ctx, laptop))
	return b
}

func isFault(m chromedp.ConsoleMessage) bool {
	refused := strings.Contains(m.Text, "responded with a status of")
	return m.Type == chromedp.ConsoleException || m.Type == chromedp.ConsoleError && !refused
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	b.Must(chromedp.Do(ctx, actions...))
}

// open goes to a page, such as "/jobs/1".
func (b *tab) open(page string) {
	b.t.Helper()
	b.run("location.hash = " + strconv.Quote(page))
}

// run runs a script once.
func (b *tab) run(script string) {
	b.t.Helper()
	evaluate[bool](b, "(async () => { "+script+"; return true; })()")
}

// evaluate returns the value of a script's expression, or of its promise.
func evaluate[T any](b *tab, expression string) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	b.Must(err)
	return value
}

// enter types text over what a control holds.
func (b *tab) enter(selector, text string) {
	b.t.Helper()
	b.with(selector, fmt.Sprintf(`e.focus(), e.select(), document.execCommand('insertText', false, %q)`, text))
}

// with runs a script on an element, e, until it gives true. A dialog that has just closed is still in the page.
func (b *tab) with(selector, script string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`((e) => e && (%s))(
		[...document.querySelectorAll(%q)].find((e) => !e.closest('dialog:not([open])')))`, script, selector))
}

// loseNext makes the page's next request whose address holds some text fail, as if the network had dropped it.
func (b *tab) loseNext(text string) {
	b.t.Helper()
	b.answerNext(text, `Promise.reject(new TypeError('Failed to fetch'))`)
}

// answerNext gives the page's next request whose address holds some text a script's promise for its answer.
func (b *tab) answerNext(text, promise string) {
	b.t.Helper()
	b.run(fmt.Sprintf(`const send = window.fetch;
		window.fetch = (url, options) => {
			if (!url.includes(%q)) return send(url, options);
			window.fetch = send;
			return %s;
		}`, text, promise))
}

// signInAs signs in with a new API token of a role.
func (b *tab) signInAs(role access.Role) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.url + "/#token=" + b.newToken(role)))
	b.see("(" + string(role) + ")")
}

func (b *tab) signIn() {
	b.t.Helper()
	b.do(chromedp.Navigate(b.url + "/#token=" + token))
	b.see("Overview", "Recent jobs")
}

// until waits for a script's expression to be true.
func (b *tab) until(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if met, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")")); met {
			return
		}
		if time.Now().After(deadline) {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			b.t.Fatalf("never true: %s\nThe page says:\n%s", expression, text)
		}
	}
}

// see waits for texts, and checks that the data's markup has made no element.
func (b *tab) see(texts ...string) {
	b.t.Helper()
	const loaded = `document.querySelector('main[aria-busy=false]')`
	for _, text := range texts {
		// On a busy machine, a toast may have gone by the time that the page has loaded.
		b.until(fmt.Sprintf(`(%s ? document.body : document.getElementById('toasts')).innerText.includes(%s)`,
			loaded, strconv.Quote(text)))
	}
	b.until(loaded + ` && !document.querySelector('main img, main script, #toasts img')`)
}

// click presses the last link, button or summary whose text starts so: a dialog's comes last.
func (b *tab) click(text string) {
	b.t.Helper()
	const outOfReach = `[inert], [aria-busy=true], [aria-disabled], dialog:not([open])`
	b.until(fmt.Sprintf(`((e) => e && (e.focus(), e.click(), true))(
		[...document.querySelectorAll('a, button:enabled, summary')]
		.findLast((e) => e.innerText.startsWith(%q) && !e.closest(%q)))`, text, outOfReach))
}

// press types a key once the page can take it.
func (b *tab) press(key string) {
	b.t.Helper()
	b.until(`!document.querySelector('[inert]')`)
	b.do(chromedp.KeyEvent(key))
}

// download clicks a link and returns the content of the file that it would save.
func (b *tab) download(text string) string {
	b.t.Helper()
	b.until(`(window.saved = null,
		URL.createObjectURL = (blob) => { blob.text().then((t) => { window.saved = t; }); return '#'; },
		HTMLAnchorElement.prototype.click = function () {
			if (!this.download) HTMLElement.prototype.click.call(this);
		})`)
	b.click(text)
	b.until("window.saved")
	return evaluate[string](b, "window.saved")
}

func (b *tab) upload(name, content string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), name)
	b.Must(os.WriteFile(path, []byte(content), 0o600))
	b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{path}))
}
