package download

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"clsuite/datasets"
	"clsuite/harness/internal/parboil/catalogue"
)

const testProxy = "http://127.0.0.1:1"

var contents, described = func() ([]byte, catalogue.File) {
	data := make([]byte, 1000)
	datasets.Fill(data, func(i int) byte { return byte(datasets.Seed(1).Bits(i)) })
	return data, catalogue.File{Size: int64(len(data)), SHA256: fmt.Sprintf("%x", sha256.Sum256(data))}
}()

// TestMain sets the proxy early, since net/http reads it once. Loopback addresses bypass it.
func TestMain(m *testing.M) {
	if err := errors.Join(os.Setenv("HTTP_PROXY", testProxy), os.Setenv("NO_PROXY", "near.invalid")); err != nil {
		panic(err)
	}
	m.Run()
}

func serve(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	}
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func askingToWait(code int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(code)
	}
}

// withoutLength sends data in chunks, so that its length is not announced.
func withoutLength(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.(http.Flusher).Flush()
		_, _ = w.Write(data)
	}
}

func ignoringRanges(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Range")
		next(w, r)
	}
}

// breaking announces the right answer, sends n bytes of it, and then calls end.
func breaking(n int, end http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		whole := httptest.NewRecorder()
		serve(contents)(whole, r)
		w.Header().Set("Content-Range", whole.Header().Get("Content-Range"))
		w.Header().Set("Content-Length", strconv.Itoa(whole.Body.Len()))
		w.WriteHeader(whole.Code)
		_, _ = w.Write(whole.Body.Next(n))
		w.(http.Flusher).Flush()
		end(w, r)
	}
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// A script is a server that gives its answers in turn, and then repeats the last.
type script struct {
	address *url.URL
	mutex   sync.Mutex
	ranges  []string
}

func start(t *testing.T, answers ...http.HandlerFunc) *script {
	s := &script{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		answer := answers[min(len(s.ranges), len(answers)-1)]
		s.ranges = append(s.ranges, strings.TrimPrefix(r.Header.Get("Range"), "bytes="))
		s.mutex.Unlock()
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	s.address = &url.URL{Scheme: "http", Host: server.Listener.Addr().String(), Path: "/file"}
	return s
}

func (s *script) asked() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.ranges)
}

func quickClient() *Client {
	client := NewClient()
	client.Pause = time.Millisecond
	return client
}

func fileHolding(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "a file%")
	if data != nil {
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return path
}

func unwatched(int64) {}

func TestGet(t *testing.T) {
	type answers = []http.HandlerFunc
	good, other := serve(contents), bytes.Repeat([]byte{7}, len(contents))
	labelledAsGzip := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		good(w, r)
	}
	skippingAhead := func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Range", "bytes=900-")
		good(w, r)
	}
	for name, c := range map[string]struct {
		before  []byte
		answers answers
		// ranges are the requests that the server must see; "" asks for the whole file.
		ranges []string
		cause  string
		left   []byte
	}{
		"plain":                     {answers: answers{good}, ranges: []string{""}},
		"labelled as gzip":          {answers: answers{labelledAsGzip}, ranges: []string{""}},
		"already whole":             {before: contents, answers: answers{good}},
		"left by an earlier run":    {before: contents[:300], answers: answers{good}, ranges: []string{"300-"}},
		"a wrong beginning":         {before: other[:300], answers: answers{good}, ranges: []string{"300-", ""}},
		"a wrong whole":             {before: other, answers: answers{good}, ranges: []string{"1000-", ""}},
		"ranges ignored":            {before: contents[:300], answers: answers{ignoringRanges(good)}, ranges: []string{"300-"}},
		"another range":             {before: contents[:300], answers: answers{skippingAhead, good}, ranges: []string{"300-", ""}},
		"cut more often than tries": {answers: answers{breaking(150, hangUp)}, ranges: []string{"", "150-", "300-", "450-", "600-", "750-", "900-"}},
		"cut before the answer":     {answers: answers{hangUp, good}, ranges: []string{"", ""}},
		"503 passes":                {answers: answers{status(503), status(429), good}, ranges: []string{"", "", ""}},

		"404":         {answers: answers{status(404)}, ranges: []string{""}, cause: "404 Not Found"},
		"503 stays":   {answers: answers{status(503)}, ranges: []string{"", "", "", ""}, cause: "503 Service Unavailable (tried 4 times)"},
		"wrong bytes": {answers: answers{serve(other)}, ranges: []string{""}, cause: "should be " + described.SHA256},
		"too short":   {answers: answers{withoutLength(contents[:10])}, ranges: []string{""}, cause: "there are 10"},
		"too long":    {answers: answers{withoutLength(make([]byte, 5000))}, ranges: []string{""}, cause: "more than 1000"},
		"too long a wait": {
			answers: answers{askingToWait(503, "3600"), good}, ranges: []string{""}, cause: "asks for a wait of 1h0m0s, and the limit is 1m0s",
		},
		"a login page": {
			before: contents[:300], answers: answers{ignoringRanges(serve([]byte("<html>")))},
			ranges: []string{"300-"}, cause: "there are 6", left: contents[:300],
		},
		"always cut, ranges ignored": {
			answers: answers{ignoringRanges(breaking(400, hangUp))},
			ranges:  []string{"", "400-", "400-", "400-", "400-"}, cause: "the connection was cut", left: contents[:400],
		},
	} {
		t.Run(name, func(t *testing.T) {
			server, path := start(t, c.answers...), fileHolding(t, c.before)
			err := quickClient().Get(t.Context(), server.address, described, path, unwatched)
			if (err == nil) != (c.cause == "") || !strings.Contains(fmt.Sprint(err), c.cause) {
				t.Errorf("got the error %v, want %q", err, c.cause)
			}
			if c.cause == "" {
				c.left = contents
			}
			if got, err := os.ReadFile(path); !bytes.Equal(got, c.left) || (err == nil) != (c.left != nil) {
				t.Errorf("%d bytes are left (%v), want %d", len(got), err, len(c.left))
			}
			if got := server.asked(); !slices.Equal(got, c.ranges) {
				t.Errorf("asked for the ranges %q, want %q", got, c.ranges)
			}
		})
	}
}

// The client's own pauses are milliseconds, so without the header it would use up its tries.
func TestRetryAfterIsHonoured(t *testing.T) {
	opens := sync.OnceValue(func() time.Time { return time.Now().Add(time.Second) })
	server := start(t, func(w http.ResponseWriter, r *http.Request) {
		if time.Now().Before(opens()) {
			askingToWait(429, "1")(w, r)
			return
		}
		serve(contents)(w, r)
	})
	err := quickClient().Get(t.Context(), server.address, described, fileHolding(t, nil), unwatched)
	if asked := server.asked(); err != nil || len(asked) != 2 {
		t.Errorf("got %v after %d requests, want the file after 2", err, len(asked))
	}
}

func TestFormsOfRetryAfter(t *testing.T) {
	now := time.Date(2020, 1, 1, 12, 0, 0, 0, time.UTC)
	date := func(offset time.Duration) string { return now.Add(offset).Format(http.TimeFormat) }
	for _, c := range []struct {
		retryAfter, sent string
		want             time.Duration
	}{
		{"7", "", 7 * time.Second},
		{"99999999999999999999", "", math.MaxUint32 * time.Second},
		{date(9 * time.Second), "", 9 * time.Second},
		{date(time.Hour), date(time.Hour - 5*time.Second), 5 * time.Second},
		{date(-time.Hour), "", 0},
		{"-3", "", 0},
		{"soon", "", 0},
		{"", "", 0},
	} {
		if got := retryAfter(http.Header{"Retry-After": {c.retryAfter}, "Date": {c.sent}}, now); got != c.want {
			t.Errorf("%q, sent at %q, gives %v, want %v", c.retryAfter, c.sent, got, c.want)
		}
	}
}

func TestAStalledServerIsGivenUp(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{"before the header": stall, "in the body": breaking(0, stall)} {
		t.Run(name, func(t *testing.T) {
			client, server, path := quickClient(), start(t, answer), fileHolding(t, nil)
			client.Stall = 100 * time.Millisecond
			if err := client.Get(t.Context(), server.address, described, path, unwatched); !errors.Is(err, ErrStalled) {
				t.Errorf("got %v, want a stall", err)
			}
			if _, err := os.Stat(path); err == nil {
				t.Error("an empty file is left")
			}
		})
	}
}

func TestAnInterruptKeepsWhatHasArrived(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	server, path := start(t, breaking(400, stall)), fileHolding(t, nil)
	err := quickClient().Get(ctx, server.address, described, path, func(int64) { interrupt() })
	if left := lengthOf(path); !errors.Is(err, context.Canceled) || left == 0 {
		t.Errorf("got %v with %d bytes left", err, left)
	}
}

func TestFileAddresses(t *testing.T) {
	source := fileHolding(t, contents)
	address, err := ParseAddress(FileAddress(source).String())
	if err != nil {
		t.Fatal(err)
	}
	if err := quickClient().Get(t.Context(), address, described, fileHolding(t, contents[:300]), unwatched); err != nil {
		t.Error(err)
	}
	redirect := start(t, http.RedirectHandler(address.String(), http.StatusFound).ServeHTTP)
	for from, cause := range map[*url.URL]string{
		FileAddress(source + "x"):         "no such file",
		FileAddress(filepath.Dir(source)): "not a regular file",
		redirect.address:                  "unsupported protocol",
	} {
		if err := quickClient().Get(t.Context(), from, described, fileHolding(t, nil), unwatched); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%s: got %v, want %q", from, err, cause)
		}
	}
}

func TestHTTPSNeedsATrustedCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(serve(contents))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	address := &url.URL{Scheme: "https", Host: server.Listener.Addr().String()}
	client := quickClient()
	if err := client.Get(t.Context(), address, described, fileHolding(t, nil), unwatched); !strings.Contains(fmt.Sprint(err), "certificate") {
		t.Errorf("got %v, want the certificate refused", err)
	}
	client.http = server.Client()
	if err := client.Get(t.Context(), address, described, fileHolding(t, nil), unwatched); err != nil {
		t.Error(err)
	}
}

func TestProxyVariablesAreHonoured(t *testing.T) {
	choose := NewClient().http.Transport.(*http.Transport).Proxy
	for host, want := range map[string]string{"far.invalid": testProxy, "near.invalid": "<nil>"} {
		if got, err := choose(&http.Request{URL: &url.URL{Scheme: "http", Host: host}}); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s: got the proxy %v, %v; want %s", host, got, err, want)
		}
	}
}

func TestBadAddresses(t *testing.T) {
	for _, text := range []string{"", "/data", "127.0.0.1:80", "ftp://u:secret@127.0.0.1", "http://", "http://u:secret@127.0.0.1:x", "file://data/sets", "file:data"} {
		if _, err := ParseAddress(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
