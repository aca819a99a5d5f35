//go:build browser

package console_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tributary-mdm/tributary/shared/app/access"
)

func TestReviewingSuspectsByKeyboard(t *testing.T) {
	b := practiceTab(t)
	b.see("4 tasks")
	b.inspect("suspects")
	b.click("Start reviewing")
	b.see("Task 1", "claimed by you", "the same one", "Lakeside Hospital", "Evidence, in bits", "same_surname supports")
	b.until(`!document.querySelector('[inert]')`)
	b.inspect("suspect")
	b.run(`scrollTo(0, document.body.scrollHeight)`)
	b.until(`((box) => box.top >= 0 && box.bottom < innerHeight)(
		document.querySelector('.decision .notice').getBoundingClientRect())`)
	b.press("a")
	b.see("Are you sure?", "The NPIs differ")
	b.click("Cancel")
	b.settle()
	b.press("j")
	b.see("Task 2", "Ines"+markup)

	b.click("Hana Villalobos")
	b.see("This record is in 1 open task")
	b.run(`history.back()`)
	b.see("Task 2")
	b.enter("[name=note]", "Sisters")
	b.click("Different")
	b.see("Kept apart from Hana Villalobos", "Task 3", "3 to review")
	b.open("/records/crm:HCP:3")
	b.see("Called different by the steward", "From Ines"+markup, "Sisters")
}

func TestASecondPressDecidesNothingAndTheFirstCanBeUndone(t *testing.T) {
	b := practiceTab(t)
	b.open("/suspects/3")
	b.see("Task 3")
	b.until(`!document.querySelector('[inert]')`)
	b.run(`const press = () => dispatchEvent(new KeyboardEvent('keydown', {key: 'a'}));
		press();
		await new Promise((resolve) => setTimeout(resolve, 350));
		press()`)
	b.see("Merged into Ann Abara", "Task 4", "3 to review")
	b.press("u")
	b.see("Task 3", "4 to review")
}

func TestFilteringAssigningAndDecidingSeveralTasks(t *testing.T) {
	b := practiceTab(t)
	b.call("POST /api/suspects/claim", `{"tasks": [1]}`, http.StatusOK, b.as(access.Admin))
	b.open("/suspects/1")
	b.see("the admin has this task")
	b.until(`!document.querySelector('.decision')`)
	b.inspect("suspect-held")
	b.click("All tasks")
	b.choose("[name=steward]", "nobody")
	b.see("3 tasks")
	b.tick(`[name=task][value="2"]`)
	b.click("Assign to…")
	b.enter("dialog [name=steward]", "ada@example.org")
	b.confirm("Assign")
	b.see("1 task assigned to ada@example.org", "2 tasks")

	b.click("More filters")
	b.click("Tick all")
	b.inspect("ticked")
	b.click("Same: accept")
	b.see("Bea Abara merges into Ann Abara")
	b.inspect("accept-several")
	b.confirm("Accept")
	b.see("Accepted 2 tasks", "No open task fits")
	b.do(chromedp.Reload())
	b.see("No open task fits")
	b.click("Show them all")
	b.see("2 tasks", "ada@example.org", "the admin")
	b.tick(`[name=task][value="1"]`)
	b.click("Assign to me")
	b.confirm("Take")
	b.see("assigned to the steward")
}
