package agent

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"hookify/e2e/scratch"
)

// The placeholder API keys, which distinguish a nested client from the main one.
const (
	mainKey   = "scripted-main"
	nestedKey = "scripted-nested"
)

// A model is the HTTP server that responds according to the scripts and records the requests.
type model struct {
	driver         driver
	project        *scratch.Project
	beforeResponse func(Request)

	mu                     sync.Mutex
	main, nested, subagent thread
}

// A thread is a script and the requests that it has responded to.
type thread struct {
	script   []Turn
	requests []Request
}

type apiRequest struct {
	path   string
	body   gjson.Result
	nested bool
}

type apiResponse struct{ contentType, body string }

// An object is a JSON object in a response.
type object = map[string]any

func newModel(d driver, p *scratch.Project, s Session) *model {
	return &model{
		driver: d, project: p, beforeResponse: s.BeforeResponse,
		main: thread{script: s.Script}, nested: thread{script: s.Nested}, subagent: thread{script: s.Subagent},
	}
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	receivedAt := time.Now()
	request := apiRequest{r.URL.Path, gjson.ParseBytes(body), strings.Contains(fmt.Sprint(r.Header), nestedKey)}
	turn, mainRequest := m.recordRequest(request, receivedAt)
	if mainRequest != nil && m.beforeResponse != nil {
		m.beforeResponse(*mainRequest)
	}
	response := m.driver.encodeTurn(request, turn)
	w.Header().Set("Content-Type", response.contentType)
	_, _ = io.WriteString(w, response.body) // fails only if the client has exited
}

// recordRequest appends request to its thread and returns the next turn of the script. mainRequest is the record if it
// belongs to the main conversation.
func (m *model) recordRequest(request apiRequest, receivedAt time.Time) (turn Turn, mainRequest *Request) {
	messages, ok := m.driver.listMessages(request)
	if !ok {
		return SayText("{}"), nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	received := newRequest(request.body.Raw, messages, receivedAt)
	t := &m.main
	switch {
	case request.nested:
		t = &m.nested
	case strings.Contains(received.Text, subagentTask) && !strings.Contains(joinModelMessages(messages), subagentTask):
		t = &m.subagent
	default:
		mainRequest = &received
	}
	t.requests = append(t.requests, received)
	return m.selectTurn(t, received), mainRequest
}

// selectTurn returns the response to received, the last request of t, with absolute paths.
func (m *model) selectTurn(t *thread, received Request) Turn {
	if len(t.requests) > len(t.script) {
		return SayText("done")
	}
	turn := t.script[len(t.requests)-1]
	if turn.mention != nil {
		found := turn.mention.FindStringSubmatch(received.Text)
		if found == nil {
			return SayText("No file was mentioned.")
		}
		turn = ReadFile(found[1])
	}
	turn.files = slices.Clone(turn.files)
	for i, file := range turn.files {
		turn.files[i].Path = m.project.ResolvePath(file.Path)
	}
	return turn
}

func (m *model) buildResult(shown string, exitCode int) *Result {
	m.mu.Lock()
	defer m.mu.Unlock()
	return &Result{
		Requests: m.main.requests, Nested: m.nested.requests, Subagent: m.subagent.requests, DisplayedText: shown, ExitCode: exitCode,
	}
}

var lastID atomic.Int64

// newID returns an ID that is unique across sessions, because a resumed conversation keeps its earlier calls.
func newID(prefix string) string { return fmt.Sprintf("%s_%016d", prefix, lastID.Add(1)) }

func newJSONResponse(body object) apiResponse {
	return apiResponse{"application/json", formatJSON(body)}
}

// newStreamResponse encodes events as server-sent events, each named by its "type" if it has one.
func newStreamResponse(events ...object) apiResponse {
	var body strings.Builder
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(&body, "event: %s\n", name)
		}
		fmt.Fprintf(&body, "data: %s\n\n", formatJSON(event))
	}
	return apiResponse{"text/event-stream", body.String()}
}

func formatJSON(value object) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprint("a script contains a value that is not JSON: ", err))
	}
	return string(data)
}
