package registration

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/fsutil"
	"hookify/internal/jsonedit"
	"hookify/internal/rawjson"
)

// MaxFileSize is the size limit of a settings file, which may contain a long list of permissions.
const MaxFileSize = 16 << 20

// A Document is the content of a File: blank, or valid JSON.
type Document struct {
	File
	Text   string
	Exists bool
}

// ReadDocument reads file. A missing file yields an empty Document.
func (s *Settings) ReadDocument(file File) (Document, error) {
	text, err := fsutil.ReadFile(file.Path, MaxFileSize)
	if fsutil.IsNotExist(err) {
		return Document{File: file}, nil
	}
	if err == nil {
		err = jsonedit.CheckSyntax(file.Path, text, s.AllowsComments)
	}
	if err != nil {
		return Document{File: file}, err
	}
	return Document{file, text, true}, nil
}

// GetMembers returns the top level of the document.
func (d Document) GetMembers() rawjson.Members { return ParseObject(jsonedit.StripComments(d.Text)) }

// GetHooks returns the members of "hooks": one list for each event.
func (d Document) GetHooks() rawjson.Members { return ParseObject(d.GetMembers().GetRaw("hooks")) }

// ParseObject returns the members of object as the hosts read them: the last of several with the same key.
func ParseObject(object string) rawjson.Members {
	members := rawjson.ParseMembers(object)
	unique := members[:0]
	for i, member := range members {
		if members[i+1:].GetRaw(member.Key) == "" {
			unique = append(unique, member)
		}
	}
	return unique
}

// ParseArray returns the elements of array, or nil if it is another JSON value.
func ParseArray(array string) []gjson.Result {
	if !strings.HasPrefix(array, "[") {
		return nil
	}
	return gjson.Parse(array).Array()
}

// A Handler is one hook in a settings file.
type Handler struct {
	Event string          // in the host's names; it may be unknown
	Group rawjson.Members // the members of its group other than "hooks"
	Raw   string          // its JSON
	Path  jsonedit.Path   // "hooks", the event, the group's index and, unless Settings.Ungrouped, "hooks" and the handler's index
}

// GetFields returns the members of the handler as the hosts read them.
func (h Handler) GetFields() rawjson.Members { return ParseObject(h.Raw) }

// ListHandlers returns the handlers in lists, which are members of a document's "hooks".
func (s *Settings) ListHandlers(lists ...rawjson.Member) (handlers []Handler) {
	for _, list := range lists {
		for groupIndex, item := range ParseArray(list.Raw) {
			members := ParseObject(item.Raw)
			group, path := members.SetRaw("hooks", ""), jsonedit.Path{"hooks", list.Key, strconv.Itoa(groupIndex)}
			if s.Ungrouped {
				handlers = append(handlers, Handler{list.Key, group, item.Raw, path})
				continue
			}
			for index, value := range ParseArray(members.GetRaw("hooks")) {
				handlers = append(handlers, Handler{list.Key, group, value.Raw, append(path, "hooks", strconv.Itoa(index))})
			}
		}
	}
	return handlers
}

// An Entry is a handler that calls `hookify run`. One that is yet to be written has no Group and no Path.
type Entry struct {
	Handler
	Invocation
	Matcher string // "" if it matches everything
}

// ListEntries returns the entries of document for all events.
func (s *Settings) ListEntries(document Document) []Entry {
	return selectEntries(s.ListHandlers(document.GetHooks()...))
}

func selectEntries(handlers []Handler) (entries []Entry) {
	for _, handler := range handlers {
		matcher := handler.Group.GetString("matcher")
		if matcher == "*" {
			matcher = ""
		}
		if invocation, ok := ParseInvocation(handler.GetFields()); ok {
			entries = append(entries, Entry{handler, invocation, matcher})
		}
	}
	return entries
}
