-- Nearest neighbours in a word's vector space (report, 7.2.2 and 8.2).

CREATE OR REPLACE FUNCTION space_distance(space int, measure text) RETURNS text LANGUAGE sql STABLE
SET search_path FROM CURRENT AS $$
    -- Vectors under cosine are stored at unit length. With L = |a - b| and M = |a| + |b| in the L1 norm, the
    -- sum of minima is (M - L) / 2 and that of maxima (M + L) / 2, which gives Dice and Jaccard.
    SELECT format(CASE measure WHEN 'cosine' THEN '%1$s <#> %2$s' WHEN 'overlap' THEN '%1$s <#> %2$s'
                               WHEN 'euclidean' THEN '%1$s <-> %2$s' WHEN 'cityblock' THEN '%1$s <+> %2$s'
                               WHEN 'dice' THEN '(%1$s <+> %2$s) / (mass + $2) - 1'
                               WHEN 'jaccard' THEN '1 - 2 / (1 + (%1$s <+> %2$s) / (mass + $2))' END,
                  coalesce('(dense::vector(' || (summary ->> 'dimensions')::int || '))', 'sparse'),
                  CASE WHEN summary ->> 'dimensions' IS NULL THEN '$1' ELSE '$1::vector' END)
    FROM object WHERE id = space
$$;
COMMENT ON FUNCTION space_distance IS
    'The SQL for a measure''s distance between a sample and the query $1, whose L1 norm is $2';

CREATE OR REPLACE FUNCTION nearest_samples(space int, query sparsevec, most int, exact boolean DEFAULT false)
RETURNS TABLE (candidate int, sentence_id bigint, distance float8) LANGUAGE plpgsql
SET search_path FROM CURRENT SET ivfflat.probes = 1 SET max_parallel_workers_per_gather = 0
SET enable_seqscan = off AS $$
DECLARE
    measure text := setting(space, 'measure');
    distance_sql text := space_distance(space, measure);
    probes text := (SELECT summary ->> 'probes' FROM object WHERE id = space);
BEGIN
    IF probes IS NOT NULL THEN PERFORM set_config('ivfflat.probes', probes, true); END IF;
    -- Adding 0 hides the distance from the index. Ties fall to a hash, which favours no candidate.
    RETURN QUERY EXECUTE format(
        CASE WHEN exact OR probes IS NULL
             THEN 'SELECT candidate, sentence_id, (%s) + 0 FROM %I ORDER BY 3, hashint8(sentence_id) LIMIT $3'
             ELSE 'SELECT candidate, sentence_id, %s FROM %I ORDER BY 3 LIMIT $3' END,
        distance_sql, 'space_sample_' || space)
    USING query, CASE WHEN measure IN ('dice', 'jaccard')
        THEN query <+> ('{}/' || split_part(query::text, '/', 2))::sparsevec END, most;
END $$;
COMMENT ON FUNCTION nearest_samples IS
    'A vector''s nearest samples, through the space''s index if it has one. Similarities come negated';

CREATE OR REPLACE FUNCTION knn(space int, query sparsevec, neighbours int DEFAULT 1, wanted int DEFAULT 10)
RETURNS TABLE (candidate int, votes bigint, distance float8, sentence_id bigint) LANGUAGE plpgsql
SET search_path FROM CURRENT AS $$
#variable_conflict use_column
DECLARE
    available int := (SELECT summary ->> 'candidates' FROM object WHERE id = space);
    result jsonb;
    exact boolean;
BEGIN
    -- The closest samples mostly hold enough candidates. If not, or if the index gave too few, look at all.
    FOREACH exact IN ARRAY '{false,true}'::boolean[] LOOP
        SELECT jsonb_agg(ranked ORDER BY votes DESC, place) INTO result FROM (
            SELECT candidate, count(*) FILTER (WHERE place <= neighbours) AS votes, min(distance) AS distance,
                min(place) AS place,
                   (min(ARRAY[place, sentence_id]))[2] AS sentence_id
            FROM nearest_samples(space, query, CASE WHEN exact THEN 2147483647 ELSE greatest(neighbours, 400) END,
                exact)
                 WITH ORDINALITY n (candidate, sentence_id, distance, place) GROUP BY candidate) ranked;
        EXIT WHEN jsonb_array_length(result) >= least(wanted, available) AND (
            SELECT sum((row ->> 'votes')::int) FROM jsonb_array_elements(result) row) >= neighbours;
    END LOOP;
    RETURN QUERY SELECT * FROM jsonb_to_recordset(result) t (candidate int, votes bigint, distance float8,
        sentence_id bigint);
END $$;
COMMENT ON FUNCTION knn IS 'Candidates by their votes among the nearest samples, then by their own nearest sample';

CREATE OR REPLACE FUNCTION index_space(space int) RETURNS void LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    about jsonb := (SELECT summary FROM object WHERE id = space);
BEGIN
    IF about ? 'lists' THEN
        EXECUTE format('CREATE INDEX ON %I USING ivfflat ((dense::vector(%s)) vector_ip_ops) WITH (lists = %s)',
                       'space_sample_' || space, (about ->> 'dimensions')::int, (about ->> 'lists')::int);
    END IF;
END $$;
COMMENT ON FUNCTION index_space IS 'Builds the approximate index of a space that asked for one';

CREATE OR REPLACE VIEW space_size AS
SELECT name AS space, settings ->> 'word' AS word, settings ->> 'corpus' AS corpus, settings ->> 'method' AS method,
       (summary ->> 'samples')::bigint AS samples, (summary ->> 'features')::int AS features,
       (summary ->> 'density')::float8 AS density
FROM object WHERE kind = 'space';
COMMENT ON VIEW space_size IS 'The size of each word''s training matrix (Table 7)';
COMMENT ON COLUMN space_size.density IS 'Filled cells, in percent';
