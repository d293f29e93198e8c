-- Matches, by CQP's standard strategy: the shortest from each token, unless it lies inside an earlier one.

CREATE OR REPLACE FUNCTION matches_sql(corpus int, pattern jsonb, filter jsonb, most bigint DEFAULT NULL) RETURNS text
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    tests jsonb := token_tests(corpus, pattern);
    size record := pattern_length(pattern);
    required record := required_words(pattern, tests);
    regex text := tag_regex(pattern, tests);
    sentences float8 := (SELECT summary ->> 'sentences' FROM object WHERE id = corpus);
    starts text := 'generate_series(1, cardinality(s.words))';
    ends text;
BEGIN
    IF size.shortest = 0 THEN RAISE 'a pattern must require at least one token'; END IF;
    IF regex IS NOT NULL AND (size.longest > 1 OR required.ids IS NULL) THEN
        starts := format($sql$unnest(array_positions(string_to_array(
            regexp_replace(s.tags COLLATE "C", %L, U&'\FFFE', 'g'), NULL), U&'\FFFE'))$sql$, '(?=' || regex || ').');
    END IF;
    ends := CASE
        WHEN NOT tags_decide(pattern, tests) THEN format(
            'SELECT e.b, (e.l -> ''@'')::int AS target'
            ' FROM (SELECT m.a - 1 AS b, ''{}''::jsonb AS l) t, LATERAL (%s) e',
            steps_sql(corpus, pattern, tests, 't', required.tokens < 200000))
        WHEN size.shortest = size.longest THEN format('SELECT m.a + %s - 1 AS b, NULL::int AS target', size.shortest)
        ELSE format('SELECT regexp_instr(s.tags COLLATE "C", %L, m.a, 1, 1) - 1 AS b, NULL::int AS target',
                    '(?:' || regex || '){1,1}?') END;
    RETURN format(
        'SELECT s.id AS sentence_id, s.document_id, found.* FROM (SELECT id, document_id, words, tags, metadata'
        ' FROM %I s WHERE %s AND %s AND %s %s OFFSET 0) s, LATERAL (%s OFFSET 0) found (first, last, target)',
        'sentence_' || corpus,
        CASE WHEN required.ids IS NULL THEN 'true' ELSE format('s.words && %L::int[]', required.ids) END,
        CASE WHEN regex IS NULL THEN 'true' ELSE format('(s.tags COLLATE "C" ~ %L) IS TRUE', regex) END,
        filter_sql(corpus, filter),
        -- The first hits of something frequent come quickest by walking the sentences in order; + 0 prevents that.
        CASE WHEN most IS NULL THEN '' WHEN required.ids IS NULL THEN 'ORDER BY s.id'
             WHEN size.longest = 1 AND required.tokens ^ 2 > most * sentences / 4 THEN 'ORDER BY s.id'
             ELSE 'ORDER BY s.id + 0' END,
        format(CASE WHEN size.shortest = size.longest AND NOT pattern @? '$[*].any'
                    THEN 'SELECT m.a, e.* FROM %s m (a), LATERAL (%s) e'
                    ELSE 'SELECT a, b, target FROM (SELECT m.a, e.*, max(e.b) OVER (ORDER BY m.a'
                         ' ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reached'
                         ' FROM %s m (a), LATERAL (%s ORDER BY 1, 2 LIMIT 1) e) shortest'
                         ' WHERE b > coalesce(reached, 0)' END, starts, ends));
END $$;
COMMENT ON FUNCTION matches_sql IS 'The query for a pattern''s matches; in corpus order if only the first are wanted';

CREATE OR REPLACE FUNCTION matches(corpus text, query text, filter jsonb DEFAULT NULL, most bigint DEFAULT NULL)
RETURNS TABLE (sentence_id bigint, first int, last int) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET jit = off SET max_parallel_workers_per_gather = 0 SET enable_memoize = off AS $$
DECLARE
    the_corpus int := object_id('corpus', corpus);
BEGIN
    RETURN QUERY EXECUTE format(
        'SELECT sentence_id, first, last FROM (%s) m %s',
        matches_sql(the_corpus, as_pattern(the_corpus, query), filter, most),
        CASE WHEN most IS NULL THEN 'ORDER BY 1, 2' ELSE 'LIMIT $1' END) USING most;
END $$;
COMMENT ON FUNCTION matches IS 'Where words or a JSON pattern match, in corpus order and within a sentence';

CREATE OR REPLACE FUNCTION never_overlaps(pattern jsonb, tests jsonb) RETURNS boolean LANGUAGE sql STABLE
SET search_path FROM CURRENT AS $$
    -- It ends in one token, of tags that no token before it can have.
    SELECT bool_and(e.element ? 'where' AND (final.fewest, final.most) = (1, 1) AND (e.place = final.place OR NOT EXISTS (
               SELECT FROM regexp_matches((test_of(tests, final.element)).tags, '\\u....|\.', 'g') code
               WHERE (test_of(tests, e.element)).tags = '.' OR code[1] = '.'
                  OR strpos((test_of(tests, e.element)).tags, code[1]) > 0)))
    FROM elements(pattern) e, (SELECT * FROM elements(pattern) ORDER BY place DESC LIMIT 1) final
$$;
COMMENT ON FUNCTION never_overlaps IS 'Whether a regular expression''s own count of a pattern of tags is CQP''s';

CREATE OR REPLACE FUNCTION match_count(corpus text, query text, filter jsonb DEFAULT NULL) RETURNS bigint
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET jit = off SET enable_memoize = off AS $$
DECLARE
    the_corpus int := object_id('corpus', corpus);
    pattern jsonb := as_pattern(the_corpus, query);
    size record := pattern_length(pattern);
    tests jsonb;
    counting text;
    total bigint;
BEGIN
    IF jsonb_array_length(pattern) = 1 AND pattern -> 0 ? 'where' AND size.shortest = 1
       AND coalesce(filter, '{}') = '{}' AND NOT (pattern @? '$.**.metadata' OR pattern @? '$.**.label') THEN
        counting := format('SELECT sum(count) FROM %I w WHERE %s',
                           'word_' || the_corpus, condition_sql(the_corpus, pattern -> 0 -> 'where'));
    ELSIF size.shortest > 0 AND NOT pattern @? '$.**.attribute ? (@ != "pos" && @ != "tag")' THEN
        tests := token_tests(the_corpus, pattern);
        IF tags_decide(pattern, tests) AND (never_overlaps(pattern, tests) OR size.shortest = size.longest)
        THEN
            counting := format(
                'SELECT sum(regexp_count(tags COLLATE "C", %L)) FROM %I s WHERE %s',
                format(CASE WHEN never_overlaps(pattern, tests) THEN '%s' ELSE '(?=%s).' END, tag_regex(pattern, tests)),
                'sentence_' || the_corpus, filter_sql(the_corpus, filter));
        END IF;
    END IF;
    EXECUTE coalesce(counting, format('SELECT count(*) FROM (%s) m', matches_sql(the_corpus, pattern, filter)))
    INTO total;
    RETURN coalesce(total, 0);
END $$;
COMMENT ON FUNCTION match_count IS 'How many matches there are: from the vocabulary or the tags alone, where they tell';
