package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"syscall"
	"time"

	"clsuite/internal/signals"

	"github.com/cenkalti/backoff/v5"
)

var (
	// ErrStalled is what the error for a server that stays silent wraps.
	ErrStalled      = errors.New("the connection stalled")
	errCannotResume = errors.New("the server sent another range than was asked for")
)

// A source delivers a file from byte start on. total is the file's size, or -1 if it is not known.
type source struct {
	io.ReadCloser
	start, total int64
}

// request asks a server for a file from offset on. The server may send all of it instead.
func (c *Client) request(ctx context.Context, from *url.URL, offset int64) (*source, error) {
	body := watch(ctx, c.Stall)
	request, err := http.NewRequestWithContext(body.ctx, http.MethodGet, from.String(), nil)
	if err != nil {
		return nil, errors.Join(err, body.Close())
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := c.http.Do(request)
	if err != nil {
		defer body.Close()
		return nil, body.explain(err)
	}
	body.body = response.Body
	start, total, err := extent(response, offset)
	if err != nil {
		defer body.Close()
		return nil, err
	}
	return &source{ReadCloser: body, start: start, total: total}, nil
}

// extent tells which part of the file a response holds, or why it holds none.
func extent(response *http.Response, offset int64) (start, total int64, err error) {
	switch response.StatusCode {
	case http.StatusOK:
		return 0, response.ContentLength, nil
	case http.StatusPartialContent:
		// RFC 9110, 14.4. The complete length may be "*".
		var last int64
		total = -1
		found, _ := fmt.Sscanf(response.Header.Get("Content-Range"), "bytes %d-%d/%d", &start, &last, &total)
		if found < 2 || start < 0 || start > offset {
			return 0, 0, errCannotResume
		}
		return start, total, nil
	case http.StatusRequestedRangeNotSatisfiable:
		return 0, 0, errCannotResume
	}
	code := response.StatusCode
	err = fmt.Errorf("HTTP %d %s", code, http.StatusText(code))
	if code >= http.StatusInternalServerError || code == http.StatusRequestTimeout || code == http.StatusTooManyRequests {
		err = afterWait(err, retryAfter(response.Header, time.Now()))
	}
	return 0, 0, err
}

// afterWait marks an HTTP error for a retry, no sooner than the server asks. A wait past longestWait ends the retries,
// since another address may answer now.
func afterWait(refusal error, wait time.Duration) error {
	switch {
	case wait <= 0:
		return passing{refusal}
	case wait > longestWait:
		return fmt.Errorf("%w: the server asks for a wait of %v, and the limit is %v", refusal, wait, longestWait)
	}
	return fmt.Errorf("%w, %w", passing{refusal}, &backoff.RetryAfterError{Duration: wait})
}

// retryAfter returns the wait that a response asks for, in seconds or as a date (RFC 9110, 10.2.3),
// or 0. A date is held against the server's own clock, from which ours may differ.
func retryAfter(header http.Header, now time.Time) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent
	}
	return max(until.Sub(now), 0)
}

// A watchedBody cancels its request once the server has been silent for too long.
type watchedBody struct {
	body      io.ReadCloser
	ctx       context.Context
	cancel    context.CancelCauseFunc
	stopTimer func()
	limit     time.Duration
}

func watch(ctx context.Context, limit time.Duration) *watchedBody {
	ctx, cancel := context.WithCancelCause(ctx)
	w := &watchedBody{body: http.NoBody, ctx: ctx, cancel: cancel, limit: limit}
	w.startTimer()
	return w
}

func (w *watchedBody) startTimer() {
	timer, stop := signals.WithTimeout(w.ctx, w.limit)
	context.AfterFunc(timer, func() {
		if errors.Is(context.Cause(timer), context.DeadlineExceeded) {
			w.cancel(fmt.Errorf("%w: timed out after %v of silence", ErrStalled, w.limit))
		}
	})
	w.stopTimer = stop
}

func (w *watchedBody) Read(p []byte) (int, error) {
	// The timer runs only while reading, so that a slow disk is not taken for a silent server.
	w.stopTimer()
	w.startTimer()
	n, err := w.body.Read(p)
	w.stopTimer()
	if err != nil && !errors.Is(err, io.EOF) {
		err = w.explain(err)
	}
	return n, err
}

func (w *watchedBody) Close() error {
	w.stopTimer()
	defer w.cancel(nil)
	return w.body.Close()
}

// explain names the cause of a failed request or read, without the address.
func (w *watchedBody) explain(err error) error {
	if cause := context.Cause(w.ctx); cause != nil {
		return cause
	}
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	answered := w.body != http.NoBody
	if answered || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) {
		return passing{fmt.Errorf("the connection was cut: %w", err)}
	}
	return err
}
