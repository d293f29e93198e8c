-- Turning a pattern into SQL. Three things narrow the search, each leaving less to the next:
--   1. the index on words finds the sentences with the rarest required token;
--   2. a regular expression over a sentence's string of tags finds where a match may start;
--   3. joins, a step for each element, find where it does end. A pattern of tags alone needs no such steps.

-- What is known of a condition. ids lists its words if they are few. tags is a regular expression for their tags,
-- which is exact if nothing but the tag decides.
CREATE TYPE token_test AS (sql text, ids int[], tokens bigint, tags text, exact boolean);

CREATE OR REPLACE FUNCTION look_up_condition(corpus int, condition jsonb) RETURNS token_test LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
DECLARE
    short_list CONSTANT int := 2000;
    classes jsonb := (SELECT settings -> 'classes' FROM object WHERE id = corpus);
    result token_test := (NULL, NULL, NULL, '.', condition = 'null');
    codes int[];
BEGIN
    IF result.exact OR condition @? '$.**.label' OR condition @? '$.**.metadata' THEN RETURN result; END IF;
    result.sql := condition_sql(corpus, condition);
    result.exact := NOT condition @? '$.**.attribute ? (@ != "pos" && @ != "tag")';
    IF result.exact THEN
        EXECUTE format('SELECT array_agg(code) FROM (SELECT code::int, c ->> 0 AS tag, c ->> 1 AS pos'
                       ' FROM jsonb_array_elements($1) WITH ORDINALITY t (c, code)) w WHERE %s', result.sql)
        INTO codes USING classes;
    ELSE
        EXECUTE format(
            'SELECT coalesce(array_agg(id), ''{}''), coalesce(sum(count), 0), array_agg(DISTINCT code::int)'
            ' FROM (SELECT id, count, tag, pos FROM %I w WHERE %s LIMIT %s) w'
            ' LEFT JOIN jsonb_array_elements($1) WITH ORDINALITY t (c, code) ON (c ->> 0, c ->> 1) = (tag, pos)',
            'word_' || corpus, result.sql, short_list + 1) INTO result.ids, result.tokens, codes USING classes;
        IF cardinality(result.ids) > short_list THEN
            RETURN (result.sql, NULL::int[], NULL::bigint, '.'::text, false);
        END IF;
    END IF;
    -- No tag has the code FFFF.
    result.tags := (SELECT '[' || coalesce(string_agg('\u' || lpad(to_hex(code), 4, '0'), ''), '\uffff') || ']'
                    FROM unnest(codes) code WHERE code IS NOT NULL);
    RETURN result;
END $$;
COMMENT ON FUNCTION look_up_condition IS 'Looks a condition up in the vocabulary, or among the tags';

CREATE OR REPLACE FUNCTION token_tests(corpus int, pattern jsonb) RETURNS jsonb LANGUAGE sql STABLE
SET search_path FROM CURRENT AS $$
    SELECT jsonb_object_agg(condition::text, look_up_condition(corpus, condition)) FROM (
        SELECT jsonb_path_query(pattern, '$.**.where') UNION SELECT jsonb_path_query(pattern, '$.**.ahead')
    ) found (condition)
$$;
COMMENT ON FUNCTION token_tests IS 'The test of each of a pattern''s conditions, by the condition''s text';

CREATE OR REPLACE FUNCTION test_of(tests jsonb, element jsonb) RETURNS token_test LANGUAGE sql STABLE
RETURN jsonb_populate_record(NULL::token_test, tests -> coalesce(element -> 'where', element -> 'ahead')::text);
COMMENT ON FUNCTION test_of IS 'An element''s test';

CREATE OR REPLACE FUNCTION tag_regex(pattern jsonb, tests jsonb) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
BEGIN
    RETURN (SELECT coalesce(string_agg(CASE
        WHEN element ? 'where' THEN (test_of(tests, element)).tags
        WHEN element ? 'any' THEN (SELECT '(?:' || string_agg(tag_regex(one, tests), '|') || ')'
                                   FROM jsonb_array_elements(element -> 'any') one)
        WHEN element ? 'ahead' THEN '(?=' || (test_of(tests, element)).tags || '|$)'
        WHEN element ->> 'at' = 'start' THEN '^' WHEN element ->> 'at' = 'end' THEN '$' ELSE ''
    END || CASE WHEN fewest = 1 AND most = 1 THEN ''
                ELSE format('{%s,%s}', fewest, CASE WHEN most <= 255 THEN most END) END, '' ORDER BY place), '')
    FROM elements(pattern));
END $$;
COMMENT ON FUNCTION tag_regex IS 'A regular expression that the tags of every match of a pattern satisfy';

CREATE OR REPLACE FUNCTION test_sql(corpus int, element jsonb, tests jsonb, at text, labelled text, sparse boolean)
RETURNS text LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT CASE
        WHEN t.exact AND t.tags = '.' THEN format('%s <= cardinality(s.words)', at)
        WHEN t.exact THEN format('strpos(E''%s'', nullif(substr(s.tags, %s, 1), '''')) > 0', btrim(t.tags, '[]'), at)
        WHEN t.ids IS NOT NULL THEN format('s.words[%s] = ANY (%L::int[])', at, t.ids)
        -- Where few sentences are read, looking each token up is less work than listing all that fit.
        WHEN t.sql IS NULL OR sparse THEN format(
            '(SELECT %s FROM %I w WHERE w.id = s.words[%s])',
            coalesce(t.sql, condition_sql(corpus, coalesce(element -> 'where', element -> 'ahead'), labelled)),
            'word_' || corpus, at)
        ELSE format('(s.words[%s] IN (SELECT id FROM %I w WHERE %s)) IS TRUE', at, 'word_' || corpus, t.sql) END
    FROM test_of(tests, element) t
$$;
COMMENT ON FUNCTION test_sql IS 'SQL that tests the token at a position of the sentence s';

CREATE OR REPLACE FUNCTION step_sql(corpus int, element jsonb, tests jsonb, previous text, sparse boolean) RETURNS text
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    labelled text := format('(%s.l || jsonb_build_object(''match'', m.a, ''matchend'', %1$s.b))', previous);
BEGIN
    RETURN CASE WHEN element ? 'any' THEN (
        SELECT string_agg(format('SELECT x.b, x.l FROM (SELECT %s.b, %1$s.l) %s, LATERAL (%s) x',
                                 previous, own, steps_sql(corpus, one, tests, own, sparse)), ' UNION ')
        FROM jsonb_array_elements(element -> 'any') one, concat('g', left(md5(previous), 8)) own)
    ELSE format(
        'SELECT %s.b + %s AS b, %1$s.l%3$s AS l WHERE %4$s', previous, (element ? 'where')::int,
        (SELECT string_agg(format(' || jsonb_build_object(%L, %s.b + 1)', label, previous), '')
         FROM jsonb_array_elements_text(element -> 'labels') label),
        CASE WHEN element ? 'where' THEN test_sql(corpus, element, tests, previous || '.b + 1', labelled, sparse)
             -- As in CQP, a look ahead sees past the sentence's end.
             WHEN element ? 'ahead' THEN format(
                 'CASE WHEN %s.b < cardinality(s.words) THEN %s'
                 ' ELSE (SELECT %s FROM (SELECT n.* FROM %I n WHERE n.id > s.id ORDER BY n.id LIMIT 1) s) END',
                 previous, test_sql(corpus, element, tests, previous || '.b + 1', labelled, sparse),
                 test_sql(corpus, element, tests, '1', labelled, true), 'sentence_' || corpus)
             WHEN element ? 'given' THEN condition_sql(corpus, element -> 'given', labelled)
             WHEN element ? 'within' THEN format('%s.b - m.a < %s', previous, (element -> 'within')::int)
             WHEN element ->> 'at' = 'start' THEN previous || '.b = 0'
             WHEN element ->> 'at' = 'end' THEN previous || '.b = cardinality(s.words)' END) END;
END $$;
COMMENT ON FUNCTION step_sql IS 'SQL for the ways in which one element goes on from a partial match';

CREATE OR REPLACE FUNCTION steps_sql(corpus int, pattern jsonb, tests jsonb, start text, sparse boolean) RETURNS text
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    so_far text := start;
    joins text[] := '{}';
    e record;
BEGIN
    FOR e IN SELECT *, format('%s_%s', start, place) AS alias FROM elements(pattern) LOOP
        joins := joins || format('LATERAL (%s) %s', CASE
            WHEN (e.fewest, e.most) = (1, 1) THEN step_sql(corpus, e.element, tests, so_far, sparse)
            ELSE format(
                'WITH RECURSIVE %1$s (b, l, n) AS (SELECT %2$s.b, %2$s.l, 0 UNION SELECT y.b, y.l, %3$s'
                ' FROM %1$s, LATERAL (%4$s) y WHERE %1$s.n < %5$s) SELECT b, l FROM %1$s WHERE n >= %6$s',
                e.alias || 'r', so_far,
                -- Without an upper bound, rounds past the lower one need no counting.
                format(CASE WHEN e.most > 255 THEN 'least(%sr.n + 1, %s)' ELSE '%sr.n + 1' END, e.alias, e.fewest),
                step_sql(corpus, e.element, tests, e.alias || 'r', sparse), e.most, e.fewest) END, e.alias);
        so_far := e.alias;
    END LOOP;
    RETURN format('SELECT %s.b, %1$s.l FROM %s', so_far, array_to_string(joins, ', '));
END $$;
COMMENT ON FUNCTION steps_sql IS
    'SQL for the ways in which a pattern goes on from start. A partial match runs from m.a to b, with the labels l';

CREATE OR REPLACE FUNCTION required_words(pattern jsonb, tests jsonb, OUT ids int[], OUT tokens numeric)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
BEGIN
    SELECT own.ids, own.tokens INTO ids, tokens FROM elements(pattern), LATERAL (
        SELECT t.ids, t.tokens FROM test_of(tests, element) t WHERE element ? 'where'
        UNION ALL
        SELECT ARRAY(SELECT jsonb_path_query(lists, '$[*][*]')::int), total FROM (
            SELECT jsonb_agg(r.ids) AS lists, sum(r.tokens) AS total
            FROM jsonb_array_elements(element -> 'any') one, required_words(one, tests) r
            HAVING bool_and(r.ids IS NOT NULL)) alternatives
    ) own WHERE fewest > 0 AND own.ids IS NOT NULL ORDER BY own.tokens LIMIT 1;
END $$;
COMMENT ON FUNCTION required_words IS 'The rarest list of words of which every match has one, if there is such a list';

CREATE OR REPLACE FUNCTION tags_decide(pattern jsonb, tests jsonb) RETURNS boolean LANGUAGE sql STABLE
RETURN NOT tests @? '$.*.exact ? (@ == false)'
   AND NOT (pattern @? '$.**.given' OR pattern @? '$.**.within' OR pattern @? '$.**.labels'
            OR pattern @? '$.**.ahead');
COMMENT ON FUNCTION tags_decide IS 'Whether the regular expression over tags is all that a pattern asks';
