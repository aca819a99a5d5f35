//go:build browser

package console_test

import (
	"flag"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

var shots = flag.String("shots", "", "a folder in which to save a picture of each page that is inspected")

// axeScript is put there by `make web-tools`.
const axeScript = "../../../build/node_modules/axe-core/axe.min.js"

var (
	laptop = chromedp.EmulateViewport(1280, 800)
	phone  = chromedp.EmulateViewport(phoneWidth, 844, chromedp.EmulateMobile, chromedp.EmulateTouch)
)

const phoneWidth = 390

// inspect checks the page as it is now, on a phone in dark colours and on a laptop in light ones.
// It must pass axe, fit the window's width, and have targets large enough for a finger.
func (b *tab) inspect(name string) {
	b.t.Helper()
	if !evaluate[bool](b, "'axe' in window") {
		script, err := os.ReadFile(axeScript)
		if err != nil {
			b.t.Fatalf("run make web-tools: %v", err)
		}
		evaluate[bool](b, string(script)+"\n;true")
	}
	b.do(phone)
	b.prefer("dark")
	if width := evaluate[int](b, "document.documentElement.scrollWidth"); width > phoneWidth {
		b.t.Errorf("%s is %d px wide on a phone", name, width)
	}
	b.audit(name + "-phone")
	// A toast may lie over a target for a moment.
	b.run(`document.getElementById('toasts').style.display = 'none'`)
	b.wantNoViolations(name+"-phone", "runOnly: ['target-size']")
	b.run(`document.getElementById('toasts').style.display = ''`)
	b.do(laptop)
	b.prefer("light")
	b.audit(name)
}

func (b *tab) prefer(colours string) {
	b.t.Helper()
	scheme := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: colours}}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: scheme})
	b.Must(err)
}

func (b *tab) audit(name string) {
	b.t.Helper()
	// A dialog stays busy while another asks a further question.
	b.until(`!document.querySelector('[aria-busy=true]:not(dialog:has(~ dialog) *)')`)
	// Contrast is measured once nothing is fading in.
	b.until(`!document.getAnimations().some((animation) => animation instanceof CSSTransition)`)
	b.wantNoViolations(name, "")
	if *shots != "" {
		b.photograph(filepath.Join(*shots, name+".png"))
	}
}

func (b *tab) wantNoViolations(name, options string) {
	b.t.Helper()
	violations := `axe.run({resultTypes: ['violations'], ` + options + `}).then(({violations}) => violations.flatMap(
		(rule) => rule.nodes.slice(0, 3).map((node) => [rule.id, node.html, node.failureSummary].join('\n'))))`
	for _, violation := range evaluate[[]string](b, violations) {
		b.t.Errorf("%s breaks the rule %s", name, violation)
	}
}

// photograph saves the whole page as a PNG file.
func (b *tab) photograph(path string) {
	b.t.Helper()
	const lossless = 100
	picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(lossless))
	b.Must(err)
	b.Must(os.MkdirAll(filepath.Dir(path), 0o750))
	b.Must(os.WriteFile(path, picture, 0o600))
}
