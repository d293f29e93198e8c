-- Shipped data, partitions, and the limit on caches.

CREATE OR REPLACE FUNCTION shipped_data(wanted text) RETURNS jsonb LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT data FROM shipped WHERE name = wanted);
COMMENT ON FUNCTION shipped_data IS 'A language''s rules or a method''s weights, as the package has them';

CREATE OR REPLACE VIEW object_partition AS
SELECT substring(child.relname FROM '_(\d+)$')::int AS object_id, parent.relname::text AS parent,
       child.relname::text AS name
FROM pg_inherits JOIN pg_class child ON child.oid = inhrelid JOIN pg_class parent ON parent.oid = inhparent
WHERE parent.relkind = 'p' AND parent.relnamespace = 'glossbase'::regnamespace
  -- By name, so that a user's own partitioned table is never taken for ours.
  AND parent.relname = ANY ('{document, sentence, word, lemma, translation, word_vector, space_feature, space_sample,
                              space_posting, space_cell, lm_word, ngram_block, backoff_block, link, dictionary_sense,
                              memory_unit}')
  AND child.relname ~ ('^' || parent.relname || '_\d+$');
COMMENT ON VIEW object_partition IS 'The partitions that belong to each object';

CREATE OR REPLACE VIEW abandoned_partition AS
SELECT parent, name FROM object_partition WHERE NOT EXISTS (SELECT FROM object WHERE id = object_id);
COMMENT ON VIEW abandoned_partition IS 'Partitions of dropped objects, which the next command sweeps away if it can';

CREATE OR REPLACE FUNCTION can_change() RETURNS boolean LANGUAGE sql STABLE
RETURN current_setting('transaction_read_only') = 'off' AND has_table_privilege('glossbase.profile', 'INSERT');
COMMENT ON FUNCTION can_change IS 'A read-only session gets the same answers, but fills no cache';

CREATE OR REPLACE FUNCTION cache_limit() RETURNS bigint LANGUAGE sql STABLE
RETURN pg_size_bytes(coalesce(nullif(current_setting('glossbase.cache_limit', true), ''), '1GB'));
COMMENT ON FUNCTION cache_limit IS 'The bytes that each cache may hold: the setting glossbase.cache_limit';

CREATE OR REPLACE FUNCTION trim_cache() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    -- Only this corpus's rows, and none that another command holds, so that nobody waits.
    EXECUTE format(
        'DELETE FROM %1$I WHERE ctid = ANY (ARRAY(SELECT ctid FROM %1$I WHERE corpus_id = $1 AND serial <= ('
        '    SELECT max(serial) FROM (SELECT serial, sum(%2$s) OVER (ORDER BY serial DESC) AS bytes'
        '                             FROM %1$I WHERE corpus_id = $1) newer WHERE bytes > cache_limit()'
        ') FOR UPDATE SKIP LOCKED))', TG_TABLE_NAME, TG_ARGV[0]) USING NEW.corpus_id;
    RETURN NULL;
END $$;
COMMENT ON FUNCTION trim_cache IS 'Deletes a corpus''s oldest cached rows beyond the limit; the argument sizes a row';

CREATE TRIGGER trim AFTER INSERT ON profile FOR EACH ROW WHEN (NEW.serial % 500 = 0)
EXECUTE FUNCTION trim_cache('pg_column_size(wide) + pg_column_size(near)');
CREATE TRIGGER trim AFTER INSERT ON candidate_cache FOR EACH ROW WHEN (NEW.serial % 500 = 0)
EXECUTE FUNCTION trim_cache('pg_column_size(candidates)');

CREATE OR REPLACE VIEW cached_object AS
SELECT o.id, o.kind,
       (SELECT coalesce(sum(pg_total_relation_size(p.name::regclass)), 0) FROM object_partition p
        WHERE p.object_id = o.id) AS bytes
FROM object o WHERE kind = 'space';
COMMENT ON VIEW cached_object IS 'The objects that are built on first use, with their sizes';

CREATE OR REPLACE FUNCTION surplus_caches() RETURNS SETOF int LANGUAGE sql
BEGIN ATOMIC
    SELECT id FROM (SELECT id, sum(bytes) OVER (ORDER BY id DESC) - bytes AS newer FROM cached_object) c
    WHERE newer > cache_limit();
END;
COMMENT ON FUNCTION surplus_caches IS 'The oldest spaces, where newer ones fill the limit';

CREATE OR REPLACE VIEW cache_size AS
SELECT 'context_cache' AS cache, count(*) AS entries, pg_total_relation_size('profile') AS bytes FROM profile
UNION ALL SELECT 'candidate_cache', count(*), pg_total_relation_size('candidate_cache') FROM candidate_cache
UNION ALL SELECT 'space_cache', count(*), coalesce(sum(bytes), 0)::bigint FROM cached_object;
COMMENT ON VIEW cache_size IS 'What each cache holds';
