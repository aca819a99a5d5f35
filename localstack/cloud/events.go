package cloud

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/job"
)

// route sends the events that match a pattern to a function.
type route struct {
	pattern  object
	function string
}

// observe raises the events that a successful call to moto causes.
func (c *Cloud) observe(response *http.Response) error {
	r, _ := response.Request.Context().Value(requestKey{}).(*request)
	if response.StatusCode != http.StatusOK {
		return nil
	}
	bucket, key := r.s3Object()
	inParts := r.URL.Query().Has("uploadId")
	written := r.Method == http.MethodPut && !inParts || r.Method == http.MethodPost && inParts
	for _, s := range c.deployed() {
		if r.service == "s3" && written && s.announces[bucket] {
			c.Emit("aws.s3", "Object Created", object{"bucket": object{"name": bucket}, "object": object{"key": key}})
		}
		for _, item := range r.input.TransactItems {
			for kind, write := range item {
				if kind != "ConditionCheck" {
					c.stream(s, write.TableName, object{"dynamodb": object{"Keys": write.Key}})
				}
			}
		}
	}
	return nil
}

// Emit puts an event through the deployed rules, as EventBridge would.
func (c *Cloud) Emit(source, detailType string, detail object) {
	event := object{"source": source, "detail-type": detailType, "detail": detail, "account": Account, "region": Region}
	for _, s := range c.deployed() {
		for _, rule := range s.rules {
			if matches(rule.pattern, event) {
				s.background(func() { c.deliver(rule.function, event) })
			}
		}
	}
}

// stream delivers a table's changes one at a time, as a shard of its stream would.
func (c *Cloud) stream(s *stack, table string, record object) {
	for _, filter := range s.streams[table] {
		if matches(filter.pattern, record) {
			s.background(func() {
				s.streaming.Lock()
				defer s.streaming.Unlock()
				c.deliver(filter.function, object{"Records": []object{record}})
			})
		}
	}
}

// matches knows the two kinds of pattern that a hub uses: values and prefixes.
func matches(pattern, value any) bool {
	switch pattern := pattern.(type) {
	case []any:
		return slices.ContainsFunc(pattern, func(choice any) bool { return matches(choice, value) })
	case object:
		if prefix, ok := pattern["prefix"].(string); ok {
			return strings.HasPrefix(fmt.Sprint(value), prefix)
		}
		fields, _ := value.(object)
		for name, inner := range pattern {
			if !matches(inner, fields[name]) {
				return false
			}
		}
		return true
	default:
		return pattern == value
	}
}

// deliver tries three times, as Lambda does with an event.
func (c *Cloud) deliver(function string, event any) {
	payload, err := json.Marshal(event)
	for _, pause := range []time.Duration{0, time.Second, 2 * time.Second} {
		if job.Sleep(c.ctx, pause) != nil {
			return
		}
		_, err = c.Invoke(function, payload)
		if err == nil {
			return
		}
	}
	letter := fmt.Sprintf("%s did not take %s: %v", function, payload, err)
	slog.Error(letter)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.deadLetters = append(c.deadLetters, letter)
}

// DeadLetters describes the events that could not be delivered.
func (c *Cloud) DeadLetters() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.deadLetters)
}

// timer is a rule that sends its own input at a rate. Here its hours count from midnight in UTC.
type timer struct {
	hours    int
	function string
	input    json.RawMessage
}

// Tick fires a stack's schedules and timers that are due in the given minute.
func (c *Cloud) Tick(stack string, minute time.Time) {
	s := c.stack(stack)
	for _, timer := range s.timers {
		if minute.Truncate(time.Duration(timer.hours) * time.Hour).Equal(minute) {
			s.background(func() { c.deliver(timer.function, timer.input) })
		}
	}
	for _, schedule := range s.schedules {
		zone, err := time.LoadLocation(*schedule.ScheduleExpressionTimezone)
		if err == nil && schedule.State == "ENABLED" && due(*schedule.ScheduleExpression, minute.In(zone)) {
			due := minute.UTC().Format(time.RFC3339)
			input := strings.ReplaceAll(*schedule.Target.Input, "<aws.scheduler.scheduled-time>", due)
			s.background(func() { c.deliver(*schedule.Target.Arn, json.RawMessage(input)) })
		}
	}
}

// due knows the expressions that a hub uses: wildcards, values and lists.
func due(cron string, t time.Time) bool {
	now := []string{
		strconv.Itoa(t.Minute()), strconv.Itoa(t.Hour()), strconv.Itoa(t.Day()), strconv.Itoa(int(t.Month())),
		strings.ToUpper(t.Format("Mon")), strconv.Itoa(t.Year()),
	}
	return slices.EqualFunc(strings.Fields(strings.Trim(cron, "cron()")), now, func(field, value string) bool {
		return field == "*" || field == "?" || slices.Contains(strings.Split(field, ","), value)
	})
}
