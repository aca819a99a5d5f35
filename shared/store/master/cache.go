package master

import (
	"container/list"
	"strings"
	"sync"
)

// Cache keeps parts and indexes in the memory of a long-lived process. Files never change, so it serves every
// snapshot of a hub. The least recently used go first. It is safe for concurrent use.
type Cache struct {
	limit int64

	mu   sync.Mutex
	used int64
	// head is the last one seen.
	head  Pin
	byKey map[string]*list.Element
	// byUse has a *cacheEntry for each key, the latest used first.
	byUse list.List
}

// derivedFrom follows a file's key in the key of something that is made from the file.
const derivedFrom = " "

// cacheable is a value that may grow as it is used.
type cacheable interface{ Memory() int64 }

type cacheEntry struct {
	key   string
	value cacheable
	// counted is what the value occupied when it was last used.
	counted int64
}

// NewCache returns a cache that holds about so many bytes.
func NewCache(bytes int64) *Cache {
	return &Cache{limit: bytes, byKey: map[string]*list.Element{}}
}

// Memory returns about how many bytes the cache holds.
func (c *Cache) Memory() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.used
}

// HasRoomFor reports whether values of some total size, which are used all together or not at all, would stay
// in the cache beside the rest. A nil cache has no room.
func (c *Cache) HasRoomFor(bytes int64) bool { return c != nil && 3*bytes <= 2*c.limit }

// admits reports whether a file is in the cache, or would fit without pushing anything out. Where a hub's parts
// do not all fit, taking each in turn would cost far more than reading a few pages of those that are left out.
func (c *Cache) admits(file File) bool {
	if c == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// Its decoded pages need room too.
	return c.byKey[file.Key] != nil || c.used+2*file.Size <= c.limit
}

// cached returns a key's value, which it loads if the cache lacks it or is nil.
func cached[T cacheable](c *Cache, key string, load func() (T, error)) (T, error) {
	if c == nil {
		return load()
	}
	if value, ok := c.use(key, nil).(T); ok {
		return value, nil
	}
	value, err := load()
	if err != nil {
		return value, err
	}
	value, _ = c.use(key, value).(T)
	return value, nil
}

// use returns a key's value, and counts its size again. If the key is absent, it is added with a value that is not nil.
func (c *Cache) use(key string, value cacheable) cacheable {
	c.mu.Lock()
	defer c.mu.Unlock()
	element, ok := c.byKey[key]
	switch {
	case ok:
		c.byUse.MoveToFront(element)
	case value == nil:
		return nil
	default:
		element = c.byUse.PushFront(&cacheEntry{key: key, value: value})
		c.byKey[key] = element
	}
	entry, _ := element.Value.(*cacheEntry)
	size := entry.value.Memory()
	c.used += size - entry.counted
	entry.counted = size
	for c.used > c.limit {
		c.remove(c.byUse.Back())
	}
	return entry.value
}

// take removes a key, and returns its value or nil.
func (c *Cache) take(key string) cacheable {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element, ok := c.byKey[key]; ok {
		return c.remove(element)
	}
	return nil
}

func (c *Cache) remove(element *list.Element) cacheable {
	entry, _ := c.byUse.Remove(element).(*cacheEntry)
	delete(c.byKey, entry.key)
	c.used -= entry.counted
	return entry.value
}

// follow drops the files that a new head no longer has, such as those with an erased person in them.
func (c *Cache) follow(head *Snapshot) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.head == head.Pin {
		return
	}
	c.head = head.Pin
	current := map[string]bool{}
	addKeys(current, head.Files()...)
	for key, element := range c.byKey {
		if file, _, _ := strings.Cut(key, derivedFrom); !current[file] {
			c.remove(element)
		}
	}
}
