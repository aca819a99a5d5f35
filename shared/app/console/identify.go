package console

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
)

var (
	errNoCredentials = fmt.Errorf("%w: sign in, or send a token", access.ErrUnknown)
	errOtherSite     = fmt.Errorf("%w: the console does not answer other sites", access.ErrForbidden)
)

// identify puts the caller in each request's context. It refuses a request that has none, or one with no role.
func (s *Server) identify(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caller, err := s.callerOf(r)
		if err == nil {
			err = caller.Need(access.Reader)
		}
		if err != nil {
			s.turnAway(r.Context(), w, caller, err)
			return
		}
		next.ServeHTTP(w, r.WithContext(access.With(r.Context(), caller)))
	})
}

// hubHeader, if a request has it, is the identity of the hub that the request is meant for.
const hubHeader = "Tributary-Hub"

// requireSameHub keeps a page that was opened on one hub from reading or changing another that took over its address.
func (s *Server) requireSameHub(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		meant := r.Header.Get(hubHeader)
		if meant == "" {
			next.ServeHTTP(w, r)
			return
		}
		switch identity, err := s.Hub.Identity(r.Context()); {
		case err != nil:
			cannotTell(w, err)
		case identity != meant:
			refuse(w, http.StatusMisdirectedRequest, "another hub is now served at this address: reload the page")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// cannotTell refuses a request before anyone knows who is asking, so the cause stays in the log.
func cannotTell(w http.ResponseWriter, cause error) {
	slog.Error("cannot tell who is asking", "error", cause)
	refuse(w, http.StatusServiceUnavailable, "the hub cannot check who you are at the moment: try again")
}

func (s *Server) callerOf(r *http.Request) (access.Caller, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		if access.SameSecret(token, s.Token) {
			return access.Caller{Name: s.Owner, Role: access.Admin}, nil
		}
		return s.Hub.TokenHolder(r.Context(), token)
	}
	secret, err := s.sessionSecret(r)
	if err != nil {
		return access.Caller{}, err
	}
	if secret == "" {
		return access.Caller{}, errNoCredentials
	}
	return s.Hub.SessionHolder(r.Context(), secret)
}

// sessionSecret returns the session's cookie, or a blank. A browser adds cookies to requests that
// other sites' pages make too, so this one counts only in a request from the console's own.
func (s *Server) sessionSecret(r *http.Request) (string, error) {
	sent := r.CookiesNamed(s.sessionCookie(r).Name)
	if len(sent) == 0 {
		return "", nil
	}
	site := r.Header.Get("Sec-Fetch-Site")
	fromElsewhere := site == "cross-site" || site == "same-site"
	// Browsers give an Origin with every method but these, and guard has checked it.
	reads := r.Method == http.MethodGet || r.Method == http.MethodHead
	if fromElsewhere || (!reads && r.Header.Get("Origin") == "") {
		return "", errOtherSite
	}
	return sent[0].Value, nil
}

// visitor is what a page needs to know before it shows anything.
type visitor struct {
	Name    string      `json:"name,omitempty" doc:"Recorded as the author of the caller's jobs and decisions"`
	Role    access.Role `json:"role,omitempty" enum:"reader,steward,admin"`
	SignIn  string      `json:"sign_in,omitempty" doc:"Where a browser goes to sign in. Without it, ask for a token"`
	SignOut string      `json:"sign_out,omitempty" doc:"Where to POST to sign out. Without it, forget the token"`
	Hub     hubInfo     `json:"hub"`
}

type hubInfo struct {
	Name     string `json:"name"`
	Identity string `json:"identity" doc:"Tells this hub from another with the same name or address. It is no secret"`
}

func (s *Server) addVisitor(api huma.API) {
	me := operation(access.Reader, "getMe", "GET /me", "Get the caller's name and role, and the hub's name")
	me.Description = "On every route, the answer to a caller who is unknown (401) or has no role (403) " +
		"has these fields too, beside the error's."
	handle(api, me, func(ctx context.Context, _ *struct{}) (visitor, error) {
		return s.describe(ctx, access.CallerOf(ctx))
	})
	handle(api, operation(access.Reader, "getHub", "GET /hub", "Get the hub's name"), s.getHub)
}

func (s *Server) getHub(ctx context.Context, _ *struct{}) (hubInfo, error) {
	identity, err := s.Hub.Identity(ctx)
	return hubInfo{s.Name, identity}, err
}

func (s *Server) describe(ctx context.Context, caller access.Caller) (visitor, error) {
	hub, err := s.getHub(ctx, nil)
	described := visitor{Name: caller.Name, Role: caller.Role, Hub: hub}
	// A token's holder must be able to open the console while the configuration is broken.
	if offered, _ := s.Hub.HasSignIn(ctx); offered {
		described.SignIn = signInPath
	}
	if caller.SignedIn {
		described.SignOut = signOutPath
	}
	return described, err
}

// turnAway refuses a request, and tells the page how to sign in or out.
func (s *Server) turnAway(ctx context.Context, w http.ResponseWriter, caller access.Caller, cause error) {
	status := statusOf(cause)
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusForbidden:
	default:
		cannotTell(w, cause)
		return
	}
	// The refusal stands even if the hub cannot be described.
	described, _ := s.describe(ctx, caller)
	writeProblem(w, status, struct {
		*huma.ErrorModel
		visitor
	}{&huma.ErrorModel{Title: http.StatusText(status), Status: status, Detail: cause.Error()}, described})
}
