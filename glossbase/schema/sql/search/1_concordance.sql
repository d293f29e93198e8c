-- Concordances. A pattern is a JSON array of {"where": condition, "min": 1, "max": 1}. A condition is null,
-- {"attribute": "lemma", "value": "Bank", "regex": false, "ignore_case": false}, {"and": [...]}, {"or": [...]} or
-- {"not": ...}.

CREATE OR REPLACE FUNCTION condition_sql(corpus int, condition jsonb) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
DECLARE
    attribute text := condition ->> 'attribute';
    wanted text := normalize(condition ->> 'value');
    ignore_case boolean := coalesce((condition ->> 'ignore_case')::boolean, false);
    exactly text :=
        CASE WHEN ignore_case THEN '' ELSE format(' AND w.%I = %L', coalesce(attribute, 'form'), wanted) END;
BEGIN
    IF condition IS NULL OR condition = 'null' THEN
        RETURN 'true';
    ELSIF condition ? 'not' THEN
        RETURN format('NOT (%s)', condition_sql(corpus, condition -> 'not'));
    ELSIF condition ?| '{and,or}' THEN
        RETURN (SELECT string_agg('(' || condition_sql(corpus, part) || ')',
                                  CASE WHEN condition ? 'and' THEN ' AND ' ELSE ' OR ' END)
                FROM jsonb_array_elements(coalesce(condition -> 'and', condition -> 'or')) part);
    ELSIF attribute IS NULL OR attribute NOT IN ('form', 'lemma', 'pos', 'tag') THEN
        RAISE 'a condition''s attribute is form, lemma, pos or tag';
    ELSIF (condition ->> 'regex')::boolean THEN
        RETURN format('w.%I COLLATE "und-x-icu" %s %L',
                      attribute, CASE WHEN ignore_case THEN '~*' ELSE '~' END, '^(?:' || wanted || ')$');
    ELSIF attribute = 'form' THEN
        RETURN format('w.key = %L', fold(wanted)) || exactly;
    ELSIF attribute = 'lemma' THEN
        RETURN format('w.lemma_id = %s', coalesce((SELECT id FROM lemma_by_key(corpus, fold(wanted))), 0)) || exactly;
    END IF;
    RETURN CASE WHEN ignore_case THEN format('lower(w.%I) = lower(%L)', attribute, wanted) ELSE 'true' || exactly END;
END $$;
COMMENT ON FUNCTION condition_sql IS 'A token condition as SQL over a row w of the table word';

CREATE OR REPLACE FUNCTION as_pattern(query text) RETURNS jsonb LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN query LIKE '[{%' THEN query::jsonb ELSE (
    SELECT jsonb_agg(jsonb_build_object('where', jsonb_build_object('or', jsonb_build_array(
        jsonb_build_object('attribute', 'form', 'value', word, 'ignore_case', true),
        jsonb_build_object('attribute', 'lemma', 'value', word, 'ignore_case', true)))) ORDER BY i)
    FROM regexp_split_to_table(trim(query), ' +') WITH ORDINALITY t (word, i)) END;
COMMENT ON FUNCTION as_pattern IS
    'A JSON pattern as it is; or words between spaces, each a form or a lemma in any case';

CREATE OR REPLACE FUNCTION filter_sql(corpus int, filter jsonb) RETURNS text LANGUAGE sql IMMUTABLE
RETURN CASE WHEN filter IS NULL OR filter = '{}' THEN 'true' ELSE format(
    '(SELECT d.metadata FROM %I d WHERE d.id = s.document_id) || coalesce(s.metadata, ''{}'') @> %L',
    'document_' || corpus, filter) END;
COMMENT ON FUNCTION filter_sql IS 'SQL that keeps the sentences s whose metadata contains the filter';

CREATE OR REPLACE FUNCTION step_sql(so_far text, test text, fewest int, most int, rightwards boolean) RETURNS text
LANGUAGE sql IMMUTABLE
-- Rows (a, b) are partial matches from token a to token b. A test has the token's id as %1$s.
RETURN CASE
    WHEN fewest = 1 AND most = 1 AND rightwards THEN format(
        'SELECT a, b + 1 AS b FROM (%s) t WHERE b < cardinality(s.words) AND %s',
        so_far, format(test, 's.words[b + 1]'))
    WHEN fewest = 1 AND most = 1 THEN format(
        'SELECT a - 1 AS a, b FROM (%s) t WHERE a > 1 AND %s', so_far, format(test, 's.words[a - 1]'))
    WHEN rightwards THEN format(
        'SELECT DISTINCT a, b + n AS b FROM (%s) t, generate_series(%s, least(%s, cardinality(s.words) - b)) n'
        ' WHERE NOT EXISTS (SELECT FROM generate_series(b + 1, b + n) j WHERE NOT %s)',
        so_far, fewest, most, format(test, 's.words[j]'))
    ELSE format(
        'SELECT a - n AS a, min(b) AS b FROM (%s) t, generate_series(%s, least(%s, a - 1)) n'
        ' WHERE NOT EXISTS (SELECT FROM generate_series(a - n, a - 1) j WHERE NOT %s) GROUP BY 1',
        so_far, fewest, most, format(test, 's.words[j]'))
END;
COMMENT ON FUNCTION step_sql IS 'Extends partial matches by one element of a pattern';

CREATE OR REPLACE FUNCTION matches(corpus text, query text, filter jsonb DEFAULT NULL, most bigint DEFAULT NULL)
RETURNS TABLE (sentence_id bigint, first int, last int) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET jit = off SET max_parallel_workers_per_gather = 0 AS $$
DECLARE
    -- A condition that so few words meet is tested by their ids, and can use the index.
    short_list CONSTANT int := 2000;
    the_corpus int := object_id('corpus', corpus);
    words text := quote_ident('word_' || the_corpus);
    element record;
    conditions text[]; fewest int[]; longest int[]; lists text[];
    ids int[]; tokens bigint; rarest bigint; anchor int;
    test text; steps text; prefilter text := 'true';
    i int;
BEGIN
    FOR element IN SELECT e.*, n::int FROM jsonb_array_elements(as_pattern(query)) WITH ORDINALITY t (value, n),
                        jsonb_to_record(value) e ("where" jsonb, min int, max int) LOOP
        i := element.n;
        conditions[i] := condition_sql(the_corpus, element.where);
        fewest[i] := coalesce(element.min, 1);
        longest[i] := coalesce(element.max, 1);
        EXECUTE format('SELECT coalesce(array_agg(id), ''{}''), coalesce(sum(count), 0)'
                       ' FROM (SELECT id, count FROM %s w WHERE %s LIMIT %s) t',
                       words, conditions[i], short_list + 1) INTO ids, tokens;
        lists[i] := CASE WHEN cardinality(ids) <= short_list THEN ids::text END;
        CONTINUE WHEN fewest[i] = 0;
        IF lists[i] IS NOT NULL AND (rarest IS NULL OR tokens < rarest) THEN
            anchor := i; rarest := tokens;
            prefilter := format('s.words && %L::int[]', ids);
        ELSIF anchor IS NULL OR rarest IS NULL AND conditions[anchor] = 'true' THEN
            anchor := i;
        END IF;
    END LOOP;
    IF anchor IS NULL THEN RAISE 'a pattern must require at least one token'; END IF;
    IF rarest = 0 THEN RETURN; END IF;

    -- Start at each token that the rarest element accepts, then grow to the right, and then to the left.
    FOR i IN
        SELECT generate_series(anchor, cardinality(fewest)) UNION ALL SELECT generate_series(anchor - 1, 1, -1)
    LOOP
        test := CASE WHEN conditions[i] = 'true' THEN 'true'
                     WHEN lists[i] IS NOT NULL THEN format('%%1$s = ANY (%L::int[])', lists[i])
                     WHEN rarest < 200000 THEN format(
                         '(SELECT %s FROM %s w WHERE w.id = %%1$s)', replace(conditions[i], '%', '%%'), words)
                     ELSE format(
                         '(%%1$s IN (SELECT id FROM %s w WHERE %s) IS TRUE)', words, replace(conditions[i], '%', '%%'))
                END;
        IF i = anchor THEN
            steps := format('SELECT i::int AS a, i::int AS b FROM unnest(s.words) WITH ORDINALITY u (word, i)'
                            ' WHERE %s OFFSET 0', format(test, 'u.word'));
            CONTINUE WHEN longest[i] = 1;
        END IF;
        steps := step_sql(steps, test, fewest[i] - (i = anchor)::int, longest[i] - (i = anchor)::int, i >= anchor);
    END LOOP;
    -- A frequent word's first hits come quickest by walking the sentences in order; all else by the index.
    RETURN QUERY EXECUTE format(
        'SELECT s.id, m.a, m.b FROM (SELECT s.id, s.words FROM %I s WHERE %s AND %s ORDER BY s.id %s OFFSET 0) s,'
        ' LATERAL (SELECT a, min(b) AS b FROM (%s) t GROUP BY a ORDER BY a) m LIMIT $1',
        'sentence_' || the_corpus, prefilter, filter_sql(the_corpus, filter),
        CASE WHEN rarest IS NOT NULL AND NOT coalesce(
            rarest::float8 ^ 2 > most * (SELECT (summary ->> 'sentences')::float8 FROM object WHERE id = the_corpus) / 4
            AND cardinality(fewest) = 1, false) THEN '+ 0' END, steps) USING most;
END $$;
COMMENT ON FUNCTION matches IS
    'Where a pattern matches, in corpus order: from each starting token, the shortest match within its sentence';

CREATE OR REPLACE FUNCTION kwic(
    corpus text, query text, most bigint DEFAULT 50, width int DEFAULT 8, sort text DEFAULT 'position',
    sample bigint DEFAULT NULL, seed int DEFAULT 0, filter jsonb DEFAULT NULL)
RETURNS TABLE (sentence bigint, "left" text, match text, "right" text, aligned text, metadata jsonb)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    the_corpus int := object_id('corpus', corpus);
    other int := object_id('corpus', setting(the_corpus, 'aligned_with'));
BEGIN
    IF sort NOT IN ('position', 'left', 'right', 'match') THEN RAISE 'sort by position, left, right or match'; END IF;
    RETURN QUERY
    WITH drawn AS (
        SELECT * FROM matches(corpus, query, filter, CASE WHEN sort = 'position' AND sample IS NULL THEN most END) m
        ORDER BY CASE WHEN sample IS NOT NULL THEN hashint8extended(m.sentence_id * 16384 + m.first, seed) END
        LIMIT sample
    ), shown AS (
        SELECT m.*, CASE WHEN sort <> 'position' THEN ARRAY(
            SELECT (SELECT w.key FROM word w WHERE w.corpus_id = the_corpus AND w.id = s.words[i])
            FROM sentence s, generate_series(
                CASE sort WHEN 'left' THEN m.first - 1 WHEN 'right' THEN m.last + 1 ELSE m.first END,
                CASE sort WHEN 'left' THEN greatest(m.first - 3, 1)
                          WHEN 'right' THEN least(m.last + 3, cardinality(s.words)) ELSE m.last END,
                CASE sort WHEN 'left' THEN -1 ELSE 1 END) i
            WHERE s.corpus_id = the_corpus AND s.id = m.sentence_id) END COLLATE "und-x-icu" AS sort_key
        FROM drawn m ORDER BY sort_key, m.sentence_id, m.first LIMIT most
    )
    SELECT s.id,
           spell(the_corpus, s.words, s.glued, m.first - width, m.first - 1),
           spell(the_corpus, s.words, s.glued, m.first, m.last),
           spell(the_corpus, s.words, s.glued, m.last + 1, m.last + width),
           (SELECT spell(other, o.words, o.glued) FROM sentence o WHERE o.corpus_id = other AND o.id = s.id),
           (SELECT d.metadata FROM document d WHERE d.corpus_id = the_corpus AND d.id = s.document_id)
               || coalesce(s.metadata, '{}')
    FROM shown m, LATERAL (SELECT * FROM sentence s WHERE s.corpus_id = the_corpus AND s.id = m.sentence_id OFFSET 0) s
    ORDER BY m.sort_key, m.sentence_id, m.first;
END $$;
COMMENT ON FUNCTION kwic IS
    'Concordance lines for words or a JSON pattern; `glossbase kwic --sql` writes the call for a CQL query';
