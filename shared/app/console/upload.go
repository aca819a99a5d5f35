package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

const maxUploadBytes = 20 << 30

func (s *Server) addUploads(api huma.API) {
	handle(api, operation(access.Admin, "planUpload", "POST /files/uploads",
		"Find where to PUT a file for inbound/. On a hosted console, a file over 4 MB can go no other way"),
		asAdmin(s, s.planUpload))
	handleUpload(api, operation(access.Admin, "uploadFile", "PUT /files/content",
		"Upload a file under inbound/, whole or not at all"), asAdmin(s, uploadFile))
}

// handleUpload adds an endpoint that takes a file with PUT. Its input embeds Content.
func handleUpload[In, Out any](api huma.API, op huma.Operation, handler func(context.Context, *In) (Out, error)) {
	handle(api, op, handler)
	// The body is described afterwards, or it would be read into memory to be checked.
	content := map[string]*huma.MediaType{binary: {}}
	api.OpenAPI().Paths[op.Path].Put.RequestBody = &huma.RequestBody{Required: true, Content: content}
}

// Content is a request's body, as a stream. It is exported so that the inputs that embed it can be filled.
type Content struct {
	body io.Reader
	// length is 0 if it is not known. The body is bounded as it is read.
	length int64
}

// Resolve implements huma.Resolver.
func (c *Content) Resolve(ctx huma.Context) []error {
	c.body = http.MaxBytesReader(nil, io.NopCloser(ctx.BodyReader()), maxUploadBytes)
	c.length, _ = strconv.ParseInt(ctx.Header("Content-Length"), 10, 64)
	return nil
}

// uploadError words the failure to write an uploaded file.
func uploadError(name string, err error) error {
	if errors.Is(err, files.ErrExists) {
		return errTaken(name)
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return errTooLarge(maxUploadBytes)
	}
	return err
}

// uploadLimit is the size of the largest file for which an upload can be planned.
func (s *Server) uploadLimit() int64 {
	if s.Hosting != nil {
		return files.MaxLinkedUpload
	}
	return maxUploadBytes
}

// plannedFile is a file that is about to be uploaded.
type plannedFile struct {
	Key     string `json:"key" pattern:"^inbound/" maxLength:"1024" example:"inbound/crm/people.csv"`
	Size    int64  `json:"size" minimum:"0"`
	Replace bool   `json:"replace,omitempty" doc:"Replace a file of that name, which may not have been loaded yet"`
}

func errTooLarge(limit int64) error {
	reason := fmt.Sprintf("an upload through this console may have at most %d GiB", limit>>30)
	return huma.NewError(http.StatusRequestEntityTooLarge, reason)
}

func errTaken(key string) error { return huma.Error409Conflict(key + " already exists") }

// check spares the client a long upload that would fail. The write itself decides between overlapping ones.
func (f plannedFile) check(ctx context.Context, store files.Store, limit int64) error {
	if f.Size > limit {
		return errTooLarge(limit)
	}
	if isFolder(f.Key) {
		return errFolder(f.Key)
	}
	if err := files.CheckKey(f.Key); err != nil {
		return err
	}
	for folder := path.Dir(f.Key); strings.Contains(folder, "/"); folder = path.Dir(folder) {
		if file, err := store.Open(ctx, folder); err == nil {
			return errors.Join(problem.Usagef("%s is a file, so nothing can go inside it", folder), file.Close())
		}
	}
	found, err := lookAt(ctx, store, f.Key)
	switch {
	case found == aFolder:
		return errFolder(f.Key)
	case found == aFile && !f.Replace:
		return errTaken(f.Key)
	}
	return err
}

type uploadPlan struct {
	URL     string            `json:"url" doc:"Where to PUT the file's bytes. If it is a path, send your token too"`
	Headers map[string]string `json:"headers,omitempty" doc:"To send with it. The answer 409 or 412 means that it exists"`
}

type planInput struct{ Body plannedFile }

func (s *Server) planUpload(ctx context.Context, engine *job.Engine, in *planInput) (uploadPlan, error) {
	file := in.Body
	if err := file.check(ctx, engine.Exchange, s.uploadLimit()); err != nil {
		return uploadPlan{}, err
	}
	if s.Hosting == nil {
		query := url.Values{"key": {file.Key}, "replace": {strconv.FormatBool(file.Replace)}}
		return uploadPlan{URL: apiRoot + "/files/content?" + query.Encode()}, nil
	}
	link, err := s.Hosting.exchange.UploadLink(ctx, file.Key, file.Size, file.Replace)
	return uploadPlan(link), err
}

type uploadInput struct {
	Key     string `query:"key" required:"true" pattern:"^inbound/" maxLength:"1024" example:"inbound/crm/people.csv"`
	Replace bool   `query:"replace" doc:"Replace a file of that name, which may not have been loaded yet"`
	Content
}

func uploadFile(ctx context.Context, engine *job.Engine, in *uploadInput) (entry, error) {
	if err := (plannedFile{in.Key, in.length, in.Replace}).check(ctx, engine.Exchange, maxUploadBytes); err != nil {
		return entry{}, err
	}
	write := files.WriteNew
	if in.Replace {
		write = files.Write
	}
	saved := entry{Key: in.Key, Files: 1, Modified: engine.Now()}
	err := write(ctx, engine.Exchange, in.Key, func(w io.Writer) (err error) {
		saved.Size, err = io.Copy(w, in.body)
		return err
	})
	return saved, uploadError(in.Key, err)
}
