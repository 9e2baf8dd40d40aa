package api

import (
	"context"

	"github.com/google/uuid"

	"headway/backend/internal/service/connect"
	"headway/backend/internal/service/integration"
)

func (s *Server) listConnections(ctx context.Context, _ *struct{}) (*body[page[integration.Connection]], error) {
	return listed(s.org(ctx).Connections(ctx))
}

type createdConnection struct {
	integration.Connection
	SigningSecret string `json:"signingSecret,omitempty" doc:"Of a webhook that was given none. Shown this once."`
}

func (s *Server) createConnection(ctx context.Context, in *body[connect.ConnectionSettings]) (*body[createdConnection], error) {
	connection, secret, err := s.Connections.Connect(ctx, s.org(ctx), in.Body)
	if err != nil {
		return nil, err
	}
	return reply(createdConnection{*connection, secret}), nil
}

func (s *Server) testSettings(ctx context.Context, in *struct {
	Connection uuid.UUID `query:"connection" format:"uuid" doc:"A saved connection, for the URL and the secret if the settings leave them out."`
	Body       connect.ConnectionSettings
},
) (*body[page[connect.ConnectionCheck]], error) {
	return listed(s.Connections.Test(ctx, s.org(ctx), in.Connection, in.Body))
}

func (s *Server) updateConnection(ctx context.Context, in *struct {
	ID   uuid.UUID `path:"id" format:"uuid"`
	Body connect.ConnectionSettings
},
) (*body[*integration.Connection], error) {
	return result(s.Connections.Reconfigure(ctx, s.org(ctx), in.ID, in.Body))
}

func (s *Server) deleteConnection(ctx context.Context, in *byID) (*struct{}, error) {
	connection, err := s.Connections.Disconnect(ctx, s.org(ctx), in.ID)
	noteInTrail(ctx, "name", connection.Name)
	return nil, err
}

func (s *Server) retryConnection(ctx context.Context, in *byID) (*struct{}, error) {
	return nil, s.Tickets.Retry(ctx, s.org(ctx), in.ID)
}
