package api

import (
	"context"
	"strconv"

	"headway/backend/internal/service/integration"
	"headway/backend/internal/service/ticket"
)

func (s *Server) listTickets(ctx context.Context, in *struct {
	integration.TicketFilter
	Paging
},
) (*body[countedPage[ticket.Tracked]], error) {
	return paged(&in.Paging, func(offset int) ([]ticket.Tracked, int, error) {
		return ticket.List(ctx, s.org(ctx), in.TicketFilter, offset, in.Limit)
	})
}

func (s *Server) previewTickets(ctx context.Context, in *body[ticket.WorkChoice]) (*body[*ticket.Preview], error) {
	return result(s.Tickets.Preview(ctx, s.org(ctx), in.Body))
}

type newTickets struct {
	ticket.WorkChoice
	Chosen []integration.Share `json:"chosen" minItems:"1" maxItems:"200" doc:"The items of the preview to act on."`
}

func (s *Server) createTickets(ctx context.Context, in *body[newTickets]) (*body[page[integration.Ticket]], error) {
	tickets, err := s.Tickets.Create(ctx, s.org(ctx), in.Body.WorkChoice, in.Body.Chosen)
	noteInTrail(ctx, "tickets", strconv.Itoa(len(tickets)))
	return reply(page[integration.Ticket]{Items: tickets}), err
}

func (s *Server) syncTicket(ctx context.Context, in *byID) (*struct{}, error) {
	return nil, s.Tickets.Sync(ctx, s.org(ctx), in.ID)
}

func (s *Server) createTicketNow(ctx context.Context, in *byID) (*struct{}, error) {
	return nil, s.Tickets.CreateNow(ctx, s.org(ctx), in.ID)
}
