package db

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	// MaxConnections is what one replica may hold. Four replicas fit Postgres's default of 100.
	MaxConnections = 20
	oldestMajor    = 15
	awaitSeconds   = 15
)

// Compiling a query takes longer than any of ours runs, and starting parallel workers longer than reading 10,000 clusters.
// The keepalives free the locks of a replica whose machine has vanished within a minute, where the system's default takes over two hours.
const sessionSettings = "SET jit = off; SET parallel_setup_cost = 20000; " +
	"SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"

// lockTimeout bounds the wait for what Watch does not end, such as a transaction left open in psql.
const lockTimeout = "; SET lock_timeout = '1min'"

// Open connects to Postgres, and checks that it is new enough.
func Open(ctx context.Context, url string) (*sql.DB, error) {
	return open(ctx, url, sessionSettings+lockTimeout)
}

func open(ctx context.Context, url, settings string) (*sql.DB, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		if strings.Contains(err.Error(), "percent-encoded") { // The error would quote part of the password.
			return nil, errors.New("read the database URL: percent-encode the special characters in it, or give the password as PGPASSWORD")
		}
		return nil, fmt.Errorf("read the database URL: %w", err)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	config.RuntimeParams["timezone"] = "UTC"
	// Watch tells replicas apart by this, of which Postgres keeps 63 bytes.
	config.RuntimeParams["application_name"] = fmt.Sprintf("%.50s %.10s", cmp.Or(config.RuntimeParams["application_name"], "headway"), rand.Text())
	pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, settings)
		return err
	}))
	pool.SetMaxOpenConns(MaxConnections)
	pool.SetMaxIdleConns(MaxConnections)
	pool.SetConnMaxIdleTime(5 * time.Minute)

	var major int
	err = pool.QueryRowContext(ctx, "SELECT current_setting('server_version_num')::int / 10000").Scan(&major)
	if err == nil && major < oldestMajor {
		err = fmt.Errorf("it runs PostgreSQL %d, and Headway needs %d or later", major, oldestMajor)
	}
	if err != nil {
		_ = pool.Close()
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return pool, nil
}

// Await gives a Postgres that is starting or restarting some seconds to take connections.
func Await(ctx context.Context, url string, log *slog.Logger) error {
	for attempt := 1; ; attempt++ {
		pool, err := Open(ctx, url)
		if err == nil {
			return pool.Close()
		}
		if attempt == awaitSeconds || !Unreachable(err) || ctx.Err() != nil {
			return err
		}
		log.WarnContext(ctx, "waiting for the database", "error", err)
		sleep(ctx, time.Second)
	}
}

// LockedOut reports whether err comes from waiting too long for a lock.
func LockedOut(err error) bool {
	answer, ok := errors.AsType[*pgconn.PgError](err)
	return ok && answer.Code == pgerrcode.LockNotAvailable
}

// Unreachable reports whether err comes from a database that is down or restarting.
func Unreachable(err error) bool {
	if answer, ok := errors.AsType[*pgconn.PgError](err); ok {
		return strings.HasPrefix(answer.Code, "57P") || answer.Code == pgerrcode.TooManyConnections
	}
	_, refused := errors.AsType[*pgconn.ConnectError](err)
	_, broken := errors.AsType[*net.OpError](err)
	return refused || broken || errors.Is(err, driver.ErrBadConn) || errors.Is(err, io.ErrUnexpectedEOF) || pgconn.SafeToRetry(err)
}

// RequireEmpty fails if the database has a table.
func RequireEmpty(ctx context.Context, url string) error {
	pool, err := Open(ctx, url)
	if err != nil {
		return err
	}
	defer pool.Close()
	var tables int
	err = pool.QueryRowContext(ctx, "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema()").Scan(&tables)
	if err == nil && tables > 0 {
		return fmt.Errorf("the database has %d tables already; use an empty one, or a new --data-dir", tables)
	}
	return err
}
