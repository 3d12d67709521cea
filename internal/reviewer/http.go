package reviewer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"trustwarden/internal/home"
)

const (
	attempts     = 4
	firstPause   = 500 * time.Millisecond
	longestPause = 2 * time.Minute
	longestReply = 8 << 20
)

// A statusError is a reply that is not a success.
type statusError struct {
	host   string
	status int
	said   string
}

func (e *statusError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%s answered %d: %s", e.host, e.status, e.said), ": ")
}

type object = map[string]any

// exchange sends body, if any, as JSON, and decodes the reply. It tries again
// where the APIs say that is worthwhile.
func (m *Model) exchange(ctx context.Context, address string, headers map[string]string, body object, reply any) error {
	for attempt := 1; ; attempt++ {
		text, header, err := m.send(ctx, address, headers, body)
		if err == nil {
			if json.Unmarshal(text, reply) != nil {
				return errGarbled
			}
			return nil
		}
		pause := pauseFor(header, attempt)
		if attempt == attempts || !worthRetrying(err, header, string(text)) || pause > longestPause {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (m *Model) send(ctx context.Context, address string, headers map[string]string, body object) ([]byte, http.Header, error) {
	method, content := http.MethodGet, new(bytes.Buffer)
	if body != nil {
		method = http.MethodPost
		if err := json.NewEncoder(content).Encode(body); err != nil {
			return nil, nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, address, content)
	if err != nil {
		return nil, nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "trustwarden/"+home.Version())
	for name, value := range headers {
		req.Header.Set(name, value)
	}
	// A redirect would take the key and the candidate to a host that the policy does not name.
	client := http.Client{Timeout: m.patience(), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot reach the reviewer: %w", err)
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(io.LimitReader(resp.Body, longestReply))
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", errCutOff, err)
	}
	if resp.StatusCode/100 != 2 {
		var reply struct{ Error struct{ Message string } }
		json.Unmarshal(text, &reply) //nolint:errcheck // the status is enough
		return text, resp.Header, &statusError{req.URL.Host, resp.StatusCode, m.quote(reply.Error.Message)}
	}
	return text, resp.Header, nil
}

func worthRetrying(err error, header http.Header, reply string) bool {
	refusal, answered := errors.AsType[*statusError](err)
	if !answered {
		return true
	}
	if told, err := strconv.ParseBool(header.Get("X-Should-Retry")); err == nil {
		return told
	}
	switch refusal.status {
	case http.StatusTooManyRequests: // also how both APIs say that the money has run out
		return !slices.ContainsFunc([]string{"insufficient_quota", "credit_balance_exhausted", "spend_limit"}, func(code string) bool {
			return strings.Contains(reply, code)
		})
	case http.StatusRequestTimeout, http.StatusConflict:
		return true
	}
	return refusal.status >= http.StatusInternalServerError
}

// pauseFor returns the wait that the server asks for, or else one that doubles.
func pauseFor(header http.Header, attempt int) time.Duration {
	const day = 86_400_000 // in milliseconds; keeps a wild figure from overflowing
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return time.Duration(min(ms, day) * float64(time.Millisecond))
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds*1000, day) * float64(time.Millisecond))
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(at)
	}
	pause := firstPause << (attempt - 1)
	return pause - rand.N(pause/4) // so that parallel entries do not all come back at once
}
