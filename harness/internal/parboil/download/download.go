// Package download copies one file of known checksum from an http, https or file address. It
// resumes, retries, and gives up on a server that stalls.
package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"clsuite/harness/internal/parboil/catalogue"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxTries = 4
	// longestWait is the most that a server's Retry-After can hold up one try.
	longestWait = time.Minute
	// maxUnknownSize bounds a file whose size is not known. The largest such is under 1 MiB.
	maxUnknownSize = 64 << 20
)

// A Client downloads files, one at a time.
type Client struct {
	// Stall is how long a server may stay silent.
	Stall time.Duration
	// Pause is about the wait before the first retry. It doubles with each further one.
	Pause time.Duration

	http *http.Client
}

// NewClient returns a client that honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
func NewClient() *Client {
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		// Some servers label a .tgz as gzip-encoded. The checksum is that of the packed bytes.
		DisableCompression: true,
	}
	return &Client{
		Stall: 15 * time.Second, Pause: 500 * time.Millisecond,
		http: &http.Client{Transport: transport},
	}
}

// Get makes the file at path equal to want, continuing from what is there already. It calls
// progress with the file's length as that grows. After an error, path holds either nothing or a
// beginning that a later Get can continue.
func (c *Client) Get(ctx context.Context, from *url.URL, want catalogue.File, path string, progress func(length int64)) error {
	if want.Check(path) == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	t := &transfer{client: c, from: from, want: want, path: path, progress: progress}
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = c.Pause, 2
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := t.whileAdvancing(ctx)
		if err != nil && !errors.As(err, new(passing)) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(0))

	if errors.As(err, new(passing)) {
		err = fmt.Errorf("%w (tried %d times)", err, maxTries)
	}
	if err != nil && lengthOf(path) == 0 {
		_ = os.Remove(path)
	}
	return err
}

// passing marks a transient error, which is worth a retry.
type passing struct{ error }

// A transfer is one file on its way from one address.
type transfer struct {
	client   *Client
	from     *url.URL
	want     catalogue.File
	path     string
	progress func(length int64)
	// furthest is the greatest length that any try has reached.
	furthest int64
}

// whileAdvancing reconnects for as long as each broken connection gets further than the last, so
// that a large file arrives over a bad line.
func (t *transfer) whileAdvancing(ctx context.Context) error {
	for {
		err := t.try(ctx)
		broken := errors.As(err, new(passing)) || errors.Is(err, ErrStalled)
		length := lengthOf(t.path)
		if !broken || length <= t.furthest {
			return err
		}
		t.furthest = length
	}
}

// try completes the file over one connection, and checks it.
func (t *transfer) try(ctx context.Context) error {
	offset := lengthOf(t.path)
	t.furthest = max(t.furthest, offset)
	err := t.receive(ctx, offset)
	if err == nil {
		err = t.want.Check(t.path)
	}
	if !errors.Is(err, catalogue.ErrWrongBytes) && !errors.Is(err, errCannotResume) {
		return err
	}
	if offset == 0 {
		_ = os.Remove(t.path)
		return err
	}
	// The damage may be in the part that was downloaded earlier, perhaps from another server.
	if err := os.Remove(t.path); err != nil {
		return err
	}
	return t.try(ctx)
}

// receive writes what the address has from offset on.
func (t *transfer) receive(ctx context.Context, offset int64) error {
	open := t.client.request
	if t.from.Scheme == "file" {
		open = openFile
	}
	source, err := open(ctx, t.from, offset)
	if err != nil {
		return err
	}
	defer source.Close()
	if source.total >= 0 {
		// This error is not ErrWrongBytes, because the part that is already downloaded may be fine.
		if err := t.want.CheckSize(source.total); err != nil {
			return errors.New(err.Error())
		}
	}
	file, err := os.OpenFile(t.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	limit := cmp.Or(t.want.Size, maxUnknownSize)
	sink := &meter{ctx: ctx, file: file, length: source.start, progress: t.progress}
	if err = file.Truncate(source.start); err == nil {
		_, err = io.Copy(sink, io.LimitReader(source, limit+1-source.start))
	}
	if sink.length > limit {
		err = fmt.Errorf("%w: there are more than %d", catalogue.ErrWrongBytes, limit)
	}
	return cmp.Or(err, file.Close())
}

// A meter writes to the end of a file and reports its length, until its context ends.
type meter struct {
	ctx      context.Context
	file     *os.File
	length   int64
	progress func(length int64)
}

func (m *meter) Write(p []byte) (int, error) {
	n, err := m.file.WriteAt(p, m.length)
	m.length += int64(n)
	m.progress(m.length)
	return n, cmp.Or(err, m.ctx.Err())
}

func lengthOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
