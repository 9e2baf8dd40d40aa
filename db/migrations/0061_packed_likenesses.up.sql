-- Each likeness takes eight bytes, the highest first. Postgres sends bytes as they are, and an array an element at a time.
CREATE FUNCTION packed(hashes bigint[]) RETURNS bytea LANGUAGE sql AS $$
    SELECT string_agg(int8send(hash), '' ORDER BY position) FROM unnest(hashes) WITH ORDINALITY h (hash, position)
$$;

ALTER TABLE surveys
    ALTER standing_likenesses TYPE bytea USING packed(standing_likenesses),
    ALTER build_likenesses TYPE bytea USING packed(build_likenesses),
    ALTER library_likenesses TYPE bytea USING packed(library_likenesses),
    ALTER image_likenesses TYPE bytea USING packed(image_likenesses);

DROP FUNCTION packed;
