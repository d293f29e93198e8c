-- Subcorpora. A filter maps metadata keys to what they must be: a value, {"like": "a%"}, {"from": .., "to": ..} with
-- "open": true to leave the bounds out, {"not": ...}, or an array of alternatives.

CREATE OR REPLACE FUNCTION compared(value text, bound text) RETURNS int LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN value ~ '^-?\d{1,30}(\.\d{1,30})?$' AND bound ~ '^-?\d{1,30}(\.\d{1,30})?$'
            THEN sign(value::numeric - bound::numeric)::int
            WHEN starts_with(value, bound) THEN 0 WHEN value COLLATE "C" < bound THEN -1 ELSE 1 END;
COMMENT ON FUNCTION compared IS 'Compares numbers as numbers, and else text, where 2020-05-01 lies within 2020';

CREATE OR REPLACE FUNCTION value_fits(value text, wanted jsonb) RETURNS boolean LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
SET search_path FROM CURRENT AS $$
BEGIN
    IF jsonb_typeof(wanted) = 'array' THEN
        RETURN EXISTS (SELECT FROM jsonb_array_elements(wanted) t (one) WHERE value_fits(value, one));
    ELSIF jsonb_typeof(wanted) <> 'object' THEN
        RETURN coalesce(value = wanted #>> '{}', false);
    ELSIF wanted ? 'not' THEN
        RETURN NOT value_fits(value, wanted -> 'not');
    END IF;
    RETURN value IS NOT NULL AND value LIKE coalesce(wanted ->> 'like', '%')
        AND (NOT wanted ? 'from' OR compared(value, wanted ->> 'from') >= (wanted ? 'open')::int)
        AND (NOT wanted ? 'to' OR compared(value, wanted ->> 'to') <= -(wanted ? 'open')::int);
END $$;
COMMENT ON FUNCTION value_fits IS 'Whether a metadata value is one that a filter wants';

CREATE OR REPLACE FUNCTION metadata_values(corpus int, wanted text DEFAULT NULL)
RETURNS TABLE (key text, value text, documents bigint, sentences bigint, tokens bigint) LANGUAGE sql STABLE
SET search_path FROM CURRENT AS $$
    SELECT m.key, m.value, count(DISTINCT d.id), sum(s.sentences)::bigint, sum(s.tokens)::bigint
    FROM (SELECT document_id, metadata, count(*) AS sentences, sum(cardinality(words)) AS tokens FROM sentence
          WHERE corpus_id = corpus GROUP BY 1, 2) s
    JOIN document d ON d.corpus_id = corpus AND d.id = s.document_id,
         jsonb_each_text(d.metadata || coalesce(s.metadata, '{}')) m
    WHERE m.key = coalesce(wanted, m.key) GROUP BY 1, 2
$$;
COMMENT ON FUNCTION metadata_values IS 'The values of a corpus''s metadata, with how much text has each';

CREATE OR REPLACE FUNCTION corpus_metadata(corpus text, key text DEFAULT NULL)
RETURNS TABLE (name text, value text, documents bigint, sentences bigint, tokens bigint) LANGUAGE sql STABLE
SET search_path FROM CURRENT AS $$
    SELECT * FROM metadata_values(object_id('corpus', corpus), key) m ORDER BY 1, m.tokens DESC, m.value COLLATE "C"
$$;
COMMENT ON FUNCTION corpus_metadata IS 'A corpus''s metadata: all keys or one, the largest values first';

CREATE OR REPLACE FUNCTION filter_sql(corpus int, filter jsonb) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
DECLARE
    test text := (SELECT string_agg(format(
        'CASE WHEN s.metadata ? %1$L THEN value_fits(s.metadata ->> %1$L, %2$L) ELSE s.document_id = ANY (%3$L) END',
        key, value, ARRAY(SELECT id FROM document WHERE corpus_id = corpus AND value_fits(metadata ->> key, value))),
        ' AND ') FROM jsonb_each(filter));
    kept boolean;
BEGIN
    IF test IS NULL THEN RETURN 'true'; END IF;
    EXECUTE format('SELECT EXISTS (SELECT FROM %I s WHERE %s)', 'sentence_' || corpus, test) INTO kept;
    IF kept THEN RETURN test; END IF;
    RAISE 'no text has that metadata: %', (
        WITH known AS MATERIALIZED (SELECT *, rank() OVER (PARTITION BY key ORDER BY tokens DESC, value) AS place
                                    FROM metadata_values(corpus))
        SELECT string_agg(coalesce(
            (SELECT format('%s is one of %s', wanted, string_agg(CASE WHEN place > 20 THEN '...' ELSE value END, ', '
                                                                 ORDER BY place > 20, value))
             FROM known WHERE key = wanted AND place <= 21 HAVING count(*) > 0),
            format('there is no metadata called %L, only %s', wanted,
                   (SELECT string_agg(DISTINCT key, ', ') FROM known))
        ), '; ') FROM jsonb_object_keys(filter) wanted) USING ERRCODE = 'no_data_found';
END $$;
COMMENT ON FUNCTION filter_sql IS 'SQL that keeps the sentences s of a subcorpus. An empty one is an error';

CREATE OR REPLACE FUNCTION word_counts(corpus int, filter jsonb DEFAULT NULL) RETURNS SETOF word LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
BEGIN
    IF filter IS NULL OR filter = '{}' THEN
        RETURN QUERY SELECT * FROM word WHERE corpus_id = corpus;
    ELSE
        RETURN QUERY EXECUTE format(
            'SELECT w.corpus_id, w.id, c.n, w.lemma_id, w.form, w.key, w.lemma, w.tag, w.pos, w.attributes'
            ' FROM (SELECT id, count(*) AS n FROM (SELECT unnest(words) AS id FROM %I s WHERE %s) t GROUP BY id) c'
            ' JOIN %I w USING (id)', 'sentence_' || corpus, filter_sql(corpus, filter), 'word_' || corpus);
    END IF;
END $$;
COMMENT ON FUNCTION word_counts IS 'The table word, counted within a filter';
