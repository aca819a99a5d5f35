//go:build browser

package console_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// tabTo presses Tab until the focus is on something whose text starts so, and shows that it is.
func (b *tab) tabTo(text string) {
	b.t.Helper()
	const mostPresses = 80
	for range mostPresses {
		b.press(kb.Tab)
		if evaluate[bool](b, fmt.Sprintf(`document.activeElement.matches('a, button, summary')
			&& document.activeElement.textContent.startsWith(%q)`, text)) {
			b.until(`getComputedStyle(document.activeElement).outlineStyle !== 'none'`)
			return
		}
	}
	b.t.Fatalf("Tab never reaches %q", text)
}

// tap touches the middle of an element, which must not be covered there.
func (b *tab) tap(selector string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`((e) => e && !e.closest('[inert], [aria-busy=true]') && (e.scrollIntoView({block: 'center'}),
		((box) => e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)))(
		e.getBoundingClientRect())))(document.querySelector(%q))`, selector))
	b.do(chromedp.Tap(chromedp.CSS(selector)))
}

func TestFindingAndCorrectingARecordByKeyboardAlone(t *testing.T) {
	b := practiceTab(t)
	b.tabTo("Records")
	b.press(kb.Enter)
	b.until(`document.activeElement.name === 'text'`)
	b.press("costa cy" + kb.Enter)
	b.see("crm:HCP:5")
	b.tabTo("Cy Costa")
	b.press(kb.Enter)
	b.see("Values and their sources")

	b.tabTo("Correct first name")
	b.press(kb.Enter)
	b.until(`document.activeElement.name === 'first_name__v'`)
	b.press(kb.Escape)
	b.settle()
	const returned = `document.activeElement.textContent === 'Correct first name' && !document.activeElement.ariaDisabled`
	b.until(returned)
	b.press(kb.Enter)
	b.until(`document.activeElement.name === 'first_name__v'`)
	b.press(kb.End + "rus" + kb.Enter)
	b.see("Cyrus Costa", "Corrected by the steward")
	b.until(returned)
}

func TestDecidingTasksAndMatchingByTouch(t *testing.T) {
	b := practiceTab(t)
	b.do(phone)
	b.tap(`[name=task][value="4"]`)
	b.tap(".bulk .danger")
	b.tap("dialog .danger")
	b.see("Rejected 1 task", "3 tasks")
	b.tap(`a[href="#/suspects/3"]`)
	b.see("Task 3", "claimed by you")
	b.tap(".decision .primary")
	b.see("Merged into Ann Abara", "2 to review")

	b.tap(`nav a[href="#/match"]`)
	b.enter("[name=last_name__v]", "Okafor")
	b.enter("[name=primary_country__v]", "US")
	b.run(`document.getElementById('toasts').replaceChildren()`)
	b.tap("form .primary")
	b.see("Chidinma Okafor")
	b.until(`document.querySelector('[aria-live] h2').getBoundingClientRect().bottom < innerHeight`)
}
