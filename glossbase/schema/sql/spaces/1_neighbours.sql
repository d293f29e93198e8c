-- Nearest neighbours in a word's vector space (report, 7.2.2 and 8.2).

CREATE OR REPLACE FUNCTION sparse_entries(v sparsevec)
RETURNS TABLE (dimension int, value real) LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT split_part(entry, ':', 1)::int, split_part(entry, ':', 2)::real
    FROM string_to_table(btrim(split_part(v::text, '/', 1), '{}'), ',') entry;
END;
COMMENT ON FUNCTION sparse_entries IS 'A sparse vector as rows; dimensions count from 1';

CREATE OR REPLACE FUNCTION distance_sql(measure text, dense boolean) RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
-- Vectors under cosine are stored at unit length. With L = |a - b| and M = |a| + |b| in the L1 norm, the
-- sum of minima is (M - L) / 2 and that of maxima (M + L) / 2, which gives Dice and Jaccard.
RETURN format(CASE measure WHEN 'cosine' THEN '%s <#> %s' WHEN 'overlap' THEN '%s <#> %s'
                           WHEN 'euclidean' THEN '%s <-> %s' WHEN 'cityblock' THEN '%s <+> %s'
                           WHEN 'dice' THEN '(%s <+> %s) / (mass + $2) - 1'
                           WHEN 'jaccard' THEN '1 - 2 / (1 + (%s <+> %s) / (mass + $2))' END,
              CASE WHEN dense THEN 'dense' ELSE 'sparse' END, CASE WHEN dense THEN '$1::halfvec' ELSE '$1' END);
COMMENT ON FUNCTION distance_sql IS
    'The SQL for a measure''s distance between a sample and the query $1, whose L1 norm is $2';

CREATE OR REPLACE FUNCTION nearest_samples(space int, query sparsevec, most int, exact boolean DEFAULT false)
RETURNS TABLE (candidate int, sentence_id bigint, distance float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET max_parallel_workers_per_gather = 0 SET enable_bitmapscan = off AS $$
DECLARE
    measure text;
    about jsonb;
BEGIN
    SELECT settings ->> 'measure', summary INTO measure, about FROM object WHERE id = space;
    -- Ties fall to a hash, which favours no candidate.
    RETURN QUERY EXECUTE format(CASE
        WHEN about ? 'postings' THEN $sql$
            SELECT (sample & 1048575)::int AS candidate, sample >> 20 AS sentence_id, -sum(entry * value)
            FROM (SELECT unnest(p.samples) AS sample, unnest(p.entries) AS entry, q.value
                  FROM (SELECT dimension, value::float8 FROM sparse_entries($1) OFFSET 0) q,
                       LATERAL (SELECT * FROM space_posting_%1$s WHERE dimension = q.dimension - 1 OFFSET 0) p) terms
            GROUP BY sample ORDER BY 3, hashint8(sample) LIMIT $3 $sql$
        WHEN about ? 'probes' AND NOT exact THEN $sql$
            SELECT candidate, sentence_id, %2$s FROM space_sample_%1$s
            WHERE cell = ANY (ARRAY(SELECT id FROM space_cell_%1$s ORDER BY centre <#> $1::halfvec LIMIT %3$s))
            ORDER BY 3, hashint8(sentence_id) LIMIT $3 $sql$
        ELSE $sql$
            SELECT candidate, sentence_id, %2$s FROM space_sample_%1$s
            ORDER BY 3, hashint8(sentence_id) LIMIT $3 $sql$ END,
        space, distance_sql(measure, about ? 'dimensions'), (about -> 'probes')::int)
    USING query, CASE WHEN measure IN ('dice', 'jaccard')
                      THEN query <+> ('{}/' || split_part(query::text, '/', 2))::sparsevec END, most;
END $$;
COMMENT ON FUNCTION nearest_samples IS
    'A vector''s nearest samples; similarities come negated. With postings, only samples that share a feature with it';

CREATE OR REPLACE FUNCTION knn(space int, query sparsevec, neighbours int DEFAULT 1, wanted int DEFAULT 10)
RETURNS TABLE (candidate int, votes bigint, distance float8, sentence_id bigint) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
#variable_conflict use_column
DECLARE
    available int := (SELECT summary ->> 'candidates' FROM object WHERE id = space);
    closest int := greatest(neighbours, 400);
    most int;
    result jsonb;
    samples bigint;
BEGIN
    -- The closest samples mostly hold enough candidates. If not, or if the cells gave too few, look at all.
    FOREACH most IN ARRAY ARRAY[closest, 2147483647] LOOP
        SELECT jsonb_agg(ranked ORDER BY votes DESC, place), sum(hits) INTO result, samples FROM (
            SELECT candidate, count(*) AS hits, count(*) FILTER (WHERE place <= neighbours) AS votes,
                   min(distance) AS distance, min(place) AS place, (min(ARRAY[place, sentence_id]))[2] AS sentence_id
            FROM nearest_samples(space, query, most, exact => most > closest)
                 WITH ORDINALITY n (candidate, sentence_id, distance, place)
            GROUP BY candidate) ranked;
        EXIT WHEN jsonb_array_length(result) >= least(wanted, available) AND samples >= neighbours;
    END LOOP;
    RETURN QUERY
    SELECT * FROM jsonb_to_recordset(result) t (candidate int, votes bigint, distance float8, sentence_id bigint);
END $$;
COMMENT ON FUNCTION knn IS 'Candidates by their votes among the nearest samples, then by their own nearest sample';

CREATE OR REPLACE VIEW space_size AS
SELECT name AS space, settings ->> 'word' AS word, settings ->> 'corpus' AS corpus, settings ->> 'method' AS method,
       (summary ->> 'samples')::bigint AS samples, (summary ->> 'features')::int AS features,
       (summary ->> 'density')::float8 AS density
FROM object WHERE kind = 'space';
COMMENT ON VIEW space_size IS 'The size of each word''s training matrix (Table 7)';
COMMENT ON COLUMN space_size.density IS 'Filled cells, in percent';
