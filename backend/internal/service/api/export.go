package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"headway/backend/internal/service/export"
	"headway/backend/internal/service/integration"
)

const cursorHeader = "Headway-Cursor"

func (s *Server) exportRoutes() {
	file := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
	route(s, viewer, huma.Operation{
		OperationID: "export", Method: http.MethodGet, Path: "/export", Summary: "Export findings or causes", Tags: []string{"Findings"},
		Metadata:    wholeCluster,
		Description: "Streams every row that the filters choose. If it fails midway, the connection is broken off and the last line does not parse.",
		Responses: map[string]*huma.Response{"200": {
			Description: "The whole file",
			Headers:     map[string]*huma.Param{cursorHeader: {Description: "Give it as since, to get what changes next.", Schema: &huma.Schema{Type: huma.TypeString}}},
			Content:     map[string]*huma.MediaType{"application/json": file, "application/x-ndjson": file, "text/csv": file},
		}},
	}, s.export)
}

func (s *Server) export(ctx context.Context, request *export.Request) (*huma.StreamResponse, error) {
	file, err := export.Prepare(ctx, s.org(ctx), integration.DashboardURL(s.PublicURL, principal(ctx).OrgID), *request)
	if err != nil {
		return nil, err
	}
	header := http.Header{
		"Content-Type": {file.ContentType()}, "Content-Disposition": {`attachment; filename="` + file.Filename() + `"`}, cursorHeader: {file.Cursor},
	}
	return s.stream(ctx, header, func(out *heldResponse) error { return file.Write(ctx, out, out.pause) }, export.Spoil), nil
}
