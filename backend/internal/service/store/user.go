package store

import (
	"context"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm/clause"
)

// User is a person, who may belong to several organizations.
type User struct {
	ID           uuid.UUID `gorm:"default:gen_random_uuid()"`
	Email        string
	Name         string
	PasswordHash string
	// SSOSubject is the identity provider's issuer and its id for the person.
	SSOSubject string `gorm:"column:sso_subject"`
	CreatedAt  time.Time
}

// CreateUser adds a user with a password.
func (s *Store) CreateUser(ctx context.Context, user *User) error {
	return explain(s.db(ctx).Create(user).Error, "account")
}

// SaveSSOUser adds a user of the identity provider, or refreshes name and email.
func (s *Store) SaveSSOUser(ctx context.Context, user *User) error {
	return explain(s.db(ctx).Clauses(clause.OnConflict{
		Columns:     []clause.Column{{Name: "sso_subject"}},
		TargetWhere: clause.Where{Exprs: []clause.Expression{clause.Expr{SQL: "sso_subject <> ''"}}},
		DoUpdates:   clause.AssignmentColumns([]string{"email", "name"}),
	}).Create(user).Error, "account")
}

// User finds one by id.
func (s *Store) User(ctx context.Context, id uuid.UUID) (User, error) {
	return findOne[User](s.db(ctx).Where("id = ?", id), "account")
}

// UserByEmail finds one who signs in with a password.
func (s *Store) UserByEmail(ctx context.Context, email string) (User, error) {
	return findOne[User](s.db(ctx).Where("email = ? AND sso_subject = ''", email), "account")
}

// HasUsers is false until someone has joined an organization.
func (s *Store) HasUsers(ctx context.Context) (bool, error) {
	return valueOf[bool](ctx, s, "SELECT EXISTS (SELECT FROM memberships)")
}

// SetPassword also ends all of the user's sessions.
func (s *Store) SetPassword(ctx context.Context, id uuid.UUID, hash string) error {
	return affected(s.db(ctx).Exec(`
		WITH ended AS (DELETE FROM sessions WHERE user_id = ?)
		UPDATE users SET password_hash = ? WHERE id = ?`, id, hash, id), "account")
}
